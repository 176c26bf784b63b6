package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/internal/message"
)

// collective is the call of an aggregate or a window, with its arguments and clauses bound on some rows.
type collective struct {
	*funcs.Call
	node  *formula.Call
	label string
	frame *Frame
	where *Predicate
	per   []*ir.Value
	// asked counts those of per that the call itself lists.
	asked int
	by    []*ir.Value
	order []ir.SortKey
	// counts, if not nil, is the thing whose rows a measure from candor.yaml is about, where the frame has other rows.
	counts *ir.Grain
	// strikes are what findings may do to each result, where it was last weighed.
	strikes []traps.Strike
}

// collective binds the arguments and clauses of a call. role is what its where is for.
func (e env) collective(f *funcs.Func, n *formula.Call, role Role) (c *collective, err error) {
	c = &collective{node: n, label: e.frame.prefix + e.textOf(n), frame: e.frame}
	e.reached = ir.Always // it reads other rows than the one that reached it
	if c.where, err = e.predicate(n.Where); err != nil {
		return nil, err
	}
	e.borrow(c)
	if c.where != nil || role == RollupWhere {
		e.query.Filters = append(e.query.Filters, FilterUse{Role: role, Rows: e.frame, Test: c.where})
	}
	e.reached = e.frame.compact("counted", c.where.Expr())
	if role != OwnWhere {
		e.inside = n
	}
	if c.Call, err = e.prepare(f, n); err != nil {
		return nil, err
	}
	for _, node := range n.Per {
		v, err := e.operand(node)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ir.Exprs(c.per), v.Expr) {
			c.per = append(c.per, v)
		}
	}
	c.asked = len(c.per)
	if g, ok := e.level.(*grouping); ok {
		c.per = append(c.per, g.apart(ir.Exprs(c.per))...)
	}
	for _, by := range n.By {
		v, err := e.operand(by.Node)
		if err != nil {
			return nil, err
		}
		if err := e.sortable(v); err != nil {
			return nil, by.Node.At().Blame(err)
		}
		c.by, c.order = append(c.by, v), append(c.order, ir.SortKey{Expr: v.Expr, Descending: by.Descending})
	}
	return c, nil
}

// over returns what the call covers, as far as its own clauses say. keys identify what has one result.
func (c *collective) over(keys ...*ir.Key) funcs.Over {
	return funcs.Over{
		Where: c.where.Expr(), Per: ir.Exprs(c.per), By: c.order, Ties: c.frame.Order, OfGroups: c.frame.OfGroups,
		Clauses: slices.Concat(c.where.Values(), c.per, c.by), Grain: ir.Grain{Label: c.label, Keys: keys},
	}
}

// weigh records a statistic of some rows, which a key identifies. Those of one result agree on some values, and on some fixed keys.
func (b *binder) weigh(c *collective, row *ir.Key, agreed []*ir.Value, rows ir.Node, fixed ...*ir.Key) {
	fixed = slices.Concat(fixed, c.where.fixed())
	s := Statistic{
		Func: c.Func, Inputs: c.Inputs(), Of: c.frame.Name, Row: row,
		Agreed: append(ir.Identities(agreed), fixed...), Part: append(ir.Partition(agreed), fixed...),
		Rows: ir.Filtered(rows, c.where.Expr()), Level: c.frame.Level, Counts: c.counts,
	}
	c.strikes = nil
	for _, strike := range c.taking(s.Agreed).Strikes() {
		if strike.AcrossGroups && c.per == nil && agreed != nil {
			s.Strikes = append(s.Strikes, strike)
		} else {
			c.strikes = append(c.strikes, strike)
		}
	}
	b.query.Statistics = append(b.query.Statistics, s)
	b.split("per", s.Rows, c.per...)
	if c.Summing == ir.CountsDistinct {
		b.split(c.Name, s.Rows, s.Inputs...)
	}
}

// aggregate returns the value of a call that has been weighed, over some rows, as a frame's rows hold it.
func (c *collective) aggregate(over funcs.Over, in *Frame) (*ir.Value, error) {
	v, refusal := c.Aggregate(over)
	if refusal != nil {
		return nil, blameArgument(c.node, refusal)
	}
	v.Flaws = c.taking(nil).Kept(over.Column)
	in.strike(c, v, over.Column, in.OfGroups && in != c.frame)
	return v, nil
}

// maxLookups bounds the aggregates of one frame that read its rows again.
const maxLookups = 8

// aggregateOver gives each row an aggregate of all those that share its per values.
//
// Grouping the rows and joining the groups is quicker than a window, but reads
// the rows again. So one that builds on another aggregate is a window.
func (e env) aggregateOver(f *funcs.Func, n *formula.Call) (*ir.Value, error) {
	if _, own := e.level.(*scope); !own && e.given != nil {
		return nil, n.Blame(catalog.Errorf(catalog.InvalidRequest, "%s can't stand here", n.Name).Fix("put it in %s or %s", message.Compute, message.Derive))
	}
	c, err := e.collective(f, n, OwnWhere)
	if err != nil {
		return nil, err
	}
	e.weigh(c, e.frame.Key, c.per, e.frame.Node)
	over := c.over(ir.Partition(c.per)...)
	builds := slices.ContainsFunc(slices.Concat(c.Values, over.Clauses), func(v *ir.Value) bool { return v.Collective })
	if builds || e.frame.OfGroups || e.frame.lookups == maxLookups {
		over.Column = func(label string, aggregate ir.Expr) ir.Expr {
			return e.frame.Column(label, ir.Over(aggregate, over.Per...))
		}
		return c.aggregate(over, e.frame)
	}

	e.frame.lookups++
	groups := &ir.Aggregate{Input: ir.Filtered(e.frame.Node, over.Where)}
	var on []ir.Expr
	for i, key := range groups.Group("per", over.Per...) {
		same := ir.Equal
		if c.per[i].Nullable {
			same = ir.Same
		}
		on = append(on, ir.Test(same, over.Per[i], key))
	}
	kind := joinKind(c.where == nil || len(c.per) == 0)
	join := &ir.Join{Kind: kind, Left: e.frame.Node, Right: groups, On: ir.AllOf(on...)}
	if !fewGroups(c.per) {
		join.Lookup = over.Per
	}
	e.frame.Node = join
	over.Where, over.MayBeEmpty, over.Column = nil, c.where != nil, groups.Measure
	return c.aggregate(over, e.frame)
}

// fewGroups reports whether some keys are known to make so few groups that making them all is quicker than finding which are wanted.
func fewGroups(keys []*ir.Value) bool {
	const few = 10_000
	groups := int64(1)
	for _, key := range keys {
		if key.Profile == nil {
			return false
		}
		if groups *= key.Profile.Distinct + 1; groups > few {
			return false
		}
	}
	return true
}
