package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// Exclusion is what an entity's exclude does to the rows in scope.
type Exclusion struct {
	Entity *catalog.Entity
	// Withheld means that the formula reads something that the role may not see.
	Withheld bool
	// Count yields the number of rows that it leaves out.
	Count ir.Select
}

// narrowedColumns reads an entity under a row filter, and then without the rows that it
// excludes. Both may test what the role can't see, and neither takes anything from the
// request: their calendar is the configured one.
func (b *binder) narrowedColumns(view *catalog.View, r *Relation) (map[int]*ir.Column, error) {
	inner := b.aside(view.Unbound())
	inner.filtering = r.Entity.Stamp.ID
	defer func(views []string) { b.views = views }(b.views)
	b.views = nil // unbound, a view reads no row filter, so to read one that is being bound is no cycle
	whole, err := inner.View.Snapshot(r.Entity.Entry())
	if err != nil {
		return nil, err
	}
	all, err := inner.scan(inner.View, whole, "")
	if err != nil {
		return nil, err
	}
	inner.query.From = all
	s := inner.scopeOf(all, "")
	if err := s.keepInScope(r.Entity); err != nil {
		return nil, err
	}
	if r.Entity.Exclude != "" {
		exclusion, err := s.exclude(view, r.Entity)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(b.input.Exclusions, func(have Exclusion) bool { return have.Entity.Stamp.ID == r.Entity.Stamp.ID }) {
			b.input.Exclusions = append(b.input.Exclusions, exclusion)
		}
	}
	b.input.Snapshots = append(b.input.Snapshots, inner.input.Snapshots...)
	b.input.Unseen = append(b.input.Unseen, inner.input.Definitions)
	b.input.Needs = append(b.input.Needs, inner.input.Needs...)
	b.input.ReadsNow = b.input.ReadsNow || inner.input.ReadsNow
	b.input.Calendar = b.input.Calendar.Or(inner.finishInput().Calendar)
	r.Node, r.RowID = s.Node, all.RowID
	columns := map[int]*ir.Column{}
	for _, v := range all.Fields {
		origin := v.Sources[0]
		// The size of values that are out of scope must not shape an answer.
		ir.Bounded(origin.Column, origin.Field.Type.WholeDigits())
		columns[origin.Field.Index] = origin.Column
	}
	return columns, nil
}

// keepInScope applies the role's row filter, if it has one.
func (s *scope) keepInScope(e *catalog.Entity) error {
	if e.RowFilter == nil {
		return nil
	}
	var keep *Predicate
	filter, err := query.Decode[query.Filter](e.RowFilter)
	if err == nil {
		keep, err = s.env().filter(filter)
	}
	if err != nil || keep == nil { // the cause would show the filter
		return catalog.Errorf(catalog.Forbidden, "This role's row filter does not fit this snapshot of %s, so none of its rows may be read", catalog.Quote(e.Name)).
			Fix("%s the filter in candor.yaml", message.OwnerMustMend)
	}
	s.Node = ir.Filtered(s.Node, keep.Expr())
	return nil
}

// exclude drops the rows that an entity excludes. view is the role's.
func (s *scope) exclude(view *catalog.View, e *catalog.Entity) (Exclusion, error) {
	s.resolved = nil
	drop, err := s.env().filter(query.Filter{Formula: e.Exclude})
	withheld := slices.ContainsFunc(s.resolved, func(v *ir.Value) bool {
		d := e.Definition(v.Name)
		return d != nil && d.Withheld || slices.ContainsFunc(v.Sources, func(source ir.Source) bool { return !sees(view, source.Origin) })
	})
	if err != nil {
		cause := message.Phrasef("the cause is withheld")
		if !withheld {
			cause = message.Phrasef("%s", strings.TrimSuffix(message.Message{Fact: catalog.AsError(err).Parts.Fact}.String(), "."))
		}
		return Exclusion{}, catalog.Errorf(catalog.BadConfig, "In candor.yaml, line %d, the exclude of %s does not fit this snapshot (%s), so none of its rows are served", e.ExcludeLine, catalog.Quote(e.Name), cause).
			Fix("%s the formula", message.OwnerMustMend)
	}
	exclusion := Exclusion{Entity: e, Withheld: withheld, Count: ir.Summary(s.Node, ir.CountOf(drop.Expr()))}
	s.Node = ir.Filtered(s.Node, ir.Unless(drop.Expr()))
	return exclusion, nil
}

func sees(view *catalog.View, origin *ir.Origin) bool {
	e, err := view.Entity(origin.Entity.Name)
	return err == nil && slices.Contains(e.FieldNames(), origin.Field.Name)
}
