package bind

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
)

// The structured forms are frozen. This file lowers them to formulas.

// parse reads a formula that stands in place of a structured form. structured says whether any of that is given too.
func parse(text, path string, structured bool) (formula.Node, error) {
	if structured {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A formula says all that the other keys here would").
			Fix("keep only as and formula, and write any where or per inside the call, as in sum(total where paid per region)").At(path)
	}
	return formula.Parse(text, path+".formula")
}

// nameFormula names a formula: as asked, else by its one name, else by its text.
func nameFormula(as, text string, tree formula.Node, path string, taken []string) (string, error) {
	if as != "" {
		return as, checkAs(as, path, taken)
	}
	as = strings.TrimSpace(text)
	if name, bare := tree.(*formula.Name); bare {
		as = name.Text
	}
	return as, checkFree(as, path, taken)
}

// arity is the fewest and most arguments of an op, and what they are.
type arity struct {
	fewest, most int
	usage        string
}

var arities = map[query.Op]arity{
	"add": {2, query.MaxItems, "two or more numbers"}, "multiply": {2, query.MaxItems, "two or more numbers"},
	"subtract": {2, 2, "[x, y]"}, "divide": {2, 2, "[x, y]"}, "round": {1, 2, "[x, digits]"}, "left": {2, 2, "[text, n]"},
	"coalesce": {2, query.MaxItems, "two or more values"}, "daysBetween": {2, 2, "[from, to]"}, "secondsBetween": {2, 2, "[from, to]"},
	"movingAvg": {2, 2, "[measure, n]"}, "previous": {1, 2, "[measure, n]"}, "change": {1, 2, "[measure, n]"}, "percentChange": {1, 2, "[measure, n]"},
}

// lowerOp returns an op of compute or derive, other than an aggregate, as a call.
func (e env) lowerOp(req query.Derive, path string) (*formula.Call, error) {
	takes := cmp.Or(arities[req.Op], arity{1, 1, "one value"})
	if len(req.Args) < takes.fewest || len(req.Args) > takes.most {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s takes %s in args, and %d were given.", req.Op, takes.usage, len(req.Args)).At(path + ".args")
	}
	var args []formula.Node
	for i, arg := range req.Args {
		at := index(path+".args", i)
		_, numeric := literal.Number(arg.Name)
		switch {
		case numeric && !e.level.knows(arg.Name): // some clients send every argument as a string
			args = append(args, &formula.Constant{Place: formula.Place{Path: at}, Form: formula.Number, Text: arg.Name})
		case arg.Name != "":
			args = append(args, nameAt(arg.Name, at))
		case arg.Value.IsNull():
			return nil, catalog.Errorf(catalog.InvalidValue, `An argument is a name, a number or {"value": constant}, and never null or empty.`).At(at)
		default:
			args = append(args, lowerLiteral(arg.Value, at))
		}
	}
	if _, named := args[0].(*formula.Name); !named && slices.Contains(query.GroupOps(), req.Op) {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s needs the name of a measure here, not a constant.", req.Op).At(path + ".args[0]")
	}
	call := opCall(req.Op, path, args...)
	return call, lowerPer(call, req.Per)
}

// opCall returns the call that an op stands for. A grain that gives a date or time is a startOf.
func opCall(op query.Op, path string, args ...formula.Node) *formula.Call {
	at := formula.Place{Path: path}
	if slices.Contains(query.Grains(), op) && !strings.Contains(string(op), "Of") {
		return &formula.Call{Place: at, Name: "startOf", Op: op, Args: append(args, &formula.Constant{Place: at, Form: formula.Text, Text: string(op)})}
	}
	return &formula.Call{Place: at, Name: string(op), Op: op, Args: args}
}

func lowerPer(call *formula.Call, per []string) error {
	for i, name := range per {
		call.Per = append(call.Per, nameAt(name, index(call.Path+".per", i)))
	}
	return checkLength(len(per), call.Path+".per")
}

// lowerMeasure returns a function and its field as a call.
func lowerMeasure(m query.Measure, path, fieldPath string) (call *formula.Call, err error) {
	if err := oneOf(m.Function, path+".function", query.Functions()...); err != nil {
		return nil, err
	}
	call = opCall(m.Function, path)
	if m.Field != "" || m.Function != "count" {
		call.Args = append(call.Args, nameAt(m.Field, fieldPath))
	}
	fraction, isNumber := literal.ParseNumber(m.Fraction.Text())
	idle := m.Fraction.Text() == "" || isNumber && fraction.Sign() == 0
	switch {
	case m.Function == "percentile" && !isNumber:
		return nil, catalog.AsError(funcs.BadFraction()).At(path + ".fraction")
	case m.Function == "percentile":
		call.Args = append(call.Args, lowerLiteral(m.Fraction, path+".fraction"))
	case idle, m.Function == "median" && (!isNumber || fraction.Cmp(big.NewRat(1, 2)) == 0):
	default:
		return nil, catalog.Errorf(catalog.InvalidRequest, "Only percentile takes a fraction").Fix("remove it or change the function").At(path + ".fraction")
	}
	call.Where, err = lowerAll(m.Where, path+".where")
	return call, err
}

// lowerAcross returns an aggregate of compute as a call.
func lowerAcross(req query.Compute, path string) (*formula.Call, error) {
	m, args := query.Measure{Function: req.Op, Fraction: req.Fraction, Where: req.Where}, req.Args
	if req.Op == "percentile" && len(args) == 2 && req.Fraction.Text() == "" {
		m.Fraction, args = args[1].Value, args[:1]
	}
	if len(args) > 1 || len(args) == 1 && args[0].Name == "" {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s takes the name of one field in args", req.Op).
			Fix("compute a value first if it needs working out").At(path + ".args")
	}
	if len(args) == 1 {
		m.Field = args[0].Name
	}
	call, err := lowerMeasure(m, path, path+".args[0]")
	if err != nil {
		return nil, err
	}
	return call, lowerPer(call, req.Per)
}

// understoodOp returns an op that has been bound, with the catalog's spellings.
func (b *binder) understoodOp(req query.Derive, path string) query.Derive {
	req.Args, req.Per = slices.Clone(req.Args), slices.Clone(req.Per)
	for i, arg := range req.Args {
		req.Args[i].Name = cmp.Or(b.spelled[index(path+".args", i)], arg.Name)
	}
	for i := range req.Per {
		req.Per[i] = b.spelled[index(path+".per", i)]
	}
	return req
}
