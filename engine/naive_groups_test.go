package engine

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

func (n *naive) sum(values []any) (sum any) {
	for _, v := range values {
		if v != nil {
			sum = n.arithmetic("add", v, cmp.Or[any](sum, rat(0)))
		}
	}
	return sum
}

// measure gives a record an aggregate of some rows.
func (n *naive) measure(to *record, m query.Measure, rows []*record) {
	rows = n.keep(rows, query.Filter{All: m.Where})
	var values []any
	for _, r := range rows {
		if v := n.get(r, m.Field); v != nil || m.Field == "" {
			values = append(values, v)
		}
	}
	slices.SortFunc(values, order)
	count := len(values)
	to.values[m.As], to.skipped[m.As], to.why[m.As] = nil, len(rows)-count, map[bool]string{true: "noRows", false: "allNull"}[len(rows) == 0]
	switch {
	case m.Function == "count":
		to.values[m.As] = rat(count)
	case m.Function == "countDistinct":
		to.values[m.As] = rat(len(slices.CompactFunc(values, func(a, b any) bool { return order(a, b) == 0 })))
	case count == 1 && m.Function == "stddev":
		to.why[m.As] = "tooFewValues"
	case count > 0:
		to.values[m.As] = n.statistic(m, values)
	}
}

func (n *naive) statistic(m query.Measure, sorted []any) any {
	count := float64(len(sorted))
	switch m.Function {
	case "min":
		return sorted[0]
	case "max":
		return sorted[len(sorted)-1]
	case "sum":
		return n.sum(sorted)
	case "avg":
		return asFloat(n.sum(sorted)) / count
	case "stddev":
		if order(asFloat(sorted[0]), asFloat(sorted[len(sorted)-1])) == 0 && finite(sorted[0]) {
			return 0.0 // even if the mean rounds
		}
		mean, squares := asFloat(n.sum(sorted))/count, 0.0
		for _, v := range sorted {
			squares += math.Pow(asFloat(v)-mean, 2)
		}
		return math.Sqrt(squares / (count - 1))
	}
	at, part := math.Modf((count - 1) * asFloat(parse(catalog.Float, cmp.Or(m.Fraction.Text(), "0.5"))))
	if part == 0 {
		return asFloat(sorted[int(at)])
	}
	return asFloat(sorted[int(at)])*(1-part) + asFloat(sorted[int(at)+1])*part
}

func finite(v any) bool { return v != nil && !isNaN(v) && !math.IsInf(asFloat(v), 0) }

func (n *naive) key(g query.Group, v any) any {
	m, _ := v.(moment)
	switch {
	case v == nil || isNaN(v):
	case g.Grain != "":
		return n.bucket(g.Grain, m)
	case g.Edges != nil:
		edge := math.Inf(-1)
		for _, l := range g.Edges {
			if n.against(v, l.Text()) >= 0 {
				edge = asFloat(parse(catalog.Float, l.Text()))
			}
		}
		return edge
	case g.BinWidth.Text() != "":
		width, _ := parse(catalog.Decimal, g.BinWidth.Text()).(*big.Rat)
		if x, exact := v.(*big.Rat); exact {
			steps := new(big.Rat).Quo(x, width)
			return n.arithmetic("multiply", steps.SetInt(new(big.Int).Div(steps.Num(), steps.Denom())), width)
		}
		return math.Floor(asFloat(v)/asFloat(width)) * asFloat(width)
	}
	return v
}

// step returns the bucket that is some steps on. Only a time can step back.
func (n *naive) step(g query.Group, v any, steps int) any {
	if m, timed := v.(moment); timed {
		months, days := map[query.Op]int{"year": 12, "quarter": 3, "month": 1}[g.Grain], map[query.Op]int{"week": 7, "day": 1}[g.Grain]
		length := map[query.Op]time.Duration{"hour": time.Hour, "minute": time.Minute}[g.Grain]
		return moment{m.AddDate(0, months*steps, days*steps).Add(length * time.Duration(steps)), m.kind}
	}
	for _, l := range g.Edges {
		if n.against(v, l.Text()) < 0 {
			return parse(catalog.Float, l.Text())
		}
	}
	return n.arithmetic("add", v, parse(catalog.Decimal, cmp.Or(g.BinWidth.Text(), "1")))
}

// mostGaps is the most groups that are worth checking.
const mostGaps = 300

