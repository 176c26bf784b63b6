package chart

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// choose settles the kind of chart, and checks that one that was asked for can be drawn honestly.
func (c *Chart) choose(f *frame, r roles, asked kind) error {
	if c.kind = asked; asked == "" {
		c.kind = suited(f, r)
	}
	switch {
	case c.kind == scatter && r.x.scale == nominal:
		return invalid("A scatter needs numbers or times along both axes, and %s has neither", catalog.Quote(r.x.name)).
			Fix("add a second measure, or give another %s", message.ChartKind)
	case c.kind == heatmap && r.series == nil:
		return invalid("A heat map needs two keys, one across and one down").Fix("add another to %s, or name one with %s", message.GroupBy, message.ChartSeries)
	case c.kind == stacked:
		if err := c.checkStack(f, r); err != nil {
			return err
		}
	}
	c.sideways = c.kind == horizontal || c.kind == stacked && r.x.scale == nominal
	return nil
}

// mayAdd reports whether the measures are known to add up across series.
func (f *frame) mayAdd(r roles) bool {
	return !slices.ContainsFunc(r.y, func(y *column) bool { return !y.counts && (!y.adds || f.known.sumsClash) })
}

func suited(f *frame, r roles) kind {
	if r.points {
		return scatter
	}
	across, series := r.x.distinct(), len(r.y)
	if r.series != nil {
		series = r.series.distinct()
	}

	switch {
	case r.series != nil && isOrdered(r.series) && (series > maxSeries || series > 4 && !r.x.isPeriod() && !r.series.isPeriod()):
		return heatmap
	case r.x.scale == nominal && (r.series == nil || series <= 4 && across*series <= 40):
		return horizontal
	case r.x.scale == nominal && f.mayAdd(r) && !r.series.isPeriod():
		return stacked
	case r.x.scale == nominal:
		return heatmap
	case r.series != nil && across <= 4:
		return bar
	case r.series != nil:
		return line
	case r.x.binWidth > 0 || r.x.edges != nil || across <= 4:
		return bar
	case r.x.isPeriod() && (across > 24 || !r.y[0].adds), across > 60, !f.grouped:
		return line
	}
	return bar
}

func (c *Chart) checkStack(f *frame, r roles) error {
	if r.series == nil && len(r.y) == 1 {
		return invalid("There is nothing to stack").Fix("add a key to %s or a second measure, or give %s bar", message.GroupBy, message.ChartKind)
	}
	for _, y := range r.y {
		clashes := !y.counts && (f.known.sumsClash || slices.ContainsFunc(f.page.Notices, warnsOfAdding))
		if f.grouped && (!y.adds || clashes) {
			return invalid("%s does not add up, so a stack of it would mislead", catalog.Quote(y.name)).
				Fix("give %s bar, line or heatmap, or pick a plain sum or count with %s", message.ChartKind, message.ChartY)
		}
		if first := r.y[0]; r.series == nil && (y.unit != first.unit || y.counts != first.counts) {
			return invalid("%s and %s are not in one unit, so they can't be stacked", catalog.Quote(first.name), catalog.Quote(y.name)).
				Fix("give %s bar, or pick measures with %s", message.ChartKind, message.ChartY)
		}
	}
	c.added, c.totalled = true, f.grouped && r.series != nil && !f.page.Truncated
	if !f.grouped || r.series == nil {
		c.say("The stacks mean something only if their parts are amounts that don't overlap, which Candor can't tell.")
	}
	return nil
}
