// Package chart draws a page of groups, in a terminal or as a picture. A chart
// says what its table would: how old the data is, which periods are unfinished,
// and whether groups were left out.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// maxSeries is the most lines that can be told apart.
const maxSeries = 8

// Chart is one measure against the groups' keys.
type Chart struct {
	Title string
	// Caveats are what the chart itself leaves out or marks.
	Caveats []string
	// Envelope is that of the answer to Request, over all the pages that were gathered.
	Envelope *result.Envelope
	Request  query.Paged

	measure string
	// timed means that the points lie along a time axis, in a series for each value of the other keys.
	timed  bool
	series []*series
}

type series struct {
	name   string
	points []point
	rows   int64
}

type point struct {
	label string
	// x is in seconds on a time axis. y is NaN where there is no value, and text is y as written.
	x, y       float64
	text       string
	unfinished bool
}

// New charts a page that has no subtotals, and whose first columns are keys. The measure is the first number after them.
func New(p *result.Page, keys int) (*Chart, error) {
	measure := slices.IndexFunc(p.Columns[keys:], func(c result.Column) bool { return c.Kind.Numeric() }) + keys
	if keys == 0 || measure < keys {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A chart needs something to group by and a numeric measure").
			Fix("add --by, as in --by month:orderedAt")
	}
	axis := slices.IndexFunc(p.Columns[:keys], func(c result.Column) bool { return c.Kind.Dated() })
	c := &Chart{measure: render.Safe(p.Columns[measure].Name), timed: axis >= 0}
	c.Title = render.Safe(fmt.Sprintf("%s: %s by %s", p.Entity, c.measure, strings.Join(p.Names()[:keys], " and ")))
	var skipped, undrawn int64
	for _, row := range p.Rows {
		var others []string
		for i := range keys {
			switch {
			case i == axis:
			case c.timed && slices.Contains(row.Absent, i): // one series, however many values each period gathers
				others = append(others, render.Others)
			default:
				others = append(others, render.Safe(render.Cell(p, row, i)))
			}
		}
		pt := point{label: strings.Join(others, " · "), y: math.NaN(), text: render.Text(row.Values[measure]), unfinished: render.Unfinished(p, row)}
		if y, err := strconv.ParseFloat(row.Values[measure].Text, 64); err == nil && !math.IsInf(y, 0) {
			if pt.y = y; len(pt.text) > 12 && p.Columns[measure].Kind == catalog.Float {
				pt.text = strconv.FormatFloat(y, 'f', max(2, 2-int(math.Floor(math.Log10(math.Abs(y))))), 64)
			}
		}
		skipped += render.Skipped(p, row)[p.Columns[measure].Name]
		name := ""
		if c.timed {
			at, ok := row.Values[axis].Time()
			if name, pt.label, pt.x = pt.label, row.Values[axis].Text, float64(at.Unix()); !ok {
				undrawn++
				continue
			}
		}
		rows, _ := strconv.ParseInt(render.Note(p, row, result.RowsNote).Text, 10, 64)
		c.add(name, pt, rows)
	}
	c.finish(p, skipped, undrawn+c.keepLargest())
	return c, nil
}

func (c *Chart) add(name string, pt point, rows int64) {
	i := slices.IndexFunc(c.series, func(s *series) bool { return s.name == name })
	if i < 0 {
		i, c.series = len(c.series), append(c.series, &series{name: name})
	}
	c.series[i].points, c.series[i].rows = append(c.series[i].points, pt), c.series[i].rows+rows
}

// keepLargest keeps the series with the most rows, and counts the points of the rest.
func (c *Chart) keepLargest() (undrawn int64) {
	if len(c.series) <= maxSeries {
		return 0
	}
	slices.SortStableFunc(c.series, func(a, b *series) int { return cmp.Compare(b.rows, a.rows) })
	for _, s := range c.series[maxSeries:] {
		undrawn += int64(len(s.points))
	}
	c.Caveats = append(c.Caveats, fmt.Sprintf("These are the %d of %d series with the most rows.", maxSeries, len(c.series)))
	c.series = c.series[:maxSeries]
	return undrawn
}

func (c *Chart) finish(p *result.Page, skipped, undrawn int64) {
	var unfinished []string
	for _, s := range c.series {
		slices.SortStableFunc(s.points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		for _, pt := range s.points {
			if pt.unfinished && !slices.Contains(unfinished, pt.label) {
				unfinished = append(unfinished, pt.label)
			}
		}
	}
	if unfinished != nil {
		c.Caveats = append(c.Caveats, "* Unfinished, so not comparable: "+strings.Join(unfinished, ", ")+".")
	}
	if drawn := int64(len(p.Rows)) - undrawn; drawn < p.Total {
		c.Caveats = append(c.Caveats, fmt.Sprintf("Only %d of %s are drawn.", drawn, render.Count(p.Total, "group")))
	}
	if skipped > 0 {
		c.Caveats = append(c.Caveats, fmt.Sprintf("%s passed over %s.", c.measure, render.Count(skipped, "null")))
	}
}

// ends returns the least and greatest of something about the points.
func (c *Chart) ends(of func(point) float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, s := range c.series {
		for _, pt := range s.points {
			if value := of(pt); !math.IsNaN(value) {
				least, most = min(least, value), max(most, value)
			}
		}
	}
	return least, most
}

// byTime returns the points of every series, earliest first.
func (c *Chart) byTime() (points []point) {
	for _, s := range c.series {
		points = append(points, s.points...)
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	return points
}

func xOf(pt point) float64 { return pt.x }
func yOf(pt point) float64 { return pt.y }

// runs splits a series where a value or a whole bucket is missing, so that no line is drawn through it.
func (c *Chart) runs(s *series) (runs [][]point) {
	step := math.Inf(1)
	for _, other := range c.series {
		for i := 1; i < len(other.points); i++ {
			step = min(step, other.points[i].x-other.points[i-1].x)
		}
	}
	broken := true
	for i, pt := range s.points {
		if math.IsNaN(pt.y) {
			broken = true
			continue
		}
		if broken || pt.x-s.points[i-1].x > 1.5*step { // months differ in length
			runs = append(runs, nil)
		}
		runs[len(runs)-1], broken = append(runs[len(runs)-1], pt), false
	}
	return runs
}
