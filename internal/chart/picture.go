package chart

import (
	"image/color"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Okabe and Ito's colours, which most people can tell apart.
var pictureColours = []color.Color{
	color.RGBA{0, 114, 178, 255}, color.RGBA{230, 159, 0, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{213, 94, 0, 255},
	color.RGBA{204, 121, 167, 255}, color.RGBA{86, 180, 233, 255}, color.RGBA{0, 0, 0, 255}, color.RGBA{153, 153, 153, 255},
}

const (
	pictureWidth, plotHeight, margin, lineHeight = vg.Length(720), vg.Length(360), vg.Length(16), vg.Length(13)
	footerColumns                                = 150
)

// Picture writes the chart as svg or png, above its caveats and some more lines.
func (c *Chart) Picture(w io.Writer, format string, more []string) error {
	p := plot.New()
	p.Title.Text, p.Title.Padding = c.Title, margin
	for _, style := range []*text.Style{&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle} {
		style.Font.Variant = "Sans"
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	p.Add(grid)
	height, add := plotHeight, c.addLines
	if !c.timed && len(c.series) > 0 {
		height, add = 100+18*vg.Length(len(c.series[0].points)), c.addBars
	}
	if err := add(p); err != nil {
		return err
	}
	said := strings.Replace(strings.Join(slices.Concat(c.Caveats, more), "\n"), "* Unfinished", "○ Unfinished", 1)
	footer := strings.Split(ansi.Wordwrap(said, footerColumns, ""), "\n")
	below := lineHeight*vg.Length(len(footer)) + 2*margin
	var canvas vg.CanvasWriterTo = vgsvg.New(pictureWidth, height+below)
	if format == "png" {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(pictureWidth, height+below), vgimg.UseDPI(144))}
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	p.Draw(draw.Crop(whole, margin, -2*margin, below, -margin))
	small := p.Legend.TextStyle
	small.Font.Size, small.Color = 9, color.Gray{70}
	for i, line := range footer {
		whole.FillText(small, vg.Point{X: margin, Y: below - margin - lineHeight*vg.Length(i+1)}, line)
	}
	_, err := canvas.WriteTo(w)
	return err
}

func (c *Chart) addBars(p *plot.Plot) error {
	var values plotter.Values
	var labels []string
	var texts plotter.XYLabels
	for i, pt := range slices.Backward(c.series[0].points) {
		if math.IsNaN(pt.y) {
			pt.y = 0 // its text says null
		}
		values, labels = append(values, pt.y), append(labels, ansi.Truncate(pt.label, 40, "…"))
		texts.XYs, texts.Labels = append(texts.XYs, plotter.XY{X: max(pt.y, 0), Y: float64(len(c.series[0].points) - 1 - i)}), append(texts.Labels, " "+pt.text)
	}
	bars, err := plotter.NewBarChart(values, 12)
	if err != nil {
		return err
	}
	written, err := plotter.NewLabels(texts)
	if err != nil {
		return err
	}
	for i := range written.TextStyle {
		written.TextStyle[i].Font, written.TextStyle[i].YAlign = p.X.Tick.Label.Font, text.YCenter
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width, p.X.Label.Text = true, pictureColours[0], 0, c.measure
	p.Add(bars, written)
	p.NominalY(labels...)
	return nil
}

// addLines draws an unfinished period as a ring, at the end of a dashed line.
func (c *Chart) addLines(p *plot.Plot) error {
	for i, s := range c.series {
		solid := draw.LineStyle{Color: pictureColours[i], Width: 1.5}
		for _, run := range c.runs(s) {
			for j, pt := range run {
				previous := run[max(j-1, 0)]
				line, dot, err := plotter.NewLinePoints(plotter.XYs{{X: previous.x, Y: previous.y}, {X: pt.x, Y: pt.y}})
				if err != nil {
					return err
				}
				line.LineStyle, dot.XYs, dot.GlyphStyle = solid, dot.XYs[1:], draw.GlyphStyle{Color: solid.Color, Radius: 1.8, Shape: draw.CircleGlyph{}}
				if pt.unfinished || previous.unfinished {
					line.Dashes = []vg.Length{3, 3}
				}
				if pt.unfinished {
					dot.Shape, dot.Radius = draw.RingGlyph{}, 4
				}
				p.Add(line, dot)
			}
		}
		if s.name != "" {
			p.Legend.Add(ansi.Truncate(s.name, 30, "…"), &plotter.Line{LineStyle: solid})
		}
	}
	if len(c.series) > 1 { // room for the legend
		p.X.Max += (p.X.Max - p.X.Min) / 8
	}
	p.Legend.Top, p.Y.Min, p.Y.Label.Text, p.X.Tick.Marker = true, min(p.Y.Min, 0), c.measure, plot.TickerFunc(c.periodTicks)
	return nil
}

// periodTicks puts ticks on the periods themselves.
func (c *Chart) periodTicks(first, last float64) (ticks []plot.Tick) {
	const labelled = 8
	for _, pt := range c.byTime() {
		if room := (last - first) / labelled * float64(len(pt.label)) / 10; len(ticks) == 0 || pt.x-ticks[len(ticks)-1].Value > room {
			ticks = append(ticks, plot.Tick{Value: pt.x, Label: pt.label})
		}
	}
	return ticks
}
