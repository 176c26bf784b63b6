package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// The kinds of change, in the order of the result.
const added, changed, removed, unchanged = "added", "changed", "removed", "unchanged"

// Comparison is a request for changes that has passed every check but one: that
// its key is unique.
type Comparison struct {
	Input
	// Repeats each count the keys that a snapshot repeats. All must yield 0.
	Repeats []Select
	// Result yields the changes, and Counts the rows that are added, changed, removed and unchanged.
	Result, Counts Select
	Applied        query.Changes
	Types          []result.Column
	SchemaChanges  []catalog.SchemaChange
	NotCompared    []string

	before, after *table
	pairs, keys   []*pair
	change        position
}

// pair is a field in the two snapshots. Either may lack it.
type pair struct {
	name          string
	before, after *operand
	// was and now are where the result has it, and differs whether it changed.
	was, now, differs position
}

func (p *pair) inBoth() bool { return p.before != nil && p.after != nil }

// Changes plans a comparison of two snapshots, by the key that the request gives,
// or of whole rows if it gives none.
func Changes(view *catalog.View, from, to *catalog.Entity, req query.Changes, known Facts) (c *Comparison, err error) {
	b := &binder{view: view, zone: time.UTC, known: known}
	c = &Comparison{Applied: query.Changes{From: from.Stamp.ID, To: to.Stamp.ID, Key: query.Words{}, Change: req.Change}}
	if c.after, err = b.scan(to); err != nil {
		return nil, err
	}
	if c.before, err = b.scan(from); err != nil {
		return nil, err
	}
	if c.Applied.PageSize, err = pageSize(to, req.PageSize); err != nil {
		return nil, err
	}
	if err := checkLength(len(req.Change), "change"); err != nil {
		return nil, err
	}
	for _, kind := range req.Change {
		if err := oneOf(kind, "change", added, removed, changed); err != nil {
			return nil, err
		}
	}
	if err := c.choose(req); err != nil {
		return nil, err
	}
	switch {
	case len(c.keys) > 0:
		c.byKey()
	case slices.Equal(req.Change, query.Words{changed}):
		return nil, catalog.Errorf(catalog.InvalidRequest, "Without a key no row can be told to have changed; give key, or ask for added and removed.").At("change")
	default:
		c.byRow()
	}
	c.Input = b.input()
	return c, nil
}

// choose pairs the fields up, and picks the key and those to compare.
func (c *Comparison) choose(req query.Changes) (err error) {
	var all []*pair
	var schemas [2][]catalog.StoredField
	named := map[string]*pair{}
	for side, t := range []*table{c.after, c.before} {
		for _, f := range t.entity.Fields {
			if named[f.Name] == nil {
				named[f.Name] = &pair{name: f.Name}
				all = append(all, named[f.Name])
			}
			*[]**operand{&named[f.Name].after, &named[f.Name].before}[side] = t.operand(f)
			schemas[side] = append(schemas[side], catalog.StoredField{Name: f.Name, Type: f.Type})
		}
		for _, name := range t.entity.Redacted {
			if !slices.Contains(c.NotCompared, name) {
				c.NotCompared = append(c.NotCompared, name)
			}
		}
	}
	c.SchemaChanges = catalog.SchemaChanges(schemas[1], schemas[0])
	for _, p := range all {
		if !p.inBoth() {
			c.NotCompared = append(c.NotCompared, p.name)
		}
	}
	if c.keys, err = c.pick(named, req.Key, "key"); err != nil {
		return err
	}
	if c.pairs, err = c.pick(named, req.Fields, "fields"); err != nil {
		return err
	}
	for _, p := range c.pairs {
		c.Applied.Fields = append(c.Applied.Fields, p.name)
	}
	if len(c.pairs) == 0 {
		c.pairs = all
	}
	for i, p := range c.keys {
		if c.Applied.Key = append(c.Applied.Key, p.name); !p.inBoth() {
			return catalog.Errorf(catalog.InvalidRequest, "%s is in only one of the snapshots; choose a key that both have.", catalog.Quote(p.name)).At(index("key", i))
		}
	}
	for _, p := range all {
		if o := cmp.Or(p.after, p.before); slices.Contains(c.pairs, p) || slices.Contains(c.keys, p) {
			c.Types = append(c.Types, result.Column{Name: p.name, Kind: o.kind()})
		}
	}
	return nil
}

func (c *Comparison) pick(named map[string]*pair, list []string, path string) (picked []*pair, _ error) {
	for i, name := range list {
		f, err := c.after.entity.Field(name)
		if err != nil && err.Code == catalog.UnknownField {
			f, err = c.before.entity.Field(name)
		}
		if err != nil {
			if err.Code == catalog.UnknownField {
				err = err.Suggest(name, c.after.entity.FieldNames())
			}
			return nil, err.At(index(path, i))
		}
		if !slices.Contains(picked, named[f.Name]) {
			picked = append(picked, named[f.Name])
		}
	}
	return picked, checkLength(len(list), path)
}
