// Package chart draws an answer, in a terminal or as a picture. A chart says what its table would: how old
// the data is, which periods are unfinished, and what was left out.
//
// A page is read into a frame of columns. Each column gets a role, the rows become panels of series along
// one axis, and those are laid out once as shapes and text, which are then written as SVG or PNG.
package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// What can be told apart in one chart.
const (
	maxSeries     = 8
	maxCategories = 30
	maxPanels     = 12
	maxRows       = 10_000
)

// Chart is an answer, arranged for drawing.
type Chart struct {
	Title string
	// Caveats are what the chart itself leaves out or marks.
	Caveats []string
	// Envelope is that of the answer to Request, over all the pages that were gathered.
	Envelope *result.Envelope
	Request  query.Paged

	kind kind
	// sideways means that bars run from left to right.
	sideways bool
	// totalled means that a stack's sum is known to mean something, and so is written.
	totalled bool
	x        *axis
	panels   []*panel
	// by is the column that tells series apart, or nil if each is a measure.
	by *column
	// crowded means that by has more values than are drawn, and added that measures were added up across them.
	crowded, added bool
}

// ErrNothing is matched by the error for a result that makes no chart, though no option is at fault.
var ErrNothing = errors.New("nothing to chart")

func nothing(fact string) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, "%s", fact).Because(ErrNothing)
}

// knowledge is what the engine has told, beyond one page.
type knowledge struct {
	// sumsClash means that the engine warns against adding sums up across the series.
	sumsClash bool
	// topped names the key that was given a top for the chart's sake.
	topped string
	// ranked means that the rows were sorted for the chart's sake, largest first.
	ranked bool
	// totals are the findings of rows that hold a total of others.
	totals []result.Notice
}

func build(p *result.Page, req query.Paged, opts Options, known knowledge) (*Chart, error) {
	f := read(p, req, opts, known)
	r, err := assign(f, opts)
	if err != nil {
		return nil, err
	}
	c := &Chart{Envelope: &p.Envelope, Request: req, Caveats: f.caveats, by: r.series}
	c.Title = clean(cmp.Or(opts.Title, render.Subject(p.Entity)+": "+r.title()))
	if err := c.choose(f, r, kind(opts.Kind)); err != nil {
		return nil, err
	}
	if c.kind == scatter {
		c.arrangePoints(f, r)
	} else {
		c.arrange(f, r)
	}
	c.sayTheRest(f, r)
	return c, nil
}

func (c *Chart) say(format string, args ...any) {
	c.Caveats = append(c.Caveats, clean(fmt.Sprintf(format, args...)))
}

func (c *Chart) sayTheRest(f *frame, r roles) {
	if p := f.page; int64(len(p.Rows)) < p.Total && !f.known.ranked {
		which := "the first in their order, not a sample"
		if f.sorted {
			which = "the first as they are sorted"
		}
		c.say("Only %s of %s are charted: %s.", humanize.Comma(int64(len(p.Rows))), render.Count(p.Total, f.noun()), which)
	}
	if periods := f.unfinishedPeriods(); periods != nil {
		c.say("* Unfinished, so not comparable: %s.", some(periods))
	}
	for _, y := range append([]*column{r.x}, r.y...) {
		if y.skipped > 0 {
			c.say("%s passed over %s.", capital(y.label), render.Count(y.skipped, "null"))
		}
	}
	if len(c.panels) > maxPanels {
		for _, p := range c.panels[maxPanels:] {
			r.unused = append(r.unused, p.measures...)
		}
		c.panels = c.panels[:maxPanels]
	}
	if len(r.unused) > 0 {
		c.say("Not drawn: %s.", some(names(r.unused)))
	}
}

// Disclosure words the conditions and the envelope to be read later, so with each snapshot's time and not its age.
func (c *Chart) Disclosure(asked render.Asked) []string {
	var said strings.Builder
	screen := render.Screen{Writer: &said, Lasting: true}
	if where := conditions(asked.Filter); where != "" {
		screen.Line("Where %s", where)
	}
	if having := conditions(query.Filter{All: asked.Having}); having != "" {
		screen.Line("Having %s", having)
	}
	if groups, ok := c.Request.(query.Groups); ok {
		asked.Subtotals = groups.Subtotals
	}
	screen.Disclosure(c.Envelope, asked)
	return strings.Split(strings.TrimSpace(said.String()), "\n")
}

// hasMarks reports whether there is any value to draw.
func (c *Chart) hasMarks() bool {
	return slices.ContainsFunc(c.panels, func(p *panel) bool { return !p.extent().empty() })
}
