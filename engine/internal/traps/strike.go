package traps

import (
	"slices"

	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

// Taking is the use of an aggregate or a window on some rows.
type Taking struct {
	Func   *funcs.Func
	Inputs []*ir.Value
	// Where is true of the rows that count, and Flaws are theirs.
	Where ir.Expr
	Flaws ir.Flaws
	// Agreed are the keys on which all the rows of one result agree.
	Agreed []*ir.Key
}

// Strike is what a trap may do to the results of a statistic.
type Strike struct {
	*ir.Trap
	// Rows is an expression of aggregates. It counts the rows at fault in one result, and is null or 0 if that is sound.
	Rows ir.Expr
	// Shown, if not nil, is an aggregate too. The result is at fault only if it is that value.
	Shown ir.Expr
	// AcrossGroups means that the rows at fault can fall into different groups, and mislead all the same.
	AcrossGroups bool
}

// Strikes lists what the flaws of the rows and of the inputs may do. It is empty
// where the request alone shows that they do nothing, so such an answer pays nothing.
func (t Taking) Strikes() []Strike {
	flaws := t.Flaws
	for _, input := range t.Inputs {
		flaws = flaws.With(input.Flaws...)
	}
	var all []Strike
	for _, f := range flaws {
		if strike := kindOf(f.Code).strike; strike != nil {
			if s := strike(t, f); s != nil {
				s.Trap = f.Trap
				all = append(all, *s)
			}
		}
	}
	return all
}

// taken is true of the rows whose values the statistic takes in.
func (t Taking) taken() ir.Expr {
	nullable := slices.DeleteFunc(slices.Clone(t.Inputs), func(v *ir.Value) bool { return !v.Nullable })
	return ir.AllOf(t.Where, ir.Present(ir.Exprs(nullable)...))
}

// felt is taken, without the zeros that leave a sum as it is.
func (t Taking) felt() ir.Expr {
	if t.Func.Weighing != funcs.Summed || !t.Inputs[0].Kind().Numeric() {
		return t.taken()
	}
	return ir.AllOf(t.Where, ir.Test(ir.Not, ir.Test(ir.Equal, t.Inputs[0].Expr, ir.Int(0))))
}

// weighs reports whether one more row, with a value that is already there, can change the result.
func (t Taking) weighs() bool {
	return t.Func.Summing == ir.Totals || t.Func.Weighing != funcs.Unweighted
}

// keepsApart reports whether the rows of one result all have the same label or unit.
func (t Taking) keepsApart(f ir.Flaw) bool { return f.Key != nil && ir.Determine(t.Agreed, f.Key) }

// inputWith returns the input that has a flaw.
func (t Taking) inputWith(f ir.Flaw) *ir.Value {
	return t.Inputs[slices.IndexFunc(t.Inputs, func(v *ir.Value) bool {
		return slices.ContainsFunc(v.Flaws, func(have ir.Flaw) bool { return have.Trap == f.Trap })
	})]
}

// reduced applies an aggregate to the rows for which where is true. In a wide statement
// a null argument costs DuckDB far less than a FILTER clause does.
func reduced(fn ir.Fn, of ir.Expr, where ir.Expr) ir.Expr {
	gives := of.Type()
	if fn == ir.Count || fn == ir.CountDistinct {
		gives = ir.Integer
	}
	if where != ir.Always {
		of = ir.Apply(ir.When, of.Type(), where, of)
	}
	return ir.Aggregated(fn, gives, nil, of)
}

func count(where ir.Expr) ir.Expr { return reduced(ir.Count, ir.Int(1), where) }

// Kept returns the flaws that the result of an aggregate keeps. column gives an aggregate a column.
func (t Taking) Kept(column func(label string, e ir.Expr) ir.Expr) ir.Flaws {
	if len(t.Inputs) == 0 {
		return nil
	}
	return slices.Concat(keptSpellings(t), keptUnits(t, column), keptAdditive(t, column))
}
