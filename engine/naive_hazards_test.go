package engine

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/result"
)

// hazard is a conversion that can fail, or a condition inside a value that a null can decide.
type hazard struct {
	about
	in *frame
	// owner is the definition that it stands in.
	owner   formula.Node
	strikes func(*record) bool
	reach
}

// about is what one notice speaks of.
type about struct {
	code   catalog.NoticeCode
	field  string
	target catalog.Kind
}

// reach is the conditions under which a part of a formula is needed.
type reach struct {
	// branches are those of an if or a where, and terms the earlier ones of an and or an or.
	branches, terms []formula.Node
}

func (r reach) within(branch formula.Node) reach {
	return reach{branches: append(slices.Clip(r.branches), branch), terms: r.terms}
}

// hazardsIn lists the hazards of a value, and of its parts.
func (n *naive) hazardsIn(in *frame, node formula.Node, r reach) (found []hazard) {
	call, isCall := node.(*formula.Call)
	switch {
	case in.isPart(node):
		def := in.defined[nameOf(node)]
		return n.hazardsIn(def.in, def.node, r)
	case isLeaf(node):
		return nil
	case !isCall:
		return n.hazardsInCondition(in, node, node, r)
	case !entryOf(call).Scalar():
		found, r = n.hazardsInTest(in, call.Where, reach{}), reach{}.within(call.Where)
	case entryOf(call).Fails == result.NotConvertible:
		field := column{in, nameOf(call.Args[0])}.String()
		if c, constant := call.Args[0].(*formula.Constant); constant {
			field += c.Text
		}
		found = []hazard{{about{result.NotConverted, field, in.kindOf(call)}, in, call, func(row *record) bool {
			return n.valueOf(in, row, call.Args[0]) != nil && n.valueOf(in, row, call) == nil
		}, r}}
	}
	next := r
	for i, operand := range slices.Concat(call.Args, call.Per, mapped(call.By, func(by formula.Order) formula.Node { return by.Node })) {
		if i < len(call.Args) && takesAt(call, i) == funcs.Condition {
			found = append(found, n.hazardsInCondition(in, call, operand, r)...)
			next, r = r.within(operand), r.within(complement(operand))
		} else {
			found, next = append(found, n.hazardsIn(in, operand, next)...), r
		}
	}
	return found
}

func (n *naive) hazardsInCondition(in *frame, owner, test formula.Node, r reach) []hazard {
	found := n.hazardsInTest(in, test, r)
	for _, field := range orderedColumns(in, test) {
		found = append(found, hazard{about{code: result.NullsNotCompared, field: field.String()}, in, owner, func(row *record) bool {
			return n.decidedByNull(field, test, row)
		}, r})
	}
	return found
}

func (n *naive) hazardsInTest(in *frame, test formula.Node, r reach) (found []hazard) {
	logic, ok := test.(*formula.Logic)
	if !ok {
		for _, operand := range nodesOf[*formula.Name](test) {
			found = append(found, n.hazardsIn(in, operand, r)...)
		}
		return found
	}
	for _, term := range logic.Terms {
		found = append(found, n.hazardsInTest(in, term, r)...)
		if logic.Any {
			term = complement(term)
		}
		r.terms = append(slices.Clip(r.terms), term)
	}
	return found
}

// hazards expects the notices that count the rows which a hazard strikes, and which pass the other conditions.
//
// The engine may or may not count a row for which an earlier term has settled an and or an or. So there the
// count is held only between two bounds, and where the lower one is 0 the notice is allowed and not due.
func (n *naive) hazards(e *expectation) {
	var all []hazard
	for _, u := range n.formulas {
		all = append(all, n.hazardsIn(u.in, u.node, reach{})...)
	}
	for _, t := range []rowTest{n.filter, n.having} {
		all = append(all, n.hazardsInTest(t.in, t.test, reach{})...)
	}
	ofRollups := those(n.wheres, func(t rowTest) bool { return t.in.prefix != "" })
	for _, t := range append(ofRollups, n.filter, n.having) {
		for _, h := range all {
			sameRows := func(other hazard) bool {
				return other.in == t.in || t.in != nil && t.in.prefix != "" && other.in.prefix == t.in.prefix
			}
			if sameRows(h) {
				n.countStruck(e, t, those(all, func(other hazard) bool { return sameRows(other) && other.about == h.about }))
			}
		}
	}
}

func (n *naive) countStruck(e *expectation, t rowTest, alike []hazard) {
	depends := func(condition formula.Node) bool {
		return slices.ContainsFunc(t.in.ancestors(condition), func(c column) bool {
			return slices.ContainsFunc(alike, func(h hazard) bool { return h.owner == c.in.defined[c.name].node })
		})
	}
	count := func(needed func(hazard) []formula.Node) int {
		return len(those(t.rows, func(r *record) bool {
			return n.holdsBut(t, r, depends) && slices.ContainsFunc(alike, func(h hazard) bool {
				return h.strikes(r) && n.holds(cursor{in: h.in, row: r}, &formula.Logic{Terms: needed(h)})
			})
		}))
	}
	fewest := count(func(h hazard) []formula.Node { return slices.Concat(h.branches, h.terms) })
	most := count(func(h hazard) []formula.Node { return h.branches })
	var facts []string
	for rows := max(fewest, 1); rows <= most; rows++ {
		facts = append(facts, factOf(result.Notice{Code: alike[0].code, Field: alike[0].field, Rows: int64(rows)}))
	}
	if e.allow(facts...); fewest > 0 {
		e.require(facts...)
	}
}
