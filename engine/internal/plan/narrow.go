package plan

import "slices"

// narrow makes each rollup, and each aggregate with per, group only the rows that
// some row passing keep will look up. Grouping a whole table to use a few of its
// groups is what would otherwise make them slow.
//
// The parts of keep that need no aggregate choose those groups. For a row that
// fails them the aggregates come out wrong, but keep drops that row.
func narrow(node Node, keep Expr) Node {
	late := aggregated(node)
	early := allOf(slices.DeleteFunc(conjuncts(keep), func(e Expr) bool { return uses(e, late) })...)
	if len(late) == 0 || early == always {
		return node
	}
	var rewrite func(Node) Node
	rewrite = func(n Node) Node {
		switch n := n.(type) {
		case *Project:
			return &Project{Input: rewrite(n.Input), Adds: n.Adds}
		case *Join:
			join := *n
			join.Left = rewrite(n.Left)
			if a, ok := n.Right.(*Aggregate); ok && len(n.Lookup) > 0 && !uses(test(And, n.Lookup...), late) {
				join.Right = a.within(filtered(node, early), n)
			}
			return &join
		default:
			return n
		}
	}
	return rewrite(node)
}

// within returns the aggregate with only the groups that some rows look up.
func (n *Aggregate) within(rows Node, lookup *Join) *Aggregate {
	// The rows may be the aggregate's own, so their values need columns of their own.
	wanted, tests := &Aggregate{Input: rows}, conjuncts(lookup.On)
	for i, key := range wanted.group("wanted", lookup.Lookup...) {
		pairing, _ := tests[i].(*Call) // Equal or Same
		tests[i] = test(pairing.Fn, n.Groups[i].Expr, key)
	}
	return &Aggregate{Input: &Join{Left: n.Input, Right: wanted, On: allOf(tests...), Semi: true}, Groups: n.Groups, Measures: n.Measures}
}

func conjuncts(e Expr) (all []Expr) {
	if c, ok := e.(*Call); ok && c.Fn == And {
		for _, term := range c.Args {
			all = append(all, conjuncts(term)...)
		}
		return all
	}
	return []Expr{e}
}

// aggregated returns the columns of a scope's rows that come from aggregates, directly or not.
func aggregated(node Node) map[*Column]bool {
	switch n := node.(type) {
	case *Project:
		late := aggregated(n.Input)
		for _, add := range n.Adds {
			if uses(add.Expr, late) {
				late[add.Column] = true
			}
		}
		return late
	case *Join:
		late := aggregated(n.Left)
		if a, ok := n.Right.(*Aggregate); ok {
			for _, m := range a.Measures {
				late[m.Column] = true
			}
		}
		return late
	default:
		return map[*Column]bool{}
	}
}

// uses reports whether a row's expression uses any of some columns.
func uses(e Expr, columns map[*Column]bool) bool {
	if c, ok := e.(*Call); ok {
		return slices.ContainsFunc(c.Args, func(arg Expr) bool { return uses(arg, columns) })
	}
	return columns[asColumn(e)]
}
