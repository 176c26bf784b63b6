package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/lazy"
	"github.com/candor/candor/internal/render"
)

type scale int

const (
	nominal scale = iota
	numeric
	temporal
)

// column is one column of a result, and what it means.
type column struct {
	// name is the result's, and label what a reader is shown.
	name, label string
	cells       []cell
	scale       scale
	isKey       bool
	// position is a key's place in groupBy, and else -1.
	position int
	// parts are the columns that were joined to make this one.
	parts []*column

	grain query.Op
	// zone is set for instants.
	zone *time.Location
	// bucketed means that the grain was asked for, and not told from the values.
	bucketed bool
	// binWidth or edges are set for a key of bins.
	binWidth float64
	edges    []float64

	unit string
	// adds means that its values for some groups add up to that for all, and counts that it counts rows.
	adds, counts bool
	// function is the outermost one of its formula.
	function string
	skipped  int64
	// unfinished is the period that heads a column of a pivot, if the data spans it only in part.
	unfinished string
}

// cell is one value.
type cell struct {
	// id tells values apart, as their labels may not.
	id, label string
	// at is the number, or a time in seconds, and NaN if it is neither.
	at   float64
	when time.Time
	// isRest marks the values that were gathered.
	isRest bool
}

// noValue is a null, for a reader who may not know the word.
const noValue = "(no value)"

const maxLabel = 200

func restCell(label string) cell { return cell{id: "rest", label: label, at: math.NaN(), isRest: true} }

// cellOf reads a value. A number is multiplied by factor, which makes a fraction a percentage.
func (c *column) cellOf(v catalog.Value, factor float64) cell {
	out := cell{id: "=" + v.Text, label: clean(catalog.Shorten(render.Text(v), maxLabel)), at: math.NaN()}
	switch {
	case v.IsNull():
		out.id, out.label = "null", noValue
	case v.Text == noValue:
		out.label = strconv.Quote(noValue)
	case v.Kind.Dated():
		if when, ok := v.Time(); ok {
			when = when.In(cmp.Or(c.zone, time.UTC))
			out.when, out.at, out.label = when, float64(when.UnixMilli())/1000, period(when, c.grain)
		}
	case v.Kind.Numeric():
		if n, err := strconv.ParseFloat(v.Text, 64); math.IsInf(n, -1) && c.edges != nil {
			out.at, out.label = c.edges[0]-1, c.numberLabel(n, v, factor)
		} else if err == nil && math.Abs(n) < 1e300 {
			out.at, out.label = n*factor, c.numberLabel(n, v, factor)
		}
	}
	return out
}

func (c *column) numberLabel(n float64, v catalog.Value, factor float64) string {
	plain := func(n float64) string { return humanize.Commaf(significant(n, 14)) }
	edge := slices.Index(c.edges, n)
	switch {
	case c.binWidth > 0:
		return plain(n) + " to " + plain(n+c.binWidth)
	case edge >= 0 && edge < len(c.edges)-1:
		return plain(n) + " to " + plain(c.edges[edge+1])
	case edge >= 0:
		return plain(n) + " and up"
	case c.edges != nil:
		return "under " + plain(c.edges[0])
	case c.isKey || c.grain != "" || c.scale == nominal:
		return Period(v, c.grain)
	case c.unit == "%":
		return Number(n*factor, "%")
	}
	return full(n, v)
}

var (
	identifierName = lazy.Regexp(`(?i:(^|[^a-z])(id|key|code|zip|no|number|sku))$|[a-z](Id|ID|Key|Code|Zip|No|Number)$|(?i:zipcode|postcode)`)
	yearName       = lazy.Regexp(`(?i:(^|[^a-z])year)$|[a-z]Year$`)
)

// isPeriod reports whether its values are spans of time, one after another.
func (c *column) isPeriod() bool { return c.scale == temporal || c.grain == "year" }

// isAmount reports whether it can be drawn as a length.
func (c *column) isAmount() bool { return c.scale == numeric && !c.isKey && c.grain == "" }

func (c *column) distinct() int {
	seen := map[string]bool{}
	for _, v := range c.cells {
		seen[v.id] = true
	}
	return len(seen)
}

func (c *column) extent() span {
	s := noSpan()
	for _, v := range c.cells {
		s = s.with(v.at)
	}
	return s
}

// symbol is the unit that stands by each number, if any.
func (c *column) symbol() string {
	if isSymbol(c.unit) {
		return c.unit
	}
	return ""
}

// heading names it, with any unit that does not stand by each number.
func (c *column) heading() string {
	if c.unit == "" || isSymbol(c.unit) {
		return capital(c.label)
	}
	return capital(c.label) + " (" + c.unit + ")"
}

func (c *column) members() []*column {
	if c.parts != nil {
		return c.parts
	}
	return []*column{c}
}

// joined makes one column of several, or returns nil for none.
func joined(parts ...*column) *column {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	c := &column{name: strings.Join(names(parts), " and "), label: strings.Join(labels(parts), " and "), isKey: true, position: -1, parts: parts}
	for row := range parts[0].cells {
		var ids, shown []string
		for _, part := range parts {
			v := part.cells[row]
			ids, shown = append(ids, strconv.Quote(v.id)), append(shown, v.label)
		}
		c.cells = append(c.cells, cell{id: strings.Join(ids, ""), label: strings.Join(shown, " · "), at: math.NaN()})
	}
	return c
}

func names(columns []*column) (list []string) {
	for _, c := range columns {
		list = append(list, c.name)
	}
	return list
}

func labels(columns []*column) (list []string) {
	for _, c := range columns {
		list = append(list, c.label)
	}
	return list
}

// span is a range of numbers.
type span struct{ low, high float64 }

func noSpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) empty() bool { return s.low > s.high }

func (s span) with(value float64) span {
	if math.IsNaN(value) {
		return s
	}
	return span{min(s.low, value), max(s.high, value)}
}

// size is the greatest distance from zero.
func (s span) size() float64 {
	if s.empty() {
		return 0
	}
	return max(math.Abs(s.low), math.Abs(s.high))
}
