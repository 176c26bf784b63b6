package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// The kinds of change, in the order of the result.
const (
	Added     = "added"
	Changed   = "changed"
	Removed   = "removed"
	Unchanged = "unchanged"
)

// Comparison is a request for changes that has passed every check but one: that its key is unique.
type Comparison struct {
	Input
	Before, After *Relation
	// Earlier and Later are the two snapshots under the filter, if there is one. One that lacks a field of it is nil.
	Earlier, Later *Query
	// All are the fields of either snapshot. Keys pair the rows up, and Pairs are compared.
	All, Keys, Pairs []*Pair
	Applied          query.Changes
	SchemaChanges    []catalog.SchemaChange
	NotCompared      []string
}

// Pair is a field in the two snapshots. Either may lack it.
type Pair struct {
	Name          string
	Before, After *ir.Value
}

// InBoth reports whether both snapshots have the field.
func (p *Pair) InBoth() bool { return p.Before != nil && p.After != nil }

// Changes binds a comparison of two snapshots, by the key that the request gives,
// or of whole rows if it gives none.
func Changes(ctx Context, from, to *catalog.Entity, req query.Changes) (c *Comparison, err error) {
	b := newBinder(ctx)
	if err := b.adopt(req.Calendar, ""); err != nil {
		return nil, err
	}
	c = &Comparison{Applied: query.Changes{From: from.Stamp.ID, To: to.Stamp.ID, Key: query.Words{}, Change: req.Change}}
	if c.After, err = b.scan(b.View, to, ""); err != nil {
		return nil, err
	}
	if c.Before, err = b.scan(b.View, from, ""); err != nil {
		return nil, err
	}
	if c.Applied.PageSize, err = pageSize(to, req.PageSize); err != nil {
		return nil, err
	}
	if err := checkLength(len(req.Change), "change"); err != nil {
		return nil, err
	}
	for _, kind := range req.Change {
		if err := oneOf(kind, "change", Added, Removed, Changed); err != nil {
			return nil, err
		}
	}
	if err := c.choose(req, c.pairUp()); err != nil {
		return nil, err
	}
	if len(c.Keys) == 0 && slices.Equal(req.Change, query.Words{Changed}) {
		return nil, catalog.Errorf(catalog.InvalidRequest, "Without a key no row can be told to have changed").
			Fix("give %s, or ask for added and removed", message.Key).At("change")
	}
	if err := c.filter(b, req.Filter); err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(c.Keys, c.Pairs) {
		b.touch(cmp.Or(p.After, p.Before))
	}
	b.sumUp()
	c.Input, c.Applied.Calendar = b.finishInput(), b.usedCalendar()
	c.Unexamined = b.unexamined(slices.DeleteFunc([]*Query{c.Later, c.Earlier}, func(q *Query) bool { return q == nil })...)
	return c, nil
}

// filter binds a filter on each snapshot. It may name a field that only one has.
func (c *Comparison) filter(b *binder, f query.Filter) error {
	if f.IsZero() {
		return nil
	}
	side := func(r *Relation) (*Query, error) {
		b.startQuery("", "")
		b.View, b.spent = b.View.Fork(), budget{}
		if r.Entity.NewerSnapshot != "" { // paths lead to related entities as they stood then
			if err := b.View.ReadAsOf(r.Name, r.Entity.Stamp.ID, b.clock.Zone); err != nil {
				return nil, err
			}
		}
		r.relationships = relationshipsOf(b.View, r)
		s, err := b.selectRows(r, query.Selection{Filter: f})
		if err != nil {
			return nil, err
		}
		c.Applied.Filter = s.applied.Filter
		return b.query, s.close()
	}
	view := b.View
	var errLater, errEarlier error
	c.Later, errLater = side(c.After)
	b.View = view
	c.Earlier, errEarlier = side(c.Before)
	lacks := func(err error) bool { return err != nil && catalog.AsError(err).Code == catalog.UnknownField }
	if errLater == nil && lacks(errEarlier) || errEarlier == nil && lacks(errLater) {
		return nil
	}
	return cmp.Or(errLater, errEarlier)
}

// pairUp matches the fields by name, and notes those that can't be compared.
func (c *Comparison) pairUp() map[string]*Pair {
	named := map[string]*Pair{}
	pairOf := func(v *ir.Value) *Pair {
		if named[v.Name] == nil {
			named[v.Name] = &Pair{Name: v.Name}
			c.All = append(c.All, named[v.Name])
		}
		return named[v.Name]
	}
	for _, v := range c.After.Fields {
		pairOf(v).After = v
	}
	for _, v := range c.Before.Fields {
		pairOf(v).Before = v
	}
	for _, name := range slices.Concat(c.After.Withheld, c.Before.Withheld) {
		if !slices.Contains(c.NotCompared, name) {
			c.NotCompared = append(c.NotCompared, name)
		}
	}
	for _, p := range c.All {
		if !p.InBoth() {
			c.NotCompared = append(c.NotCompared, p.Name)
		}
	}
	c.SchemaChanges = catalog.SchemaChanges(schemaOf(c.Before), schemaOf(c.After))
	return named
}

func schemaOf(r *Relation) []catalog.StoredField {
	var fields []catalog.StoredField
	for _, v := range r.Fields {
		fields = append(fields, catalog.StoredField{Name: v.Name, Type: v.Expr.Type()})
	}
	return fields
}

// choose picks the key, and the fields to compare.
func (c *Comparison) choose(req query.Changes, named map[string]*Pair) (err error) {
	if c.Keys, err = c.pick(named, req.Key, "key"); err != nil {
		return err
	}
	if c.Pairs, err = c.pick(named, req.Fields, "fields"); err != nil {
		return err
	}
	for _, p := range c.Pairs {
		c.Applied.Fields = append(c.Applied.Fields, p.Name)
	}
	if len(c.Pairs) == 0 {
		c.Pairs = c.All
	}
	for i, p := range c.Keys {
		if !p.InBoth() {
			return catalog.Errorf(catalog.InvalidRequest, "%s is in only one of the snapshots", catalog.Quote(p.Name)).Fix("choose a key that both have").At(index("key", i))
		}
		c.Applied.Key = append(c.Applied.Key, p.Name)
	}
	return nil
}

func (c *Comparison) pick(named map[string]*Pair, list []string, path string) ([]*Pair, error) {
	var picked []*Pair
	for i, name := range list {
		v, err := c.After.Field(name)
		if err != nil && err.Code == catalog.UnknownField {
			v, err = c.Before.Field(name)
		}
		if err != nil {
			if err.Code == catalog.UnknownField && c.After.definition(name) != nil {
				err = catalog.Errorf(catalog.InvalidRequest, "%s is worked out by a formula, and only stored fields are compared", catalog.Quote(name)).
					Fix("name the fields that it reads")
			} else if err.Code == catalog.UnknownField {
				err = err.Suggest(name, ir.Names(c.After.Fields))
			}
			return nil, err.At(index(path, i))
		}
		if !slices.Contains(picked, named[v.Name]) {
			picked = append(picked, named[v.Name])
		}
	}
	return picked, checkLength(len(list), path)
}
