package engine

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
)

func (n *naive) window(at cursor, call *formula.Call, twin windowTwin) cell {
	free := those(at.in.keys, func(key string) bool {
		return !slices.ContainsFunc(call.Per, func(per formula.Node) bool { return nameOf(per) == key })
	})
	by := call.By
	if by == nil && len(free) == 1 && (len(call.Args) == 0 || !entryOf(call).Params[0].Optional) {
		by = []formula.Order{{Node: nameNode(free[0])}}
	}
	all := n.sorted(at.in, n.peers(at.in, at.in.rows, at.row, call.Per), by)
	rows, own := n.passing(at.in, all, call.Where), slices.Index(all, at.row)
	n.intakes = append(n.intakes, intake{call, at.in, rows})
	w := window{
		values:   mapped(rows, func(r *record) any { return append(n.arguments(cursor{in: at.in, row: r}, call), true)[0] }),
		before:   len(n.passing(at.in, all[:own], call.Where)),
		through:  len(n.passing(at.in, all[:own+1], call.Where)),
		args:     n.arguments(at, call),
		byClause: func(i, j int) int { return n.compareRows(at.in, rows[i], rows[j], by) },
	}
	if len(free) == 1 && len(by) == 1 && nameOf(by[0].Node) == free[0] {
		w.stepped = calendarSteps(at, rows, by[0])
		n.unsure = n.unsure || w.stepped == nil && at.in.mayKeepBuckets(by[0].Node)
	}
	w.noPrevious = n.alongTime(at, call, by, w)
	if w.before == w.through && (twin.leftOut == givesNull || twin.leftOut == looksAround && w.stepped != nil) {
		return cell{why: "notCounted"}
	}
	c := n.cellOf(twin.apply(n, w))
	if twin.leftOut == carriesOn && at.in.entity != "" {
		c.skipped = w.through - len(present(w.values[:w.through]))
	}
	return c
}

// calendarSteps returns nil if a key's values are not calendar buckets.
func calendarSteps(at cursor, rows []*record, key formula.Order) func(steps int) int {
	grain := at.in.calendarOf(key.Node)
	if grain == "" {
		return nil
	}
	bucketOf := func(r *record) any { return firstDay(r.cells[nameOf(key.Node)].value) }
	return func(steps int) int {
		if bucketOf(at.row) == nil {
			return -1
		}
		if key.Descending {
			steps = -steps
		}
		wanted := stepped(asMoment(bucketOf(at.row)), grain, steps)
		return slices.IndexFunc(rows, func(r *record) bool { return equal(bucketOf(r), wanted) })
	}
}

var patternGrains = map[string]string{"%Y": "year", "%Y-%m": "month", "%Y-%m-%d": "day"}

// calendarOf returns the grain whose buckets a value's are, or "".
func (f *frame) calendarOf(node formula.Node) string {
	if def, defined := f.defined[nameOf(node)]; defined {
		return def.in.calendarOf(def.node)
	}
	call, ok := node.(*formula.Call)
	switch {
	case !ok && f.over != nil:
		a, _ := f.over.resolve(nameOf(node))
		return a.grain
	case !ok:
		return ""
	case call.Name == "year":
		return "year"
	case call.Name == "toDate" && f.kindOf(call.Args[0]).Dated() && f.kindOf(call.Args[0]) != catalog.Date:
		return "day"
	case call.Name == "formatDate":
		pattern, _ := textOf(call.Args[1])
		return patternGrains[pattern]
	case call.Name == "coalesce" && f.dateBehind(call).grains != nil:
		return f.calendarOf(call.Args[0])
	}
	return grainOf(call)
}

// mayKeepBuckets reports whether a formula makes a value from calendar buckets of its own kind.
// The engine goes along those if it can tell that the formula leaves them as they are.
func (f *frame) mayKeepBuckets(node formula.Node) bool {
	behind := f.ancestors(node)
	return slices.ContainsFunc(behind, func(c column) bool { return !c.stored() && c.in.defined[c.name].node.At().Position > 0 }) &&
		slices.ContainsFunc(behind, func(c column) bool {
			return c.in.calendarOf(nameNode(c.name)) != "" && c.in.kindOfName(c.name) == f.kindOf(node)
		})
}

// firstDay returns a bucket as a moment, if it is a year's number or a date's first parts.
func firstDay(bucket any) any {
	if text, ok := bucket.(string); ok {
		return parse(catalog.Date, (text + "-01-01")[:len(time.DateOnly)])
	}
	if isExact(bucket) {
		return moment{time.Date(asInt(bucket), 1, 1, 0, 0, 0, 0, time.UTC), catalog.Date}
	}
	return bucket
}
