package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/search"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// longestSearch is the most characters of the text to look for.
const longestSearch = 200

// searcher is one search in progress.
type searcher struct {
	*call
	text *search.Text
	// alone means that the request named the entity, so failing to read it is an error.
	alone bool
	size  int

	// hits holds at least the best of total, up to the end of the page.
	hits  []search.Hit
	total int64
	// pending are the fields that need a scan.
	pending  []scannable
	searched result.Searched
	// read holds the entities that the answer rests on, and the definitions.
	read bind.Input
	// shown lists all else that could change the matches between pages.
	shown []string
}

// Search says where some text is: in names, descriptions and the values of text fields.
// It opens DuckDB only for values that no profile holds.
func (e *Engine) Search(ctx context.Context, req query.Search) (*result.Search, error) {
	q := question{tool: SearchTool, entity: req.Entity, pageToken: req.PageToken, asked: query.Search{Text: req.Text, Entity: req.Entity}}
	return answer(ctx, e, q, func(ctx context.Context, c *call) (*result.Search, error) {
		s, err := c.newSearch(req)
		if err != nil {
			return nil, err
		}
		if err := s.inCatalog(ctx, req.Entity); err != nil {
			return nil, err
		}
		if err := s.scanPending(ctx); err != nil {
			return nil, err
		}
		if err := c.bind(s.read, s.shown); err != nil {
			return nil, err
		}
		return s.page(ctx)
	})
}

func (c *call) newSearch(req query.Search) (*searcher, error) {
	if utf8.RuneCountInString(req.Text) > longestSearch {
		return nil, catalog.Errorf(catalog.LimitExceeded, "The text may have %d characters", longestSearch).Fix("give a few words of it").At("text")
	}
	limits := c.view.Limits()
	s := &searcher{
		call: c, text: search.Parse(strings.ToValidUTF8(req.Text, "\uFFFD")), alone: req.Entity != "",
		size: cmp.Or(req.PageSize, min(limits.DefaultPageSize, limits.MaxPageSize)),
	}
	switch {
	case s.text == nil:
		return nil, catalog.Errorf(catalog.InvalidRequest, "There is no text to look for").Fix("give a name, a value or a part of one").At("text")
	case s.size < 0:
		return nil, catalog.Errorf(catalog.InvalidValue, "%s must be from 1 to %d.", message.PageSize, limits.MaxPageSize).At("pageSize")
	case s.size > limits.MaxPageSize:
		return nil, catalog.Errorf(catalog.LimitExceeded, "%s may be at most %d", message.PageSize, limits.MaxPageSize).Fix("ask for fewer").At("pageSize")
	}
	c.entry.PageSize = s.size
	return s, nil
}

func (s *searcher) inName(n search.Named) {
	if hit, ok := s.text.InName(n); ok {
		s.found([]search.Hit{hit}, 1)
		s.shown = append(s.shown, hit.Entity, hit.Field, hit.In, string(hit.Match.Match))
	}
}

// relyOn records a definition. Its key names the entity only if another has that name too.
func (s *searcher) relyOn(entity, name, text string) {
	if s.read.Definitions == nil {
		s.read.Definitions = map[string]string{}
	}
	if have, taken := s.read.Definitions[name]; taken && have != text {
		name = entity + "." + name
	}
	s.read.Definitions[name] = text
}

// relyOnPlan records all that the rows of an entity or a view rest on.
func (s *searcher) relyOnPlan(ctx context.Context, name string, in bind.Input) error {
	pg, err := s.pager(in)
	if err != nil {
		return err
	}
	texts, _, err := definitions(ctx, pg, in)
	if err != nil {
		return err
	}
	for key, text := range texts {
		s.relyOn(name, key, text)
	}
	for _, e := range in.Reads {
		if !slices.ContainsFunc(s.read.Reads, func(have *catalog.Entity) bool { return have.Stamp.ID == e.Stamp.ID }) {
			s.read.Reads = append(s.read.Reads, e)
		}
	}
	if s.read.Unseen = append(s.read.Unseen, in.Unseen...); in.ReadsNow {
		s.token.FixClock(s.now)
	}
	return nil
}

func (s *searcher) found(best []search.Hit, total int64) {
	s.hits = append(s.hits, best...)
	s.total += total
}

// omit records that the values of some fields were not searched.
func (s *searcher) omit(entity string, why result.Omission, fields []string) {
	if len(fields) == 0 {
		return
	}
	s.searched.FieldsNotCovered += len(fields)
	if n := len(s.searched.NotCovered); n > 0 { // the scans of one entity come together
		if last := &s.searched.NotCovered[n-1]; last.Entity == entity && last.Reason == why {
			last.Fields = append(last.Fields, fields...)
			return
		}
	}
	s.searched.NotCovered = append(s.searched.NotCovered, result.Uncovered{Entity: entity, Reason: why, Fields: slices.Clone(fields)})
}

// omitWhole records an entity or a view whose fields are not known.
func (s *searcher) omitWhole(entity string, why result.Omission) {
	s.searched.NotCovered = append(s.searched.NotCovered, result.Uncovered{Entity: entity, Reason: why})
}

// unreadable records a failure that belongs to one entity among many, and returns any other.
func (s *searcher) unreadable(ctx context.Context, failure error, entity string, fields []string) error {
	if s.alone || ctx.Err() != nil || catalog.AsError(failure).Code == catalog.Internal {
		return cmp.Or(ctx.Err(), failure)
	}
	if fields == nil {
		s.omitWhole(entity, result.Unreadable)
	}
	s.omit(entity, result.Unreadable, fields)
	return nil
}
