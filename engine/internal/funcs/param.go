package funcs

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Param is a parameter of a function.
type Param struct {
	Name  string
	Takes *Takes
	// Optional means that it, and those after it, may be left out.
	Optional bool
	// Default, if not "", is the number that stands for it then.
	Default string
}

// Takes says what an argument may be.
type Takes struct {
	// Needs words it for an error.
	Needs   string
	Accepts func(catalog.Kind) bool
	// Like is the type that a null, or text that is a constant, is read as.
	Like catalog.Type
	// Alike means that all such arguments of a call have a type in common, to which they are converted.
	Alike bool
	// Orders means that the function compares the values.
	Orders bool

	// Constant means that it must be written out.
	Constant bool
	// Words, if not nil, are the only constants allowed.
	Words []string
	// Least and Most bound a constant whole number, unless they are equal.
	Least, Most int
	// Samples are some arguments that make sense, if few do.
	Samples []string
}

func anyKind(catalog.Kind) bool { return true }

func kindOf(kinds ...catalog.Kind) func(catalog.Kind) bool {
	return func(k catalog.Kind) bool { return slices.Contains(kinds, k) }
}

func sortable(k catalog.Kind) bool { return k.Ordered() || k == catalog.Boolean }

// Condition is an argument that is a test, of which null is false.
var Condition = &Takes{Needs: "a condition", Accepts: kindOf(catalog.Boolean), Like: ir.Boolean}

var (
	anything = &Takes{Needs: "a value", Accepts: anyKind, Like: ir.Text}
	alike    = &Takes{Needs: "a value", Accepts: anyKind, Like: ir.Text, Alike: true}
	ordered  = &Takes{Needs: "a value that has an order", Accepts: sortable, Like: ir.Text, Orders: true}
	number   = &Takes{Needs: "a number", Accepts: catalog.Kind.Numeric, Like: ir.Integer}
	integer  = &Takes{Needs: "an integer", Accepts: kindOf(catalog.Integer), Like: ir.Integer}
	text     = &Takes{Needs: "a string", Accepts: kindOf(catalog.String), Like: ir.Text}
	dated    = &Takes{Needs: "a date or timestamp", Accepts: catalog.Kind.Dated, Like: ir.Date}
	timed    = &Takes{Needs: "a timestamp", Accepts: kindOf(catalog.Timestamp, catalog.TimestampTZ, catalog.Time), Like: ir.Timestamp}
)

// wholeFrom takes a constant whole number in a range.
func wholeFrom(least, most int, samples ...string) *Takes {
	return &Takes{Needs: "a whole number", Accepts: catalog.Kind.Numeric, Like: ir.Integer, Constant: true, Least: least, Most: most, Samples: samples}
}

// constantNumber takes a number that is written out.
func constantNumber(samples ...string) *Takes {
	return &Takes{Needs: "a number", Accepts: catalog.Kind.Numeric, Like: ir.Integer, Constant: true, Samples: samples}
}

// constantText takes text that is written out.
func constantText(samples ...string) *Takes {
	return &Takes{Needs: "a string", Accepts: kindOf(catalog.String), Like: ir.Text, Constant: true, Samples: samples}
}

// oneOf takes one of some words, in any case and in the plural too.
func oneOf(words ...string) *Takes {
	takes := constantText(words...)
	takes.Words = words
	return takes
}

func param(name string, takes *Takes) Param { return Param{Name: name, Takes: takes} }

func optional(name string, takes *Takes, otherwise string) Param {
	return Param{Name: name, Takes: takes, Optional: true, Default: otherwise}
}

// ParamAt returns the parameter for argument i of n.
func (f *Func) ParamAt(i, n int) Param {
	switch {
	case f.Repeats != RepeatsPairs:
		return f.Params[min(i, len(f.Params)-1)]
	case i%2 == 0 && i < n-1:
		return f.Params[0]
	}
	return f.Params[1]
}

// Accepts reports whether a call may have n arguments.
func (f *Func) Accepts(n int) bool {
	required := len(slices.DeleteFunc(slices.Clone(f.Params), func(p Param) bool { return p.Optional }))
	return n >= required && (n <= len(f.Params) || f.Repeats != Fixed)
}

// Signature returns the function with its parameters, as in round(x, digits = 0).
func (f *Func) Signature() string {
	var params []string
	for _, p := range f.Params {
		switch {
		case p.Default != "":
			params = append(params, p.Name+" = "+p.Default)
		case p.Optional:
			params = append(params, p.Name+"?")
		default:
			params = append(params, p.Name)
		}
	}
	switch f.Repeats {
	case RepeatsLast:
		params = append(params, "…")
	case RepeatsPairs:
		params = append(params, "…", "else?")
	case Fixed:
	}
	list := strings.Join(params, ", ")
	if f.By == MustOrder {
		list = strings.TrimSpace(list + " by …")
	}
	return f.Name + "(" + list + ")"
}
