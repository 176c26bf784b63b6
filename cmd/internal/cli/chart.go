package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/render"
)

// chartFlags ask for a chart, and say how to draw it. A page takes its options too.
type chartFlags struct {
	draw    bool
	options chart.Options
}

func (a *app) takesChart(cmd *cobra.Command, f *chartFlags) {
	flags := cmd.Flags()
	flags.BoolVar(&f.draw, "chart", false, "draw the result; with --output x.svg or x.png, as a picture")
	onceVar(cmd, &f.options.Kind, "kind", "the chart's `kind`: "+strings.Join(chart.Kinds(), ", "))
	onceVar(cmd, &f.options.X, "x", "the `column` along the chart's axis")
	flags.StringArrayVar(&f.options.Y, "y", nil, "a `column` whose values are drawn; repeat it for more (default all)")
	onceVar(cmd, &f.options.Series, "series", "the `column` whose values each get a colour")
	onceVar(cmd, &f.options.Title, "title", "the `text` above the chart")
	complete(cmd, "kind", cobra.FixedCompletions(chart.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	for _, name := range []string{"x", "y", "series"} {
		complete(cmd, name, a.completeFields)
	}
}

func (f *pagedFlags) outputEndsIn(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(f.output)))
}

// wantsChart reports whether the answer is to be a chart by itself.
func (f *pagedFlags) wantsChart() bool {
	if f.print || f.explain || f.outputEndsIn(".html", ".htm") {
		return false
	}
	o := f.chart.options
	titled := o.Title != "" && !f.outputEndsIn(".xlsx")
	return f.chart.draw || f.outputEndsIn(".svg", ".png") || titled || o.Kind+o.X+o.Series != "" || len(o.Y) > 0
}

func (a *app) chart(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Paged) error {
	if f.all || a.format != "" && a.format != "table" || f.output != "" && !f.outputEndsIn(".svg", ".png") {
		return badUsage("A chart goes to the terminal, or to an --output that ends in .svg, .png or .html").
			Fix("use one of those, without --all and --format")
	}
	a.request = req
	c, err := chart.Ask(ctx, e, req, f.chart.options)
	if err != nil {
		return err
	}
	asked := f.asked(c.Request)
	if f.output == "" {
		c.Draw(a.out)
	} else if err := a.writePicture(e, f, c, asked); err != nil {
		return err
	}
	a.aside().Disclosure(c.Envelope, asked)
	return nil
}

func (a *app) writePicture(e *engine.Engine, f *pagedFlags, c *chart.Chart, asked render.Asked) error {
	if err := spareSources(e, c.Envelope, f.output); err != nil {
		return err
	}
	asked.Doubts = a.typed.doubts
	var undrawn []string
	err := a.toOutput(f.output, func(to render.Screen) (err error) {
		if f.outputEndsIn(".svg") {
			return c.SVG(to, c.Disclosure(asked))
		}
		undrawn, err = c.PNG(to, c.Disclosure(asked))
		return err
	})
	if err != nil {
		return err
	}
	for _, caveat := range slices.Concat(c.Caveats, undrawn) {
		a.aside().Line("%s", caveat)
	}
	return nil
}
