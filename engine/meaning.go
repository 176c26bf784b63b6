package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// defined tries each of an entity's definitions.
func (c *call) defined(e *catalog.Entity) []bind.Defined {
	return bind.Definitions(bind.Context{View: c.view, Now: c.now}, e)
}

// addMeaning adds to a description its saved questions, and what an entity, which may be nil, defines for its rows.
func (c *call) addMeaning(ctx context.Context, d *result.Description, e *catalog.Entity) {
	for _, q := range c.view.Questions() {
		tool, req, err := savedRequest(q)
		if !strings.EqualFold(subjectOf(q, req), d.Entity) {
			continue
		}
		if err = c.trySaved(ctx, q, req, err, (*call).binds); err == nil {
			d.Questions = append(d.Questions, result.Question{Question: q.Question, Tool: tool, Request: q.Request.JSON})
		} else if failure := catalog.AsError(err); failure.Code != catalog.RedactedField {
			noticeBroken(&d.Noticed, "", failure)
		}
	}
	if e != nil {
		c.addDefinitions(d, e)
	}
	room := c.view.Limits().MaxResponseBytes / 8
	d.Measures, d.MeasuresCount = within(d.Measures, 2*room)
	d.Filters, d.FiltersCount = within(d.Filters, room)
	d.Caveats, d.CaveatsCount = within(d.Caveats, room)
	d.Questions, d.QuestionsCount = within(d.Questions, room)
}

func (c *call) addDefinitions(d *result.Description, e *catalog.Entity) {
	withheld := slices.Clone(e.Redacted)
	for _, tried := range c.defined(e) {
		shown := result.Definition{Name: tried.Name, Formula: tried.Formula.Text, Type: tried.Type.Kind, Description: tried.Description, Unit: tried.Unit}
		switch {
		case tried.Hidden():
			withheld = append(withheld, tried.Name)
		case !tried.Usable():
			noticeBroken(&d.Noticed, tried.Name, tried.Err)
		case tried.Kind == catalog.NamedMeasure:
			d.Measures = append(d.Measures, shown)
		case tried.Kind == catalog.NamedFilter:
			d.Filters = append(d.Filters, shown)
		}
	}
	d.Redacted, d.Caveats = redacted(withheld), append(d.Caveats, bind.Caveats(bind.Context{View: c.view, Now: c.now}, e)...)
}

// withMeaning adds to a field's description what the configuration says of it, but no name that is withheld.
func withMeaning(d result.Field, e *catalog.Entity, f *catalog.Field) result.Field {
	if d.Unit = f.Unit; f.StoredName() != f.Name {
		d.StoredName = f.StoredName()
	}
	if named := e.Definition(f.Name); named != nil && named.Kind == catalog.NamedField && f.Findings == nil {
		d.Formula = named.Formula.Text
	}
	if f.UnitField != "" {
		if unit, err := e.Field(f.UnitField); err == nil {
			d.UnitField = unit.Name
		}
	}
	if f.Additive != nil {
		d.Additive = []string{}
		for _, name := range f.Additive.Across {
			if across, err := e.Field(name); err == nil {
				d.Additive = append(d.Additive, across.Name)
			}
		}
	}
	return d
}

// within returns as many items as fit, and their full count if that is not all.
func within[T any](items []T, room int) (shown []T, count int) {
	if n := pager.Fit(room, len(items), func(i int) int { return pager.Size(items[i]) }); n < len(items) {
		return items[:n], len(items)
	}
	return items, 0
}

