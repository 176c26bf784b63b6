package funcs

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// Over is the rows that an aggregate or a window covers.
type Over struct {
	// Where is true of the rows that count. It is nil if all do.
	Where ir.Expr
	// Per partitions a window's rows, By orders them, and Ties settles what By leaves.
	Per      []ir.Expr
	By, Ties []ir.SortKey
	// Step, if not nil, numbers the calendar buckets that a window goes along.
	Step ir.Expr
	// FilteredOut, if not nil, is true of the rows for which a filter has removed what lies some steps back.
	FilteredOut func(steps int) ir.Expr
	// OfGroups means that the rows are groups.
	OfGroups bool
	// MayBeEmpty means that an aggregate's row may be missing after a join, or stand for no rows.
	MayBeEmpty bool
	// Column gives an expression of aggregates or windows a column.
	Column func(label string, e ir.Expr) ir.Expr

	// Clauses are the values that Where, Per and By read.
	Clauses []*ir.Value
	// Grain is what has one result.
	Grain ir.Grain
}

// Count returns the number of the rows for which where, if not nil, is true.
func (o Over) Count(where ir.Expr) ir.Expr { return o.count(ir.CountOf(where)) }

// Total returns the sum of some counts.
func (o Over) Total(counts ir.Expr) ir.Expr {
	return o.count(ir.SumOfCounts(counts, nil))
}

func (o Over) count(e ir.Expr) ir.Expr {
	n := o.Column("n", ir.Bounded(e, ir.RowDigits))
	if o.MayBeEmpty {
		return ir.Bounded(ir.Apply(ir.Coalesce, ir.Integer, n, ir.Int(0)), ir.RowDigits)
	}
	return n
}

// Inputs lists the arguments that are taken from each row.
func (c *Call) Inputs() []*ir.Value {
	var inputs []*ir.Value
	for i, v := range c.Values {
		if !c.takes(i).Constant {
			inputs = append(inputs, v)
		}
	}
	return inputs
}

// NullInputs is true of the rows that an aggregate passes over. It is [ir.Never] if there are none.
func (c *Call) NullInputs() ir.Expr {
	var tests []ir.Expr
	for _, v := range c.Inputs() {
		if v.Nullable {
			tests = append(tests, ir.Test(ir.IsNull, v.Expr))
		}
	}
	return ir.AnyOf(tests...)
}

// Aggregate returns the value of an aggregate function.
func (c *Call) Aggregate(over Over) (*ir.Value, *Refusal) {
	c.over, c.counted = over, ir.AllOf(over.Where)
	inputs, hasNulls := c.Inputs(), c.NullInputs() != ir.Never
	if len(inputs) > 1 && hasNulls {
		c.counted = ir.AllOf(over.Where, ir.Present(ir.Exprs(inputs)...))
	}
	e := c.build()
	if c.refusal != nil {
		return nil, c.refusal
	}
	addsFloats := ir.AddsFloats(e)
	rows := over.Count(over.Where)
	values := rows
	if hasNulls {
		values = over.count(ir.Aggregated(ir.Count, ir.Integer, c.counted, inputs[0].Expr))
	}
	switch r, _ := e.(*ir.Reduce); {
	case r != nil && (r.Fn == ir.Count || r.Fn == ir.CountRows):
		e = values
	case c.Nulls == NeverNull:
		e = over.count(e)
	default:
		e = over.Column(c.Name, e)
	}

	v := ir.Summarized(e, ir.AggregateUse{Summing: c.Summing, Inputs: inputs, Clauses: over.Clauses, Grain: over.Grain, AddsFloats: addsFloats})
	v.Unit = c.Unit()
	if hasNulls {
		v.Skipped = ir.Apply(ir.Subtract, ir.Integer, rows, values)
	}
	v.Nullable = c.Nulls != NeverNull && (over.MayBeEmpty || hasNulls || c.counted != ir.Always || c.fails())
	if v.Nullable {
		v.Why = c.whyNoAggregate(rows, values)
	}
	return v, nil
}

func (c *Call) whyNoAggregate(rows, values ir.Expr) ir.Expr {
	cases := []ir.Expr{ir.Test(ir.Equal, rows, ir.Int(0)), ir.Word(result.NoRows), ir.Test(ir.Equal, values, ir.Int(0)), ir.Word(result.AllNull)}
	if c.Fails == result.OutOfDomain {
		cases = append(cases, ir.Test(ir.Equal, values, ir.Int(1)), ir.Word(result.TooFewValues))
	}
	return ir.Choose(append(cases, ir.Word(cmp.Or(c.Fails, result.TooFewValues)))...)
}

// reduce applies one of DuckDB's aggregates to the rows that count.
func (c *Call) reduce(fn ir.Fn, of catalog.Type, args ...ir.Expr) *ir.Reduce {
	return ir.Aggregated(fn, of, c.counted, args...)
}

// inOrder applies an aggregate to the values that are not null, in the order of the by clause.
func (c *Call) inOrder(fn ir.Fn, of catalog.Type, args ...ir.Expr) *ir.Reduce {
	r := ir.Aggregated(fn, of, ir.AllOf(c.counted, ir.Present(c.Args[0])), args...)
	r.InOrder = slices.Concat(c.over.By, c.over.Ties)
	return r
}
