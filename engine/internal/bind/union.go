package bind

import (
	"cmp"
	"slices"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// stack is a union that is being built.
type stack struct {
	*binder
	*Relation
	node    *ir.Union
	members []*Relation
	// holding maps each member's field to the union's that holds it.
	holding map[*ir.Value]*ir.Value
}

// union stacks entities and results by field name. It returns their names too.
func (b *binder) union(entry query.Entry) (*Relation, []string, error) {
	if len(entry.Union) < 2 || len(entry.Union) > query.MaxItems {
		return nil, nil, catalog.Errorf(catalog.InvalidRequest, "A union lists from 2 to %d entities or results.", query.MaxItems).At("union")
	}
	u := &stack{binder: b, node: &ir.Union{Columns: map[*ir.Column][]ir.Expr{}}, holding: map[*ir.Value]*ir.Value{}}
	u.Relation = &Relation{Name: entry.As, Node: u.node, Key: new(ir.Key)}
	var names []string
	for i, name := range entry.Union {
		from, err := b.source(name, index("union", i))
		if err != nil {
			return nil, nil, err
		}
		member, err := b.open(from, "")
		if err == nil {
			b.query.From = member // a formula takes the snapshot's time from it
			member, err = b.completed(member)
		}
		if err != nil {
			return nil, nil, err
		}
		u.add(member)
		names = append(names, member.Name)
	}
	for _, layers := range u.byName() {
		field, err := u.stackField(layers)
		if err != nil {
			return nil, nil, err
		}
		u.Fields = append(u.Fields, field)
	}
	if i := slices.IndexFunc(u.Fields, func(v *ir.Value) bool { return v.Name == levelField }); i >= 0 {
		u.Level = u.Fields[i]
	}
	u.Flaws = u.flaws(func(i int) ir.Flaws { return u.members[i].Flaws })
	u.number()
	u.relationships = sync.OnceValue(u.sharedWays)
	return u.Relation, names, u.label(entry.Label)
}

func (u *stack) add(member *Relation) {
	if u.Root == nil || member.Root.MaxPageSize < u.Root.MaxPageSize {
		u.Root = member.Root
	}
	if member.SnapshotAt.After(u.SnapshotAt) {
		u.SnapshotAt = member.SnapshotAt
	}
	for _, name := range member.Withheld {
		if !slices.Contains(u.Withheld, name) {
			u.Withheld = append(u.Withheld, name)
		}
	}
	u.members, u.node.Members = append(u.members, member), append(u.node.Members, member.Node)
}

// byName lists each field as every member has it, with nil where one lacks it. A
// name matches as in a request. A field that any member withholds is left out.
func (u *stack) byName() [][]*ir.Value {
	var all [][]*ir.Value
	placed := map[*ir.Value]bool{}
	for _, first := range u.members {
		for _, field := range first.Fields {
			if placed[field] {
				continue
			}
			layers, withheld := make([]*ir.Value, len(u.members)), false
			for i, member := range u.members {
				v, err := member.Field(field.Name)
				withheld = withheld || err != nil && err.Code == catalog.RedactedField
				if err == nil && !placed[v] && (v.Name == field.Name || !slices.Contains(ir.Names(first.Fields), v.Name)) {
					layers[i], placed[v] = v, true
				}
			}
			if !withheld {
				all = append(all, layers)
			}
		}
	}
	return all
}

// column adds a column with a value for each member.
func (u *stack) column(label string, valueIn func(member int) ir.Expr) *ir.Column {
	values := make([]ir.Expr, len(u.members))
	for i := range values {
		values[i] = valueIn(i)
	}
	c := &ir.Column{Label: label, Of: values[0].Type()}
	u.node.Columns[c] = values
	ir.Bounded(c, funcs.MostDigits(values))
	return c
}

func (u *stack) stackField(fields []*ir.Value) (*ir.Value, error) {
	var layers []ir.Layer
	var held []*ir.Value
	var lacking []string
	for i, field := range fields {
		if field == nil {
			lacking = append(lacking, u.members[i].Name)
		} else {
			layers, held = append(layers, ir.Layer{Value: field, Row: u.members[i].Key}), append(held, field)
		}
	}
	name := held[0].Name
	widened, err := u.widen(held, "union", func(v *ir.Value) ir.Node { return u.members[slices.Index(fields, v)].Node })
	if err != nil {
		return nil, err
	}
	column := u.column("field", func(i int) ir.Expr {
		if fields[i] == nil {
			return ir.Null(widened[0].Type())
		}
		return widened[slices.Index(held, fields[i])]
	})
	v := ir.Stacked(column, ir.Grain{Label: name, Holder: u.Name}, u.Key, layers)
	v.Name, v.Label, v.Axis, v.Rows = name, name, funcs.SharedAxis(held), func() ir.Node { return u.node }
	v.Flaws = u.flaws(func(i int) ir.Flaws { return cmp.Or(fields[i], new(ir.Value)).Flaws })
	if lacking != nil {
		v.Nullable = true
		u.noteAbsence(name, lacking)
	}
	if lacking != nil || slices.ContainsFunc(held, func(v *ir.Value) bool { return v.Why != nil }) {
		v.Why = u.column("why", func(i int) ir.Expr {
			if fields[i] == nil {
				return ir.Word(result.NotInSource)
			}
			return cmp.Or[ir.Expr](fields[i].Why, ir.Null(ir.Text))
		})
	}
	for _, field := range held {
		u.holding[field] = v
	}
	return v, nil
}

func (u *stack) noteAbsence(field string, from []string) {
	q := u.query
	i := slices.IndexFunc(q.Absent, func(have Absence) bool { return slices.Equal(have.From, from) })
	if i < 0 {
		i, q.Absent = len(q.Absent), append(q.Absent, Absence{From: from})
	}
	q.Absent[i].Fields = append(q.Absent[i].Fields, field)
}

// widen converts some values to a type that holds them all without loss. If only text does, it records that.
// Whether a float holds an exact number goes by the rows, as a sum's type has room that its values seldom use.
func (b *binder) widen(values []*ir.Value, what string, rowsOf func(*ir.Value) ir.Node) ([]ir.Expr, error) {
	var long []*ir.Value
	for i, v := range values {
		rounded := funcs.RoundedAmong(values, v)
		if rounded == nil {
			continue
		}
		rows, known := b.measured(index("digits in "+what+" of "+v.Name, i), false, func() ir.Select { return ir.Summary(rowsOf(v), ir.CountOf(rounded)) })
		if !known {
			return nil, b.pending()
		}
		if wholeOf(rows[0][0]) > 0 {
			long = append(long, v)
		}
	}
	exprs, asText := funcs.Widen(funcs.Env{Clock: b.clock}, values, long)
	if asText != nil {
		b.written(values...)
		b.query.Widened = append(b.query.Widened, asText)
	}
	return exprs, nil
}

// number gives the rows their order: that of the members, then each one's own.
func (u *stack) number() {
	member := u.column("member", func(i int) ir.Expr { return ir.Convert(ir.Int(i), ir.Integer) })
	row := u.column("row", func(i int) ir.Expr { return u.members[i].RowID })
	rows := ir.Builder{Node: u.node}
	u.RowID, _ = rows.Column("row", &ir.Window{Reduce: *ir.Aggregated(ir.RowNumber, ir.Integer, nil), By: ir.Ascending(member, row)}).(*ir.Column)
	u.Node, u.Present = rows.Node, member
}

func (u *stack) label(name string) error {
	if name == "" {
		return nil
	}
	if err := checkName(name, "label", slices.Concat(ir.Names(u.Fields), u.Withheld)); err != nil {
		return err
	}
	v := ir.Stacked(u.column("label", func(i int) ir.Expr { return literal.Text(u.members[i].Name) }), ir.Grain{Label: name}, u.Key, nil)
	v.Name, v.Label, v.Rows = name, name, func() ir.Node { return u.node }
	u.Fields = append(u.Fields, v)
	return nil
}

// sharedWays lists the relationships that every member has, on the same fields and to the same rows.
func (u *stack) sharedWays() []*relationship {
	var shared []*relationship
	for _, first := range u.members[0].relationships() {
		way := u.asOwn(first)
		same := func(r *relationship) bool {
			other := u.asOwn(r)
			theirs := func(a, b [2]*catalog.Field) bool { return a[1].Index == b[1].Index }
			return other != nil && r.Name == way.Name && r.toMany() == way.toMany() && r.to.entity.Stamp.ID == way.to.entity.Stamp.ID &&
				slices.Equal(other.own, way.own) && slices.EqualFunc(r.stored.Keys, way.stored.Keys, theirs)
		}
		if way != nil && !slices.ContainsFunc(u.members, func(m *Relation) bool { return !slices.ContainsFunc(m.relationships(), same) }) {
			shared = append(shared, way)
		}
	}
	return shared
}

// asOwn returns a member's relationship as the union's, or nil if the union lacks its keys.
func (u *stack) asOwn(r *relationship) *relationship {
	way := &relationship{Name: r.Name, to: r.to, stored: r.stored}
	for _, key := range r.own {
		way.own = append(way.own, u.holding[key])
	}
	if r.Err != nil || slices.Contains(way.own, nil) {
		return nil
	}
	return way
}
