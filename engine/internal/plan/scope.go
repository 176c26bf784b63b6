package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// operand is a named value that a request can use, with what is known about it.
type operand struct {
	// name is spelled as the catalog, or the request's own as, spells it.
	name string
	expr Expr
	// nullable is false only where no row can be null.
	nullable bool
	// field and entity are set if the value is a stored field's, unchanged.
	field  *catalog.Field
	entity *catalog.Entity
}

func (o *operand) kind() catalog.Kind { return o.expr.Type().Kind }

// names is where a request's field names are looked up.
type names interface {
	resolve(name, path string) (*operand, error)
}

// table is an entity's rows in the caller's scope.
type table struct {
	entity  *catalog.Entity
	node    Node
	rowID   *Column
	columns map[*catalog.Field]*Column
}

// scan is the only way to read an entity.
func (b *binder) scan(e *catalog.Entity) (*table, error) {
	if !slices.Contains(b.reads, e) {
		b.reads = append(b.reads, e)
	}
	t := &table{entity: e, rowID: &Column{Label: "row", Of: integer}, columns: map[*catalog.Field]*Column{}}
	scan := &Scan{SnapshotID: e.Stamp.ID, RowID: t.rowID, Stored: map[*Column]int{}}
	for _, f := range e.Fields {
		t.columns[f] = &Column{Label: f.Name, Of: f.Type}
		scan.Stored[t.columns[f]] = f.Index
	}
	t.node = scan
	return t, nil
}

func (t *table) operand(f *catalog.Field) *operand {
	return &operand{name: f.Name, expr: t.columns[f], nullable: f.Profile == nil || f.Profile.Nulls > 0, field: f, entity: t.entity}
}

// scope is one entity's rows, and the names that can be used on them. Its node
// grows as names are used; nodes themselves never change.
type scope struct {
	*binder
	root *table
	node Node
}

func (b *binder) open(e *catalog.Entity) (*scope, error) {
	root, err := b.scan(e)
	if err != nil {
		return nil, err
	}
	return &scope{binder: b, root: root, node: root.node}, nil
}

func (s *scope) resolve(name, path string) (*operand, error) {
	f, err := s.root.entity.Field(name)
	if err != nil {
		return nil, err.At(path).Suggest(name, s.root.entity.FieldNames())
	}
	return s.root.operand(f), nil
}

// everything lists what a request with no fields gets.
func (s *scope) everything() []*operand {
	var all []*operand
	for _, f := range s.root.entity.Fields {
		all = append(all, s.root.operand(f))
	}
	return all
}
