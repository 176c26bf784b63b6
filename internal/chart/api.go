package chart

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// Options override what a chart would choose. X, Y and Series name columns of the result.
type Options struct {
	Kind, X, Series, Title string
	Y                      []string
}

// Kinds lists what Options.Kind may be.
func Kinds() []string { return []string{"bar", "stacked", "horizontal", "line", "scatter", "heatmap"} }

// Source answers requests, as an engine does.
type Source interface {
	Query(context.Context, query.Rows) (*result.Page, error)
	Aggregate(context.Context, query.Groups) (*result.Page, error)
}

// ErrNothing is matched by the error for a result that makes no chart, though no option is at fault.
var ErrNothing = errors.New("nothing to chart")

// Ask charts the answer to a query.Rows or a query.Groups, gathering as many pages as can be drawn.
func Ask(ctx context.Context, from Source, req query.Paged, opts Options) (*Chart, error) {
	var page *result.Page
	var err error
	switch req := req.(type) {
	case query.Rows:
		page, err = from.Query(ctx, req)
	case query.Groups:
		page, err = from.Aggregate(ctx, req)
	default:
		err = catalog.Errorf(catalog.InvalidRequest, "A chart draws rows or groups")
	}
	if err != nil {
		return nil, err
	}
	return FromPage(page, req, opts)
}

// FromPage charts the rows in hand of the answer to a request.
func FromPage(p *result.Page, req query.Paged, opts Options) (*Chart, error) {
	groups, _ := req.(query.Groups)
	if groups.Pivot != "" {
		return nil, ErrNothing
	}
	plain := *p
	plain.Rows = slices.DeleteFunc(slices.Clone(p.Rows), func(row result.Row) bool { return !render.Note(p, row, result.SubtotalNote).IsNull() })
	c, err := New(&plain, len(groups.GroupBy))
	if err != nil {
		return nil, errors.Join(err, ErrNothing)
	}
	if c.Envelope, c.Request = &p.Envelope, req; opts.Title != "" {
		c.Title = render.Safe(opts.Title)
	}
	return c, nil
}

// Disclosure words the envelope to be read later, so with each snapshot's time and not its age.
func (c *Chart) Disclosure(asked render.Asked) []string {
	var said strings.Builder
	render.Screen{Writer: &said, Lasting: true}.Disclosure(c.Envelope, asked)
	return strings.Split(strings.TrimSpace(said.String()), "\n")
}

// InlineSVG returns an svg element for a page that shows the title, the caveats and the disclosure itself.
// It is laid out for a width in CSS pixels, and scales to its container.
func (c *Chart) InlineSVG(width int) string {
	var b bytes.Buffer
	_ = c.Picture(&b, "svg", nil)
	return b.String()[max(0, strings.Index(b.String(), "<svg")):]
}

// SVG writes a file that stands alone: the title, the chart, its caveats, and some lines of disclosure.
func (c *Chart) SVG(w io.Writer, disclosure []string) error { return c.Picture(w, "svg", disclosure) }

// PNG is like [Chart.SVG]. It returns the further caveats that it drew, of text that no font has.
func (c *Chart) PNG(w io.Writer, disclosure []string) (caveats []string, err error) {
	return nil, c.Picture(w, "png", disclosure)
}

// Number writes a number in brief, as 1.2M, with its unit if it has one.
func Number(value float64, unit string) string {
	return strings.TrimSpace(strconv.FormatFloat(value, 'g', 4, 64) + " " + unit)
}

// Period writes the start of a time bucket as people name it, as Mar 2025. Any other value is written as it is.
func Period(start catalog.Value, grain query.Op) string {
	if at, ok := start.Time(); ok && grain == "month" {
		return at.Format("Jan 2006")
	}
	return start.Text
}
