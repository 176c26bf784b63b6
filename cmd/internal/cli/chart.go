package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/render"
)

func pictureFormat(path string) string {
	return map[string]string{".svg": "svg", ".png": "png"}[strings.ToLower(filepath.Ext(path))]
}

// maxCharted is the most groups that are gathered for a chart over time or bins.
const maxCharted = 3000

func (a *app) chart(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Groups) error {
	if f.all || a.format != "" && a.format != "table" || f.output != "" && pictureFormat(f.output) == "" {
		return badUsage("A chart goes to the terminal, or to an --output that ends in .svg or .png").
			Fix("leave out --all and --format")
	}
	if req.Pivot != "" {
		return badUsage("A chart draws groups, and a pivot turns them into columns").Fix("leave out pivot")
	}
	// A subtotal would be drawn as one more group. The groups are the same without them.
	subtotals := req.Subtotals
	req.Totals, req.Subtotals = req.Totals || subtotals, false
	a.request = req
	page, err := gather(ctx, e, req)
	if err != nil {
		return err
	}
	c, err := chart.New(page, len(req.GroupBy))
	if err != nil {
		return err
	}
	if subtotals {
		c.Caveats = append(c.Caveats, "Subtotals are not drawn.")
	}
	if f.output == "" {
		c.Draw(a.out)
	} else {
		var said strings.Builder
		if conditions := slices.Concat(f.where, f.filter, f.having); len(conditions) > 0 {
			said.WriteString(render.Safe("Where "+allOf(conditions)) + "\n")
		}
		render.Screen{Writer: &said, Lasting: true}.Disclosure(&page.Envelope, f.asked(req))
		if err := a.toOutput(f.output, func(to render.Screen) error {
			return c.Picture(to, pictureFormat(f.output), strings.Split(strings.TrimSpace(said.String()), "\n"))
		}); err != nil {
			return err
		}
		for _, caveat := range c.Caveats {
			a.aside().Line("%s", caveat)
		}
	}
	a.aside().Disclosure(&page.Envelope, f.asked(req))
	return nil
}

// allOf words conditions that must all hold.
func allOf(conditions []string) string {
	var terms []string
	for _, text := range conditions {
		if len(conditions) > 1 && strings.Contains(strings.ToLower(text), " or ") {
			text = "(" + text + ")"
		}
		terms = append(terms, text)
	}
	return strings.Join(terms, " and ")
}

func inBuckets(g query.Group) bool {
	return g.Grain != "" || g.BinWidth.Text() != "" || g.Edges != nil || strings.HasPrefix(g.Formula, "bin(")
}

// gather gets one page, or for an axis of time or bins that -n does not limit, as many as can be drawn.
func gather(ctx context.Context, e *engine.Engine, req query.Groups) (*result.Page, error) {
	page, err := e.Aggregate(ctx, req)
	if err != nil || req.PageSize != 0 {
		return page, err
	}
	alongAxis := slices.ContainsFunc(req.GroupBy, inBuckets) ||
		slices.ContainsFunc(page.Columns[:len(req.GroupBy)], func(c result.Column) bool { return c.Kind.Dated() })
	for alongAxis && page.Truncated && len(page.Rows) < maxCharted {
		req.PageToken = *page.NextPageToken
		next, err := e.Aggregate(ctx, req)
		if err != nil {
			return nil, err
		}
		next.Offset, next.Returned = page.Offset, page.Returned+next.Returned
		page.Paging, page.Rows = next.Paging, append(page.Rows, next.Rows...)
	}
	return page, nil
}
