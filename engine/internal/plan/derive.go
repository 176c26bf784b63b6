package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (g *grouping) derive(requests []query.Derive) error {
	if err := checkLength(len(requests), "derive"); err != nil {
		return err
	}
	for i, req := range requests {
		path := index("derive", i)
		err := oneOf(req.Op, path+".op", slices.Concat(query.GroupOps(), query.RowOps(), query.Grains())...)
		if err == nil {
			err = checkAs(req.As, path, g.definedNames())
		}
		if err != nil {
			return err
		}
		var o *operand
		switch {
		case slices.Contains(query.GroupOps(), req.Op):
			o, err = g.groupOp(&req, path)
		case len(req.Per) > 0:
			err = catalog.Errorf(catalog.InvalidRequest, "%s works on one group, so it takes no per; remove it.", req.Op).At(path + ".per")
		default:
			o, err = g.rows.rowOp(g, &req, path)
		}
		if err != nil {
			return err
		}
		g.define(o, req.As)
		g.applied.Derive = append(g.applied.Derive, req)
	}
	return nil
}

// groupOp binds an operation that looks at other groups.
func (g *grouping) groupOp(req *query.Derive, path string) (*operand, error) {
	o, err := g.rows.operation(g, req, path)
	if err != nil {
		return nil, err
	}
	per, err := resolveAll(g, req.Per, path+".per")
	if err != nil {
		return nil, err
	}
	free := slices.DeleteFunc(slices.Clone(g.keys), func(key *groupKey) bool { return slices.Contains(per, key.operand) })
	if len(free)+len(per) != len(g.keys) {
		return nil, catalog.Errorf(catalog.InvalidRequest, "per may list only group keys; use the allowed names.").At(path+".per").Suggest("", g.keyNames())
	}
	req.Per = namesOf(per)
	x, over := o.args[0], Window{Per: exprsOf(per)}
	switch {
	case x.name == "":
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s needs the name of a measure here, not a constant.", o.op).At(o.at(0))
	case o.op == "rank" || o.op == "rankAsc":
		over.Call, over.By = Call{Fn: Rank, Of: integer}, []SortKey{{Expr: x.expr, Descending: o.op == "rank"}}
		rank := derived(choose(test(NotNull, x.expr), &over), x)
		rank.why, rank.digits = Word(result.NullInput), rowDigits
		return rank, expect(x.kind().Ordered(), o.op, x, "a value that has an order", o.at(0))
	case o.op == "shareOfTotal" && x.op != "count" && x.op != "sum":
		return nil, catalog.Errorf(catalog.InvalidRequest, "shareOfTotal needs a count or a sum, and %s is neither, so its groups don't add up to a whole.", catalog.Quote(x.name)).At(o.at(0))
	case o.op == "shareOfTotal":
		share := quotient(x, g.sumOver(x, over))
		share.unsteady = x.unsteady
		return share, nil
	case len(free) != 1:
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s runs along one group key, and there are %d outside per; list all the others in per.", o.op, len(free)).At(path+".per").Suggest("", g.keyNames())
	case o.op != "previous":
		if err := o.numbers(0); err != nil {
			return nil, err
		}
	}
	return g.along(o, free[0], over)
}

func (g *grouping) sumOver(x *operand, over Window) *operand {
	of := x.expr.Type()
	over.Call = Call{Fn: Sum, Args: []Expr{x.expr}, Of: sumType(of)}
	sum := derived(g.column("sum", cast(&over, summedType(of, x.digits+rowDigits))), x)
	sum.unsteady = x.unsteady || of == float
	return sum
}

// along binds an operation on the groups that come earlier along a key.
func (g *grouping) along(o *operation, key *groupKey, over Window) (*operand, error) {
	x := o.args[0]
	over.By = []SortKey{{Expr: key.expr}}
	if o.op == "runningSum" {
		over.Frame = &Frame{To: Int(0)}
		sum := g.sumOver(x, over)
		sum.why = Word(result.AllNull)
		return sum, nil
	}
	n, err := o.whole(1, 1, 1, query.MaxFilledGroups)
	if err != nil {
		return nil, err
	}
	// Null is no step of a calendar, and neither follows nor precedes one.
	onAxis, unit := Expr(always), grains[key.op]
	if unit != (grain{}) {
		onAxis, over.By = test(NotNull, key.expr), []SortKey{{Expr: unit.ordinal(key.expr)}}
	}
	window := func(fn Fn, of catalog.Type, from, to int, args ...Expr) Expr {
		w := over
		w.Call, w.Frame = Call{Fn: fn, Args: args, Of: of}, &Frame{From: Int(from), To: Int(to), ByValue: unit != grain{}}
		return g.column("earlier", choose(onAxis, &w))
	}
	if o.op == "movingAvg" {
		avg := derived(choose(test(Equal, window(Count, integer, n-1, 0, x.expr), Int(n)), window(Avg, float, n-1, 0, x.expr)), x)
		avg.nullable, avg.why = true, Word(result.TooFewValues)
		return avg, nil
	}
	previous := derived(window(First, x.expr.Type(), n, n, x.expr), x)
	previous.nullable, previous.digits = true, x.digits
	value, exists := previous, test(Equal, window(CountRows, integer, n, n), Int(1))
	if o.op != "previous" {
		value = combine(Subtract, x, previous)
	}
	if value.why = Word(result.NullInput); o.op == "percentChange" {
		value = quotient(derived(call(Multiply, float, cast(value.expr, float), Int(100)), value), absolute(previous))
	}
	value.why = choose(exists, value.why, Word(result.NoPrevious))
	return value, nil
}
