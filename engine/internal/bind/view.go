package bind

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// savedView binds a configured view as a named result, once for each state and clock that it is read in.
func (b *binder) savedView(name string) (*named, error) {
	uses := 0
	for _, r := range b.results {
		if r.savedAs == name && r.savedIn == b.View && r.savedAt == b.clock {
			return r, nil
		} else if r.savedAs == name {
			uses++
		}
	}
	saved := b.View.SavedViews()[name]
	cycle := catalog.Errorf(catalog.BadConfig, "In candor.yaml, line %d, the view %s is defined in terms of itself", saved.Line(""), catalog.Quote(name)).
		Fix("%s the cycle", message.OwnerMustMend)
	if slices.Contains(b.views, name) {
		return nil, cycle
	}
	err := b.bindView(name, saved, uses+1)
	if _, waiting := errors.AsType[*Pending](err); waiting {
		return nil, err
	} else if err != nil {
		return nil, b.viewMisfit(name, saved, *catalog.AsError(err))
	}
	b.forget(cycle)
	r := b.results[len(b.results)-1]
	r.savedAs, r.savedIn, r.savedAt = name, b.View, b.clock
	b.relyOn(nil, name, string(saved.JSON))
	return r, nil
}

func (b *binder) viewMisfit(name string, saved catalog.Request, cause catalog.Error) error {
	if cause.Code == catalog.UnknownSnapshot && bytes.Contains(saved.JSON, []byte(`"asOf":`)) { // its own, and not the request's
		cause.Code = catalog.InvalidValue
	}
	line := saved.Line(strings.TrimPrefix(cause.Path, "."))
	return b.misfit(b.View, Written{What: "the view " + catalog.Quote(name), Text: string(saved.JSON), Line: line, Subject: saved.Reads}, &cause)
}

// bindView binds one in the midst of another query, which it leaves as it was.
func (b *binder) bindView(name string, saved catalog.Request, use int) error {
	entry, err := query.Decode[query.Entry](saved.JSON)
	if err != nil {
		return err
	}
	entry.As = name
	defer b.seal(b.View)()
	defer func(q *Query, spelled map[string]string, views []string) {
		b.query, b.spelled, b.views = q, spelled, views
	}(b.query, b.spelled, b.views)
	b.spelled, b.views = map[string]string{}, append(slices.Clip(b.views), name)
	if err := b.checkEntry(entry, ""); err != nil {
		return err
	}
	b.startQuery(name, "views."+name+".")
	b.query.use = use
	_, err = b.entry(entry, nil)
	return err
}

// viewNames lists the views that are certain to bind for the role.
func (b *binder) viewNames() (names []string) {
	if b.views != nil || b.trying > 0 {
		return nil // the error is a view's or a definition's own
	}
	for _, name := range slices.Sorted(maps.Keys(b.View.SavedViews())) {
		if _, err := b.aside(b.View).savedView(name); err == nil && b.View.SavedView(name) == name {
			names = append(names, name)
		}
	}
	return names
}

// readAsOf moves the view to the state that asOf names of an entity, or of the one that a view reads.
func (b *binder) readAsOf(name, when string) error {
	b.readsTime(when)
	err := b.View.ReadAsOf(b.View.Underlying(name), when, b.clock.Zone)
	if err != nil && b.View.SavedView(name) != "" { // the role may not know of the view
		if _, unseen := b.aside(b.View).source(name, "entity"); unseen != nil && catalog.AsError(unseen).Code == catalog.UnknownEntity {
			return unseen
		}
	}
	return err
}

// Complete binds the reading of all the rows of an entity or a view, with its named fields among the others.
func Complete(ctx Context, name, asOf string) (*Relation, Input, error) {
	b := newBinder(ctx)
	r, _, err := b.begin(query.Selection{Entity: name, AsOf: asOf})
	if err != nil {
		return nil, Input{}, err
	}
	b.query.From = r
	if r, err = b.completed(r); err != nil {
		return nil, Input{}, err
	}
	b.touch(r.Fields...)
	b.sumUp()
	return r, b.finishInput(), nil
}

// Definer returns the entity whose definitions apply to the rows, or nil if none do.
func (r *Relation) Definer() *catalog.Entity {
	if r.meanings == nil {
		return nil
	}
	return r.meanings.entity
}

// CertainKey names fields of a result that are certain to tell its rows apart, or is nil.
func (r *Relation) CertainKey() []string {
	for _, key := range r.unique {
		if r.Result.Groups != nil || !slices.ContainsFunc(key, func(v *ir.Value) bool { return v.Nullable }) {
			return ir.Names(key)
		}
	}
	return nil
}

// Way is a relationship of the catalog that a result keeps, with the names that its own keys have there.
type Way struct {
	*catalog.Relationship
	Own []string
}

// Ways lists those that can be used.
func (r *Relation) Ways() (ways []Way) {
	for _, way := range r.relationships() {
		if way.Err == nil {
			ways = append(ways, Way{way.stored, ir.Names(way.own)})
		}
	}
	return ways
}
