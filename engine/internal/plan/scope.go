package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// operand is a named value that a request can use, with what is known about it.
type operand struct {
	// name is spelled as the catalog, or the request's own as, spells it.
	name string
	expr Expr
	// nullable is false only where no row can be null.
	nullable bool
	// digits bounds an exact number's digits before the point.
	digits int
	// field and entity are set if the value is a stored field's, unchanged.
	field  *catalog.Field
	entity *catalog.Entity
	// over returns all the rows in scope that have this value.
	over func() Node
	// weight counts the values that it is made of, each as often as it is used.
	weight int
	// links are the paths that it depends on.
	links []*link

	// why, if not nil, gives the reason for a null, and skipped counts the nulls that an aggregate passed over.
	why, skipped Expr
	// uniform means that every row has the same value.
	uniform bool
	// unsteady marks a value that depends on the order in which floats were added.
	unsteady bool
	// op made the value. If it is a grain, bucketed is what it was applied to.
	op       query.Op
	bucketed *operand
	// literal is set for a constant, whose type can yield to its context.
	literal query.Literal
}

func (o *operand) kind() catalog.Kind { return o.expr.Type().Kind }

// derived returns a value that is worked out from some others.
func derived(expr Expr, from ...*operand) *operand {
	o := &operand{expr: expr, digits: expr.Type().WholeDigits()}
	for _, input := range from {
		o.nullable, o.unsteady, o.weight = o.nullable || input.nullable, o.unsteady || input.unsteady, o.weight+input.weight+1
		for _, l := range input.links {
			if !slices.Contains(o.links, l) {
				o.links = append(o.links, l)
			}
		}
	}
	return o
}

// names is where a request's field names are looked up.
type names interface {
	resolve(name, path string) (*operand, error)
}

// frame is some rows and the values that a request has defined on them. Its node
// grows as names are used and defined; nodes themselves never change.
type frame struct {
	node    Node
	defined []*operand
}

// column adds a column, so that its expression is written only once.
func (f *frame) column(label string, e Expr) Expr {
	if _, already := e.(*Column); already || e == nil {
		return e
	}
	c := &Column{Label: label, Of: e.Type()}
	f.node = &Project{Input: f.node, Adds: []Definition{{c, e}}}
	return c
}

// define gives a value its name.
func (f *frame) define(o *operand, as string) {
	o.name, o.literal, o.over = as, query.Literal{}, func() Node { return f.node }
	o.expr = f.column("value", o.expr)
	if !o.nullable {
		o.why = nil
	}
	o.why, o.skipped = f.column("why", o.why), f.column("skipped", o.skipped)
	f.defined = append(f.defined, o)
}

func (f *frame) definedNames() []string {
	list := make([]string, len(f.defined))
	for i, o := range f.defined {
		list[i] = o.name
	}
	return list
}

const maxNameBytes = 200

// checkAs refuses a name that is missing, reserved or taken.
func checkAs(as, path string, taken []string) error {
	switch {
	case as == "" || len(as) > maxNameBytes:
		return catalog.Errorf(catalog.InvalidRequest, "as is required; give the value a name of up to %d characters.", maxNameBytes).At(path + ".as")
	case as[0] == '_':
		return catalog.Errorf(catalog.InvalidRequest, "Names that start with _ are Candor's own; choose another.").At(path + ".as")
	}
	return checkFree(as, path, taken)
}

func checkFree(name, path string, taken []string) error {
	if slices.Contains(taken, name) {
		return catalog.Errorf(catalog.InvalidRequest, "%s already names something else; give it another name with as.", catalog.Quote(name)).At(path + ".as")
	}
	return nil
}

// scope is one entity's rows, and the names that can be used on them.
type scope struct {
	*binder
	frame
	root *table
	// prefix is the relationship by which a rollup reached the entity, and a dot.
	prefix string
	links  []*link
	// resolved makes one name always the same operand.
	resolved map[string]*operand
}

func (b *binder) open(e *catalog.Entity) (*scope, error) {
	root, err := b.scan(e)
	if err != nil {
		return nil, err
	}
	return b.scopeOf(root, ""), nil
}

func (b *binder) scopeOf(root *table, prefix string) *scope {
	return &scope{binder: b, frame: frame{node: root.node}, root: root, prefix: prefix, resolved: map[string]*operand{}}
}

func (s *scope) resolve(name, path string) (*operand, error) {
	exact := slices.IndexFunc(s.defined, func(o *operand) bool { return o.name == name })
	if exact >= 0 {
		return s.defined[exact], nil
	}
	if i := catalog.Match(s.taken(), func(n string) string { return n }, name); i >= 0 && i < len(s.defined) {
		return s.defined[i], nil
	}
	o, err := s.follow(nil, name)
	if err != nil {
		failure := *catalog.AsError(err)
		if failure.Code == catalog.UnknownField && failure.Allowed == nil {
			failure.Allowed = catalog.Nearest(name, append(s.definedNames(), s.choices(nil)...))
		}
		return nil, failure.At(path)
	}
	if s.resolved[o.name] == nil || s.resolved[o.name].expr != o.expr {
		s.resolved[o.name] = o
	}
	return s.resolved[o.name], nil
}

// taken lists the names that a new one must not repeat, the request's own first.
func (s *scope) taken() []string {
	return slices.Concat(s.definedNames(), s.root.entity.FieldNames(), s.root.entity.Redacted)
}

// everything lists what a request with no fields gets.
func (s *scope) everything() []*operand {
	var all []*operand
	for _, f := range s.root.entity.Fields {
		all = append(all, s.root.operand(f))
	}
	return append(all, s.defined...)
}

func resolveAll(in names, list []string, path string) ([]*operand, error) {
	if err := checkLength(len(list), path); err != nil {
		return nil, err
	}
	var operands []*operand
	for i, name := range list {
		o, err := required(in, name, index(path, i))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(operands, o) {
			operands = append(operands, o)
		}
	}
	return operands, nil
}

func namesOf(operands []*operand) (list []string) {
	for _, o := range operands {
		list = append(list, o.name)
	}
	return list
}

func exprsOf(operands []*operand) (list []Expr) {
	for _, o := range operands {
		list = append(list, o.expr)
	}
	return list
}