// shed halves the longest of what a description takes from candor.yaml. It reports false if there is no more to drop.
func shed(d *result.Description) bool {
	broken := func(n result.Notice) bool { return n.Code == result.BrokenDefinition }
	first := slices.IndexFunc(d.Notices, broken) + 1 // that one stays
	most, drop := 0, func() {}
	consider := func(count int, part any, halve func()) {
		if size := pager.Size(part); count > 0 && size > most {
			most, drop = size, halve
		}
	}
	consider(len(d.Measures), d.Measures, func() { halve(&d.Measures, &d.MeasuresCount) })
	consider(len(d.Filters), d.Filters, func() { halve(&d.Filters, &d.FiltersCount) })
	consider(len(d.Caveats), d.Caveats, func() { halve(&d.Caveats, &d.CaveatsCount) })
	consider(len(d.Questions), d.Questions, func() { halve(&d.Questions, &d.QuestionsCount) })
	consider(len(d.Definitions), d.Definitions, func() {
		d.DefinitionsCount = max(d.DefinitionsCount, len(d.Definitions))
		d.Definitions, _ = abridged(d.Definitions, most/2)
	})
	if more := slices.IndexFunc(d.Notices[first:], broken); more >= 0 {
		consider(1, d.Notices[first:], func() {
			d.NoticesCount = max(d.NoticesCount, len(d.Notices))
			d.Notices = slices.Delete(d.Notices, first+more, first+more+1)
		})
	}
	drop()
	return most > 0
}

func halve[T any](items *[]T, count *int) {
	*items, *count = (*items)[:len(*items)/2], max(*count, len(*items))
}

// noticeBroken says each cause once, however many definitions it spoils.
func noticeBroken(to *result.Noticed, name string, failure *catalog.Error) {
	if !slices.ContainsFunc(to.Notices, func(have result.Notice) bool { return have.Message == failure.Message }) {
		to.Notify(result.Notice{Code: result.BrokenDefinition, Field: name, Message: failure.Message, Parts: failure.Parts})
	}
}

// savedRequest decodes a question's. It is for groups if it has any key that only those take, and no fields.
func savedRequest(q catalog.Question) (tool string, req query.Paged, err error) {
	var keys map[string]json.RawMessage
	rows, err := query.Decode[query.Rows](q.Request.JSON)
	if err == nil || json.Unmarshal(q.Request.JSON, &keys) == nil && keys["fields"] != nil {
		return QueryTool, rows, err
	}
	groups, err := query.Decode[query.Groups](q.Request.JSON)
	return AggregateTool, groups, err
}

// subjectOf names the entity or view that a question is about.
func subjectOf(q catalog.Question, req query.Paged) string {
	return cmp.Or(questionOf(req).entity, q.Request.Reads)
}

// trySaved does something with a question's request, unless decoding it failed. Any failure is as the role may see it.
func (c *call) trySaved(ctx context.Context, q catalog.Question, req query.Paged, err error, do func(*call, context.Context, query.Paged) error) error {
	if err == nil {
		err = do(&call{Engine: c.Engine, view: c.view.Fork(), now: c.now}, ctx, req)
	}
	if err == nil {
		return nil
	}
	return bind.Misfit(bind.Context{View: c.view, Now: c.now}, bind.Written{
		What: "the question " + catalog.Quote(q.Question), Text: string(q.Request.JSON), Line: q.Request.Line(catalog.AsError(err).Path), Subject: subjectOf(q, req),
	}, err)
}

func (c *call) binds(ctx context.Context, req query.Paged) error {
	_, err := c.prepare(ctx, req)
	return err
}

func (c *call) runs(ctx context.Context, req query.Paged) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.view.Limits().QueryTimeout))
	defer cancel()
	l, err := c.prepare(ctx, req)
	if err == nil {
		_, err = c.page(ctx, l)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return catalog.Errorf(catalog.LimitExceeded, "It takes longer than limits.queryTimeout.")
	}
	return err
}

// noticeMeaning gives the caveats that bear on an answer, and names the fields that it lacks because they don't bind.
func noticeMeaning(to *result.Noticed, relied bind.Relied) {
	for _, c := range relied.Caveats {
		text := catalog.Shorten(strings.TrimSpace(c.Text), longDefinition)
		to.Notify(result.Notice{Code: result.Caveat, Entity: c.Entity.Name, Fields: c.Fields, Text: text, Parts: message.Fact("%s", text)})
	}
	for _, d := range relied.Broken {
		noticeBroken(to, d.Name, d.Err)
	}
}
