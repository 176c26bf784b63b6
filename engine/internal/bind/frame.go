package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/message"
)

// Frame is some rows, and the values that a request has defined on them. Its node
// grows as names are used and defined.
type Frame struct {
	ir.Builder
	// Name says what the rows are, for a notice.
	Name string
	// Key identifies each row, and Order is the total order that settles every tie.
	Key   *ir.Key
	Order []ir.SortKey
	// OfGroups means that the rows are groups.
	OfGroups bool
	// Hazards are those that can strike the rows.
	Hazards []*ir.Hazard

	// prefix is the relationship by which a rollup reached the rows, and a dot.
	prefix  string
	defined []*ir.Value
	// lookups counts the aggregates that have been joined to the rows.
	lookups int
}

// label names a value of the rows.
func (f *Frame) label(v *ir.Value, name string) {
	v.Name, v.Label = name, f.prefix+name
	if v.Rows == nil {
		v.Rows = func() ir.Node { return f.Node }
	}
}

// define gives a value of the frame's own a name that can be used.
func (f *Frame) define(v *ir.Value, as string) {
	v.Rows, v.Constant = nil, false
	f.label(v, as)
	v.Expr = f.Column("value", v.Expr)
	if !v.Nullable {
		v.Why = nil
	}
	v.Why, v.Skipped = f.Column("why", v.Why), f.Column("skipped", v.Skipped)
	f.defined = append(f.defined, v)
}

// largeExpr is the size past which an expression gets a column before it is used.
// A function may repeat its arguments, so without this SQL would grow exponentially.
const largeExpr = 60

// compact returns an expression that is small enough to repeat.
func (f *Frame) compact(label string, e ir.Expr) ir.Expr {
	if e != nil && ir.LargerThan(e, largeExpr) {
		return f.Column(label, e)
	}
	return e
}

const maxNameBytes = 200

// checkAs refuses a name that is missing, reserved or taken.
func checkAs(as, path string, taken []string) error {
	switch {
	case as == "" || len(as) > maxNameBytes:
		return catalog.Errorf(catalog.InvalidRequest, "as is required").Fix("give the value a name of up to %d characters", maxNameBytes).At(path + ".as")
	case as[0] == '_':
		return catalog.Errorf(catalog.InvalidRequest, "Names that start with _ are Candor's own").Fix("choose another").At(path + ".as")
	}
	return checkFree(as, path, taken)
}

func checkFree(name, path string, taken []string) error {
	if slices.Contains(taken, name) {
		return catalog.Errorf(catalog.InvalidRequest, "%s already names something else", catalog.Quote(name)).Fix("%s", message.Rename).At(path + ".as")
	}
	return nil
}

func nameOf(v *ir.Value) string { return v.Name }
