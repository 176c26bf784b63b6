package engine

import (
	"cmp"
	"context"
	"maps"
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
	// entities are those that could be read, and pending their fields that need a scan.
	entities    []*catalog.Entity
	pending     []scannable
	searched    result.Searched
	definitions map[string]string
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
		var shown []string
		for _, e := range s.entities {
			shown = append(shown, e.FieldNames()...)
		}
		if err := c.bind(bind.Input{Reads: s.entities}, shown); err != nil {
			return nil, err
		}
		if err := s.scanPending(ctx); err != nil {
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
		size: cmp.Or(req.PageSize, min(limits.DefaultPageSize, limits.MaxPageSize)), definitions: map[string]string{},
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

// inCatalog searches all that needs no scan, in one entity or in every one.
func (s *searcher) inCatalog(ctx context.Context, only string) error {
	names := s.view.Names()
	if s.alone {
		names = []string{only}
	}
	for _, name := range names {
		e, err := s.view.Entity(name)
		if err == nil {
			err = s.inEntity(ctx, e)
		}
		if err == nil {
			continue
		}
		if err := s.unreadable(ctx, err, name, nil); err != nil {
			return err
		}
		s.inName(search.Named{Kind: result.EntityMatch, Entity: name})
	}
	return nil
}

func (s *searcher) inEntity(ctx context.Context, e *catalog.Entity) error {
	rows, err := s.rowCount(ctx, e)
	if err != nil {
		return err
	}
	texts, _, err := s.excluded(ctx, e)
	if err != nil {
		return err
	}
	maps.Copy(s.definitions, texts)
	s.entities = append(s.entities, e)
	s.searched.Entities++
	s.searched.Rows += rows
	s.inName(search.Named{Kind: result.EntityMatch, Entity: e.Name, Description: e.Description})
	var notText []string
	for i, f := range e.Fields {
		s.inName(search.Named{Kind: result.FieldMatch, Entity: e.Name, Field: f.Name, StoredName: f.StoredName(), Description: f.Description})
		switch {
		case f.Type.Kind != catalog.String:
			notText = append(notText, f.Name)
		case f.Profile != nil && f.Profile.Complete():
			hits := s.text.InProfile(e.Name, f)
			s.found(hits, int64(len(hits)))
			s.searched.Fields++
		default:
			s.pending = append(s.pending, scannable{entity: e, position: i, rows: rows})
		}
	}
	s.omit(e.Name, result.Withheld, e.Redacted)
	s.omit(e.Name, result.NotText, notText)
	return nil
}

func (s *searcher) inName(n search.Named) {
	if hit, ok := s.text.InName(n); ok {
		s.found([]search.Hit{hit}, 1)
	}
}

func (s *searcher) found(best []search.Hit, total int64) {
	s.hits = append(s.hits, best...)
	s.total += total
}

// omit records that the values of some fields were not searched.
func (s *searcher) omit(entity string, why result.Omission, fields []string) {
	if len(fields) == 0 && why != result.Unreadable {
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

// unreadable records a failure that belongs to one entity among many, and returns any other.
func (s *searcher) unreadable(ctx context.Context, failure error, entity string, fields []string) error {
	if s.alone || ctx.Err() != nil || catalog.AsError(failure).Code == catalog.Internal {
		return cmp.Or(ctx.Err(), failure)
	}
	s.omit(entity, result.Unreadable, fields)
	return nil
}
