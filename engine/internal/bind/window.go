package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/message"
)

// window binds a function that looks at other rows, or other groups.
func (e env) window(f *funcs.Func, n *formula.Call) (*ir.Value, error) {
	c, err := e.collective(f, n, OwnWhere)
	if err != nil {
		return nil, err
	}
	g, ofGroups := e.level.(*grouping)
	var free []*ir.Value
	if ofGroups {
		free = g.keysOutside(c.per)
		if n.Op != "" && len(free)+c.asked != len(g.Keys) {
			return nil, catalog.Errorf(catalog.InvalidRequest, "per may list only group keys").At(n.Path+".per").Suggest("", ir.Names(g.Keys))
		}
	}
	switch needsOrder := f.By == funcs.MustOrder || f.By == funcs.Ranks && len(n.Args) == 0; {
	case !needsOrder || c.order != nil:
	case len(free) == 1:
		c.by, c.order = free, ir.Ascending(free[0].Expr)
	case ofGroups && g.onTrial:
		c.order = ir.Ascending(ir.Always)
	case ofGroups:
		return nil, noKeyToGoAlong(n, len(free), ir.Names(g.Keys))
	default:
		return nil, n.Blame(catalog.Errorf(catalog.InvalidRequest, "%s needs an order for the rows", f.Name).Fix("add by, as in %s", f.Example))
	}
	e.weigh(c, e.frame.Key, c.per, e.frame.Node)
	over := c.over(e.frame.Key)
	over.Column = e.frame.Column
	if len(free) == 1 && len(c.by) == 1 && c.by[0].Expr == free[0].Expr {
		over.Step = funcs.CalendarStep(free[0])
		if g.IsRest(free[0]) == ir.Never { // else the rest ties with the key's own null
			over.Ties = nil
		}
	}
	over.FilteredOut = e.filteredOut(c)
	v, refusal := c.Window(over)
	if refusal != nil {
		return nil, blameArgument(n, refusal)
	}
	e.frame.strike(c, v, func(label string, aggregate ir.Expr) ir.Expr {
		return e.frame.Column(label, ir.Over(aggregate, over.Per...))
	}, false)
	e.trend(c, v)
	return v, nil
}

func (g *grouping) keysOutside(per []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(g.Keys), func(key *ir.Value) bool { return slices.Contains(ir.Exprs(per), key.Expr) })
}

func noKeyToGoAlong(n *formula.Call, free int, keys []string) error {
	err := catalog.Errorf(catalog.InvalidRequest, "%s runs along one group key, and there are %d outside %s", n.Name, free, message.Per)
	if n.Op != "" {
		return err.Fix("list all the others in %s", message.Per).At(n.Path+".per").Suggest("", keys)
	}
	return n.Blame(err.Fix("list all the others after per, or give the order after by").Suggest("", keys))
}
