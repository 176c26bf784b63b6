package bind

import (
	"slices"
	"strings"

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
	// Level, if the rows include subtotals, counts the keys that each rolls up.
	Level *ir.Value
	// Hazards are those that can strike the rows.
	Hazards []*ir.Hazard
	// Flaws are what findings may do to whole rows.
	Flaws ir.Flaws

	// prefix is the relationship by which a rollup reached the rows, and a dot.
	prefix  string
	defined []*ir.Value
	// ofPairs means that the rows are those of a join's on, to which no column can be added.
	ofPairs bool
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
	v.Expr, v.Flaws = f.Column("value", v.Expr), v.Flaws.Through(f.compact)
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
	if e != nil && !f.ofPairs && ir.LargerThan(e, largeExpr) {
		return f.Column(label, e)
	}
	return e
}

const maxNameBytes = 200

// rowIDs lists values that together tell the rows apart.
func (f *Frame) rowIDs() []ir.Expr { return ir.SortedBy(f.Order) }

// checkAs refuses an entry's as if it is missing, reserved or taken.
func checkAs(as, path string, taken []string) error { return checkName(as, path+".as", taken) }

func checkName(name, path string, taken []string) error {
	switch {
	case name == "" || len(name) > maxNameBytes:
		return catalog.Errorf(catalog.InvalidRequest, "as is required").Fix("give the value a name of up to %d characters", maxNameBytes).At(path)
	case name[0] == '_':
		return catalog.Errorf(catalog.InvalidRequest, "Names that start with _ are Candor's own").Fix("choose another").At(path)
	case !slices.Contains(taken, name):
		return nil
	case strings.HasSuffix(path, ".as"):
		return nameTaken(name).Fix("%s", message.Rename).At(path)
	}
	return nameTaken(name).Fix("choose another name").At(path)
}

func checkFree(name, path string, taken []string) error {
	if slices.Contains(taken, name) {
		return nameTaken(name).Fix("%s", message.Rename).At(path + ".as")
	}
	return nil
}

func nameTaken(name string) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, "%s already names something else", catalog.Quote(name))
}

func nameOf(v *ir.Value) string { return v.Name }
