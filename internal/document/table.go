package document

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/marks"
	"github.com/candor/candor/internal/render"
)

// table lays a result out alike for every kind of document.
type table struct {
	columns []column
	// keys counts the leading columns that identify a row.
	keys               int
	grouped, subtotals bool
	// totals is the row that follows the result, if any. hasTotal means that the result has one of its own.
	totals   *row
	hasTotal bool
	// marks gathers the unfinished periods of the rows laid out so far.
	marks *marks.Tally
}

type column struct {
	result.Column
	// label, if not "", heads it in place of its name.
	label string
	unit  string
	grain query.Op
	// amount tells a quantity from a number that may be a year or an id. A share runs from 0 to 1, and points from 0 to 100.
	amount, share, points bool
	// compared means that it is a field of a comparison, with a value before and one after.
	compared bool
}

func (c column) heading() string {
	if c.unit == "" {
		return cmp.Or(c.label, c.Name)
	}
	return cmp.Or(c.label, c.Name) + " (" + c.unit + ")"
}

type row struct {
	cells []cell
	role  role
	note  string
	// unfinished means that its period is covered only in part.
	unfinished bool
}

// role tells the rows that sum up others from the rest.
type role string

const (
	ordinary role = ""
	subtotal role = "subtotal"
	total    role = "total"
	others   role = "others"
)

type cell struct {
	value catalog.Value
	// absent means that there is no value, not even a null. standIn then takes its place.
	absent  bool
	standIn string
	// before is the earlier value, in a comparison.
	before *catalog.Value
}

// newTable takes the columns of a page, which need have no rows.
func newTable(req query.Paged, p *result.Page) *table {
	if p.Changes != nil {
		return changesTable(p)
	}
	groups, grouped := req.(query.Groups)
	isPivot := func(key query.Group) bool {
		return groups.Pivot != "" && strings.EqualFold(cmp.Or(key.As, key.Field, key.Formula), groups.Pivot)
	}
	keys, pivot := slices.DeleteFunc(slices.Clone(groups.GroupBy), isPivot), slices.IndexFunc(groups.GroupBy, isPivot)
	t := &table{marks: marks.New(req), keys: min(len(keys), len(p.Columns)), grouped: grouped, subtotals: slices.Contains(p.Notes, result.SubtotalNote)}
	for i, c := range p.Columns {
		next := column{Column: c, unit: p.Units[c.Name]}
		if i < t.keys {
			next.grain = keys[i].Grain
		} else {
			next.amount = grouped || next.unit != "" || c.Kind != catalog.Integer
			next.share = c.Kind == catalog.Float && isCallOf(groups, c.Name, "shareOfTotal")
			next.points = c.Kind == catalog.Float && isCallOf(groups, c.Name, "percentChange")
		}
		if i >= t.keys && pivot >= 0 {
			next.label = chart.PivotHeading(c.Name, groups.GroupBy[pivot])
		}
		t.columns = append(t.columns, next)
	}
	if grouped {
		t.columns = append(t.columns, column{Column: result.Column{Name: t.unusedName("rows"), Kind: catalog.Integer}, amount: true})
	}
	t.addTotals(p)
	return t
}

// unusedName names a column that the result itself does not have.
func (t *table) unusedName(name string) string {
	for slices.ContainsFunc(t.columns, func(c column) bool { return strings.EqualFold(c.Name, name) }) {
		name = "_" + name
	}
	return name
}

// isCallOf reports whether a column is a function's value as it stands.
func isCallOf(req query.Groups, name string, op query.Op) bool {
	formula := name
	for _, m := range req.Measures {
		if m.As == name {
			formula = m.Formula
		}
	}
	for _, d := range req.Derive {
		if d.As == name {
			formula = derived(query.Derive{Formula: d.Formula, Op: d.Op})
		}
	}
	args, isCall := strings.CutPrefix(strings.TrimSpace(formula), string(op)+"(")
	depth := 1
	for i, r := range args {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return isCall && i == len(args)-1
		}
	}
	return false
}

// addTotals makes a row of the envelope's totals, unless the result ends with one.
func (t *table) addTotals(p *result.Page) {
	members := membersOf(string(p.Totals))
	if members == nil || t.keys == 0 {
		return
	}
	item := result.Row{Values: make([]catalog.Value, len(p.Columns))}
	for _, name := range p.Notes {
		item.Notes = append(item.Notes, typed(members[name], catalog.JSON))
		delete(members, name)
	}
	last := row{role: total, note: join("over all the matching rows", render.RowNote(p, item))}
	for i, c := range p.Columns {
		text, has := members[c.Name]
		last.cells = append(last.cells, cell{value: typed(text, c.Kind), absent: !has || i < t.keys})
		delete(members, c.Name)
	}
	last.cells[0].standIn = "Total"
	last.cells = append(last.cells, cell{value: catalog.Value{Kind: catalog.Integer, Text: render.Note(p, item, result.RowsNote).Text}})
	if len(members) == 0 && (!t.subtotals || p.Truncated) {
		t.totals = &last
	}
}

// row lays out one of a page's items.
func (t *table) row(p *result.Page, item result.Row) row {
	if p.Changes != nil {
		return t.changeRow(item)
	}
	t.marks.AddPeriod(p, item)
	r := row{cells: make([]cell, len(item.Values), len(t.columns)), note: render.RowNote(p, item), unfinished: render.Unfinished(p, item)}
	for i, value := range item.Values {
		r.cells[i].value = value
	}
	rolledUp := 0
	for _, i := range item.Absent {
		r.cells[i] = cell{absent: true, standIn: render.Cell(p, item, i)}
		if r.cells[i].standIn == render.All {
			rolledUp++
		}
	}
	switch {
	case rolledUp > 0 && rolledUp == t.keys:
		r.role, r.cells[0].standIn, t.hasTotal = total, "Total", true
	case rolledUp > 0:
		r.role = subtotal
	case len(item.Absent) > 0:
		r.role = others
	}
	if t.grouped {
		r.cells = append(r.cells, cell{value: render.Note(p, item, result.RowsNote)})
	}
	return r
}

func join(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

// membersOf reads a JSON object. Null has none.
func membersOf(object string) (members map[string]json.RawMessage) {
	_ = json.Unmarshal([]byte(object), &members)
	return members
}

// typed reads back a value that was written as JSON.
func typed(text json.RawMessage, kind catalog.Kind) (v catalog.Value) {
	if len(text) == 0 || v.UnmarshalJSON(text) != nil || v.IsNull() {
		return catalog.Value{}
	}
	if v.Kind = kind; kind == catalog.JSON {
		v.Text = string(text)
	}
	return v
}
