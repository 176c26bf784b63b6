package document

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/render"
)

// display is a page's table, ready to be read rather than computed with.
type display struct {
	*table
	rows []row
	// places is how many decimals each column shows, or -1 for all.
	places []int
	noted  bool
}

func displayOf(a *Answer) *display {
	page := WithRowTotals(a.Request, a.Page)
	d := &display{table: newTable(a.Request, page)}
	for _, item := range page.Rows {
		d.rows = append(d.rows, d.row(page, item))
	}
	d.settle(true)
	d.noted = d.noted && a.Page.Changes == nil // the cells show what changed
	return d
}

// settle chooses the columns and their decimals from the rows in hand, which may be all that there are.
func (d *display) settle(all bool) {
	if all && d.totals != nil {
		d.rows = append(d.rows, *d.totals)
	}
	if all && d.grouped {
		d.dropRepeatedCount()
	}
	for i := range d.columns {
		d.places = append(d.places, placesFor(d.columns[i], d.grouped, d.rows, i))
	}
	d.noted = slices.ContainsFunc(d.rows, func(r row) bool { return r.note != "" })
}

// dropRepeatedCount leaves out each group's count of rows if a measure already gives it.
func (d *display) dropRepeatedCount() {
	last := len(d.columns) - 1
	for i := d.keys; i < last; i++ {
		if !slices.ContainsFunc(d.rows, func(r row) bool { return r.cells[i].value != r.cells[last].value }) {
			d.columns = d.columns[:last]
			return
		}
	}
}

// placesFor returns the decimals that show three digits of a column's smallest value, or -1 if it is not to be rounded.
// Only floats that were worked out are. A decimal shows as many as its longest.
func placesFor(c column, grouped bool, rows []row, at int) int {
	if c.Kind != catalog.Decimal && (c.Kind != catalog.Float || !c.amount || !grouped) {
		return -1
	}
	if c.share || c.points {
		return 1
	}
	places, longest := 2, 0
	for _, r := range rows {
		text := r.cells[at].shown().Text
		_, fraction, _ := strings.Cut(text, ".")
		if f, err := strconv.ParseFloat(text, 64); err == nil && f != 0 && math.Abs(f) < 1 {
			places = max(places, 2-int(math.Floor(math.Log10(math.Abs(f)))))
		}
		longest = max(longest, len(fraction))
	}
	if c.Kind == catalog.Decimal {
		return longest
	}
	if places > 8 {
		return -1
	}
	return min(places, longest)
}

// text writes a cell for a reader. rounded reports that digits were left out.
func (d *display) text(c cell, at int) (text string, rounded bool) {
	switch {
	case c.before != nil && c.absent:
		return d.spell(*c.before, at)
	case c.before != nil:
		was, _ := d.spell(*c.before, at)
		now, _ := d.spell(c.value, at)
		return was + " → " + now, false
	case c.absent:
		return c.standIn, false
	}
	return d.spell(c.value, at)
}

func (d *display) spell(v catalog.Value, at int) (text string, rounded bool) {
	c := d.columns[at]
	switch {
	case v.Kind.Dated() && c.grain != "":
		return chart.Period(v, c.grain), false
	case v.Kind == catalog.Timestamp || v.Kind == catalog.TimestampTZ:
		return strings.Replace(v.Text, "T", " ", 1), false
	case !v.Kind.Numeric() || !c.amount:
		return render.Text(v), false
	case v.Kind == catalog.Decimal: // totals and changes come without their trailing zeros
		whole, fraction, _ := strings.Cut(v.Text, ".")
		fraction += strings.Repeat("0", max(0, d.places[at]-len(fraction)))
		return withCommas(strings.TrimSuffix(whole+"."+fraction, ".")), false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	if err != nil || d.places[at] < 0 || !(math.Abs(f) < 1e15) {
		return withCommas(v.Text), false
	}
	if c.share {
		f *= 100
	}
	text = strconv.FormatFloat(f, 'f', placesToShow(f, d.places[at]), 64)
	shown, _ := strconv.ParseFloat(text, 64)
	if text = withCommas(text); c.share || c.points {
		text += "%"
	}
	return text, shown != f
}

// placesToShow returns some decimals, or as many more as keep a number from showing as 0.
func placesToShow(f float64, places int) int {
	if size := math.Abs(f); size != 0 && size < math.Pow10(-places)/2 {
		return -int(math.Floor(math.Log10(size)))
	}
	return places
}

// withCommas groups the thousands of a number, however long it is.
func withCommas(number string) string {
	start := len(number) - len(strings.TrimPrefix(number, "-"))
	end := len(number) - len(strings.TrimLeft(number[start:], "0123456789"))
	for at := end - 3; at > start; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
