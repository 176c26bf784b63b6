package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

func (e env) call(n *formula.Call) (*ir.Value, error) {
	f, err := function(n)
	switch {
	case err != nil:
		return nil, err
	case f.Scalar():
		return e.scalar(f, n)
	case e.frame.ofPairs:
		return nil, e.checkInPair(n, nil)
	case e.inside != nil:
		return nil, n.Blame(catalog.Errorf(catalog.InvalidRequest, "%s can't stand inside %s", n.Name, e.inside.Name).
			Fix("to work on rows, give it a name in %s; to work on groups, name the inner one as a measure and put the outer one in %s", message.Compute, message.Derive))
	case f.Group == funcs.Aggregates:
		return e.aggregateOver(f, n)
	}
	return e.window(f, n)
}

// function finds a call's function, and checks the number of its arguments and which clauses it has.
func function(n *formula.Call) (*funcs.Func, error) {
	f := funcs.Named(n.Name)
	var err *catalog.Error
	switch {
	case f == nil:
		return nil, n.Blame(funcs.Unknown(n.Name))
	case foreignArguments(f, n) != nil:
		return nil, foreignArguments(f, n)
	case !f.Accepts(len(n.Args)):
		err = catalog.Errorf(catalog.InvalidRequest, "%s does not take %d arguments", f.Name, len(n.Args))
	case f.Scalar() && (n.Where != nil || n.Per != nil || n.By != nil):
		err = catalog.Errorf(catalog.InvalidRequest, "%s works on one row, so it takes no where, per or by", f.Name)
	case f.By == funcs.Unordered && n.By != nil:
		err = catalog.Errorf(catalog.InvalidRequest, "%s does not depend on order, so it takes no by", f.Name)
	default:
		return f, nil
	}
	return nil, n.Blame(err.Fix("write %s, as in %s", f.Signature(), f.Example))
}

// longChain is the most terms of a sum or product that are one call. DuckDB bounds the depth of an expression.
const longChain = 16

func (e env) scalar(f *funcs.Func, n *formula.Call) (*ir.Value, error) {
	if cut := len(n.Args) - longChain; cut > 1 && (f.Name == formula.Add || f.Name == formula.Multiply) {
		start := &formula.Call{Place: n.Place, Name: n.Name, Args: n.Args[:cut]}
		n = &formula.Call{Place: n.Place, Name: n.Name, Op: n.Op, Args: append([]formula.Node{start}, n.Args[cut:]...)}
	}
	c, err := e.prepare(f, n)
	if err != nil {
		return nil, err
	}
	if f.Operator != "" {
		for _, v := range c.Values {
			if !permits(v, f.Operator) {
				return nil, n.Blame(notOffered(v, f.Operator, query.OperatorNames(v.Operators(), v.Kind())))
			}
		}
	}
	v, hazard, refusal := c.Apply(e.reached)
	if refusal != nil {
		return nil, blameArgument(n, refusal)
	}
	if hazard != nil {
		e.frame.Hazards = append(e.frame.Hazards, hazard)
	}
	if f.Name == "fold" {
		v.Flaws = v.Flaws.Except(catalog.SpellingVariants)
	}
	if c.Buckets != nil {
		e.dated(c.Buckets)
		e.bucketed(c.Grain)
	}
	e.zoned = e.zoned || c.Zoned
	return v, nil
}

// prepare binds a call's arguments, and checks them. A value that follows a condition is reached only if that holds.
func (e env) prepare(f *funcs.Func, n *formula.Call) (*funcs.Call, error) {
	args := make([]*ir.Value, len(n.Args))
	undecided := e.reached
	for i, arg := range n.Args {
		var err error
		isCondition := f.ParamAt(i, len(args)).Takes == funcs.Condition
		if args[i], err = e.argument(arg, isCondition); err != nil {
			return nil, err
		}
		e.reached = undecided
		if isCondition {
			e.reached = ir.AllOf(undecided, args[i].Expr)
			undecided = e.frame.compact("undecided", ir.AllOf(undecided, ir.Unless(args[i].Expr)))
		}
	}
	known := funcs.Env{Clock: e.clock, SnapshotAt: e.query.From.SnapshotAt, Now: e.now, InFormula: n.Position > 0}
	c, refusal := f.Prepare(known, cmp.Or(string(n.Op), f.Name), args)
	if refusal != nil {
		return nil, blameArgument(n, refusal)
	}
	e.query.Compared = append(e.query.Compared, c.Compared()...)
	return c, nil
}

func (e env) argument(node formula.Node, isCondition bool) (*ir.Value, error) {
	if !isCondition {
		return e.operand(node)
	}
	v, err := e.truth(node)
	if err == nil {
		v.Expr = e.frame.compact("test", v.Expr)
	}
	return v, err
}

func blameArgument(n *formula.Call, refusal *funcs.Refusal) error {
	if refusal.Argument < len(n.Args) {
		return n.Args[refusal.Argument].At().Blame(refusal.Cause)
	}
	return n.Blame(refusal.Cause)
}

// dated records that a value is filtered or bucketed, so that the answer states its coverage.
func (b *binder) dated(v *ir.Value) {
	b.zoned = b.zoned || v.Kind() == catalog.TimestampTZ
	if v.Time != nil && !slices.ContainsFunc(b.query.Dated, func(have *ir.Value) bool { return have.Expr == v.Expr }) {
		b.query.Dated = append(b.query.Dated, v)
	}
}