// fill adds the empty buckets, or returns nil if there are too many.
func (n *naive) fill(req query.Groups, groups []*record, keys []string) []*record {
	axis := req.GroupBy[slices.IndexFunc(req.GroupBy, func(g query.Group) bool { return g.Grain != "" || g.Edges != nil || g.BinWidth.Text() != "" })]
	var buckets []any
	for _, g := range groups {
		if v := g.values[axis.As]; finite(v) || axis.Edges != nil && v != nil && !isNaN(v) {
			buckets = append(buckets, v)
		}
	}
	slices.SortFunc(buckets, order)
	for _, g := range slices.Clone(groups) {
		for v := append(buckets, nil)[0]; v != nil && order(v, buckets[len(buckets)-1]) <= 0; v = n.step(axis, v, 1) {
			empty := newRecord("")
			maps.Copy(empty.values, g.values)
			if empty.values[axis.As] = v; len(n.peers(groups, empty, keys)) == 0 {
				groups = append(groups, empty)
			}
			if len(groups) > mostGaps {
				return nil
			}
		}
	}
	return append([]*record{}, groups...)
}

// groups returns nil, and not an empty list, if the result is too large to check.
func (n *naive) groups(req query.Groups) []*record {
	rows, groups := n.selection(req.Selection), []*record{}
	var keys []string
	var byKeys []query.Order
	for _, g := range req.GroupBy {
		keys, byKeys = append(keys, g.As), append(byKeys, query.Order{Field: g.As})
	}
	for _, r := range rows {
		group := newRecord("")
		for _, g := range req.GroupBy {
			r.values[g.As] = n.key(g, n.get(r, g.Field))
			group.values[g.As] = r.values[g.As]
		}
		if len(n.peers(groups, group, keys)) == 0 {
			groups = append(groups, group)
		}
	}
	if keys == nil {
		groups = []*record{newRecord("")}
	}
	if req.FillGaps {
		if groups = n.fill(req, groups, keys); groups == nil {
			return nil
		}
	}
	for _, group := range n.sort(groups, byKeys) {
		for _, m := range append(req.Measures, query.Measure{As: "_rows", Function: "count"}) {
			n.measure(group, m, n.peers(rows, group, keys))
		}
	}
	for _, d := range req.Derive {
		for _, group := range groups {
			group.values[d.As], group.why[d.As] = n.derive(req, d, group, n.peers(groups, group, d.Per))
		}
	}
	return n.sort(n.keep(groups, query.Filter{All: req.Having}), req.OrderBy)
}

func (n *naive) derive(req query.Groups, d query.Derive, group *record, peers []*record) (any, string) {
	args := n.args(group, d.Args)
	if !slices.Contains(query.GroupOps(), d.Op) {
		return n.rowOp(d.Op, args)
	}
	x, all := args[0], []any{}
	for _, peer := range peers {
		all = append(all, peer.values[d.Args[0].Name])
	}
	switch d.Op {
	case "shareOfTotal":
		return divide(x, n.sum(all))
	case "runningSum":
		return n.sum(all[:slices.Index(peers, group)+1]), "allNull"
	case "rank", "rankAsc":
		direction := map[query.Op]query.Direction{"rank": query.Descending}[d.Op]
		if ahead := slices.DeleteFunc(all, func(v any) bool { return directed(v, x, direction) >= 0 }); x != nil {
			return rat(1 + len(ahead)), ""
		}
		return nil, "nullInput"
	}
	back := func(steps int) (any, bool) {
		i, along := slices.Index(peers, group)-steps, req.GroupBy[slices.IndexFunc(req.GroupBy, func(g query.Group) bool { return !slices.Contains(d.Per, g.As) })]
		for _, c := range req.Compute {
			if c.As == along.Field && along.Grain == "" && slices.Contains(query.Grains(), c.Op) {
				along.Grain = c.Op
			}
		}
		if slices.Contains(query.Grains()[:7], along.Grain) {
			own := group.values[along.As]
			i = slices.IndexFunc(peers, func(peer *record) bool {
				return own != nil && order(peer.values[along.As], n.step(along, own, -steps)) == 0
			})
		}
		return all[max(i, 0)], i >= 0
	}
	steps := int(asFloat(args[1]))
	if d.Op == "movingAvg" {
		var window []any
		for i := range steps {
			v, exists := back(i)
			if window = append(window, v); v == nil || !exists {
				return nil, "tooFewValues"
			}
		}
		return divide(n.sum(window), rat(steps))
	}
	previous, exists := back(steps)
	change, _ := n.rowOp("subtract", []any{x, previous})
	switch {
	case !exists:
		return nil, "noPrevious"
	case d.Op == "previous":
		return previous, "nullInput"
	case d.Op == "change" || change == nil:
		return change, "nullInput"
	}
	return divide(100*asFloat(change), math.Abs(asFloat(previous)))
}
