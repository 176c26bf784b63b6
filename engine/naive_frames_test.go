package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// naive answers one request.
type naive struct {
	tables   map[string][]*record
	zone     *time.Location
	calendar query.Calendar
	// tooLarge means that the engine may refuse: some value nears 38 digits.
	tooLarge bool
	// unsure means that the language leaves the answer open, as it does the digits of a sum of floats that cancel.
	unsure bool
	// tied says of each item whether it ties with the next.
	tied []bool
	// parts counts the hidden names.
	parts int
	kinds map[*formula.Call][]catalog.Kind
	// input, if set, is read in place of the entity, and relations are what else a stage can read.
	input     *frame
	relations map[string]*relation
	// filled is the key whose gaps were filled. blank stands in for the groups if there are none.
	filled query.Group
	blank  []*record
	trace
}

type cell struct {
	value any
	// why is the reason for a null, and is empty for a stored one.
	why string
	// skipped counts the nulls that an aggregate passed over, and inputs are the values that it took in.
	skipped int
	inputs  []any
	// passedOver are the rows that held those nulls.
	passedOver []*record
	// owner is the row that the value belongs to, however often stages repeat it.
	owner *record
}

// record is a row, or a group with its members.
type record struct {
	cells   map[string]cell
	members []*record
	// links are set in a row of a relation.
	links map[string]link
}

func newRecord() *record { return &record{cells: map[string]cell{}} }

// frame is some rows or groups, and the names that the request defines on them.
type frame struct {
	rows    []*record
	defined map[string]definition
	// entity is empty for groups.
	entity string
	// prefix is the relationship by which a rollup reaches the rows, and a dot.
	prefix string
	// keys name the keys of groups.
	keys []string
	// over is set if the fields are those of a relation.
	over *relation
}

type definition struct {
	node formula.Node
	// in is where the node's names are looked up.
	in *frame
	// via is the to-one steps that a rollup takes first.
	via []string
	// label is the text of a part of a formula, and whole the name of that formula.
	label, whole string
}

func newNaive(tables map[string][][]*string) *naive {
	n := &naive{tables: map[string][]*record{}, kinds: map[*formula.Call][]catalog.Kind{}}
	for entity, rows := range tables {
		for _, texts := range rows {
			r := newRecord()
			for i, field := range schemas[entity] {
				if texts[i] != nil {
					r.cells[field.text] = cell{value: parse(field.kind, *texts[i])}
				}
			}
			n.tables[entity] = append(n.tables[entity], r)
		}
	}
	return n
}

func (n *naive) scan(entity, prefix string) *frame {
	return &frame{rows: n.tables[entity], defined: map[string]definition{}, entity: entity, prefix: prefix}
}

// splitPath parts a path into its to-one steps and its last name.
func splitPath(path string) (steps []string, last string) {
	steps = strings.Split(path, ".")
	return steps[:len(steps)-1], steps[len(steps)-1]
}

// foreignKeys are the fields by which the to-one relationships lead to the k of u.
var foreignKeys = map[string]string{"parent": "k", "boss": "up"}

// partner returns the row at the end of some to-one steps, or nil.
func (n *naive) partner(r *record, steps []string) *record {
	for _, step := range steps {
		key := r.cells[foreignKeys[step]].value
		i := slices.IndexFunc(n.tables["u"], func(target *record) bool { return equal(target.cells["k"].value, key) })
		if i < 0 {
			return nil
		}
		r = n.tables["u"][i]
	}
	return r
}

func (n *naive) lookUp(r *record, path string) cell {
	if r.links != nil {
		return r.follow(path)
	}
	steps, last := splitPath(path)
	if target := n.partner(r, steps); target != nil {
		return target.cells[last]
	}
	return cell{why: "noPartner"}
}

func those[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !wanted(each) })
}

func mapped[T, U any](all []T, change func(T) U) (changed []U) {
	for _, each := range all {
		changed = append(changed, change(each))
	}
	return changed
}

func (n *naive) passing(in *frame, rows []*record, test formula.Node) []*record {
	return those(rows, func(r *record) bool { return n.holds(cursor{in: in, row: r}, test) })
}

// peers returns the rows that share some values with one.
func (n *naive) peers(in *frame, rows []*record, of *record, per []formula.Node) []*record {
	shared := n.values(cursor{in: in, row: of}, per)
	return those(rows, func(r *record) bool { return slices.EqualFunc(n.values(cursor{in: in, row: r}, per), shared, equal) })
}

func (n *naive) compareRows(in *frame, a, b *record, orders []formula.Order) int {
	for _, by := range orders {
		if c := directed(n.valueOf(in, a, by.Node), n.valueOf(in, b, by.Node), by.Descending); c != 0 {
			return c
		}
	}
	return 0
}

func (n *naive) sorted(in *frame, rows []*record, orders []formula.Order) []*record {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *record) int { return n.compareRows(in, a, b, orders) })
}
