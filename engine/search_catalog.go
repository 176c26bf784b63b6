package engine

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/search"
	"github.com/candor/candor/engine/result"
)

// inCatalog searches all that needs no scan, in one entity or view, or in every one.
func (s *searcher) inCatalog(ctx context.Context, only string) error {
	if s.alone {
		if _, err := s.view.Name(only); err != nil { // so an unknown name fails just as a hidden view does
			return s.inView(ctx, only)
		}
		return s.inEntity(ctx, only)
	}
	for _, name := range s.view.Names() {
		if err := s.inEntity(ctx, name); err != nil {
			if err := s.unreadable(ctx, err, name, nil); err != nil {
				return err
			}
			s.inName(search.Named{Kind: result.EntityMatch, Entity: name})
		}
	}
	views, err := s.views(ctx)
	for _, v := range views {
		s.inViewNames(v)
	}
	return err
}

func (s *searcher) inEntity(ctx context.Context, name string) error {
	e, err := s.view.Entity(name)
	if err != nil {
		return err
	}
	rows, err := s.takeRows(ctx, e)
	if err != nil {
		return err
	}
	s.inName(search.Named{Kind: result.EntityMatch, Entity: e.Name, Description: e.Description})
	omitted := map[result.Omission][]string{result.Withheld: slices.Clone(e.Redacted)}
	for _, f := range e.Fields {
		s.inName(search.Named{Kind: result.FieldMatch, Entity: e.Name, Field: f.Name, StoredName: f.StoredName(), Description: f.Description})
		if f.Type.Kind == catalog.String {
			s.inField(e, f, rows)
		} else {
			omitted[result.NotText] = append(omitted[result.NotText], f.Name)
		}
	}
	for _, d := range s.defined(e) {
		if d.Usable() {
			s.inName(search.Named{Kind: result.MatchKind(d.Kind), Entity: e.Name, Field: d.Name, Description: d.Description})
		}
		switch {
		case d.Kind != catalog.NamedField:
		case d.Hidden():
			omitted[result.Withheld] = append(omitted[result.Withheld], d.Name)
		case !d.Usable():
			omitted[result.Broken] = append(omitted[result.Broken], d.Name)
		case d.Type.Kind != catalog.String:
			omitted[result.NotText] = append(omitted[result.NotText], d.Name)
		default:
			s.pending = append(s.pending, scannable{entity: e.Name, name: d.Name, rows: rows, distinct: rows})
		}
	}
	for why, fields := range omitted {
		s.omit(e.Name, why, fields)
	}
	return nil
}

// takeRows counts an entity's rows in scope among those that are searched.
func (s *searcher) takeRows(ctx context.Context, e *catalog.Entity) (int64, error) {
	rows, err := s.rowCount(ctx, e)
	if err != nil {
		return 0, err
	}
	texts, _, err := s.excluded(ctx, e)
	if err != nil {
		return 0, err
	}
	for key, text := range texts {
		s.relyOn(e.Name, key, text)
	}
	s.read.Reads = append(s.read.Reads, e)
	s.searched.Entities++
	s.searched.Rows += rows
	return rows, nil
}

// inField searches a stored text field's profile, or leaves it for a scan.
func (s *searcher) inField(e *catalog.Entity, f *catalog.Field, rows int64) {
	s.shown = append(s.shown, f.Name)
	if f.Cleaning != nil {
		s.relyOn(e.Name, f.Name, f.Cleaning.String())
	}
	switch {
	case f.Profile == nil:
		s.pending = append(s.pending, scannable{entity: e.Name, name: f.Name, stored: e, rows: rows, distinct: rows})
	case !f.Profile.Complete():
		s.pending = append(s.pending, scannable{entity: e.Name, name: f.Name, stored: e, rows: rows, distinct: f.Profile.Distinct})
	default:
		hits := s.text.InProfile(e.Name, f)
		s.found(hits, int64(len(hits)))
		s.searched.Fields++
	}
}

// inViewNames does not run the view, and passes over the fields that it merely carries: those match where they are stored.
func (s *searcher) inViewNames(v savedView) {
	s.inName(search.Named{Kind: result.ViewMatch, Entity: v.name, Description: v.description})
	if v.err != nil {
		s.omitWhole(v.name, result.Broken)
		return
	}
	var text, notText []string
	for i, f := range fieldsOf(v.plan, nil) {
		if carried(v.plan.Fields[i]) {
			continue
		}
		s.inName(search.Named{Kind: result.FieldMatch, Entity: v.name, Field: f.Name, Description: f.Description})
		if f.Type.Kind == catalog.String {
			text = append(text, f.Name)
		} else {
			notText = append(notText, f.Name)
		}
	}
	s.omit(v.name, result.InView, text)
	s.omit(v.name, result.NotText, notText)
}

func carried(v *ir.Value) bool {
	return len(v.Sources) == 1 && v.Sources[0].Fidelity == ir.Identical && !v.Sources[0].Aggregated && v.Sources[0].Field.Name == v.Name
}

// inView searches a view as it does an entity.
func (s *searcher) inView(ctx context.Context, name string) error {
	p, err := s.complete(ctx, name, "")
	if err != nil {
		return err
	}
	if s.searched.Rows, err = s.profileOf(ctx, p, nil); err != nil {
		return err
	}
	s.searched.Entities++
	s.inName(search.Named{Kind: result.ViewMatch, Entity: p.Name, Description: s.view.SavedViews()[p.Name].Description})
	var notText []string
	for _, f := range fieldsOf(p, nil) {
		s.inName(search.Named{Kind: result.FieldMatch, Entity: p.Name, Field: f.Name, Description: f.Description})
		if f.Type.Kind == catalog.String {
			s.pending = append(s.pending, scannable{entity: p.Name, name: f.Name, rows: s.searched.Rows})
		} else {
			notText = append(notText, f.Name)
		}
	}
	s.omit(p.Name, result.Withheld, p.Withheld)
	s.omit(p.Name, result.NotText, notText)
	return s.relyOnPlan(ctx, p.Name, p.Input)
}
