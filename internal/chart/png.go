package chart

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"git.sr.ht/~sbinet/gg"
	"github.com/go-text/typesetting/font/opentype"
)

// density is the number of a PNG's pixels to one of CSS.
const density = 2

// PNG is like [Chart.SVG]. It returns the further caveats that it drew, of text that no font has.
func (c *Chart) PNG(w io.Writer, disclosure []string) (caveats []string, err error) {
	return c.png(w, disclosure, newTypesetter(true))
}

func (c *Chart) png(w io.Writer, disclosure []string, t *typesetter) (caveats []string, err error) {
	s := c.file(disclosure)
	var missing []string
	for _, each := range s.shapes {
		if l, ok := each.(label); ok {
			for _, r := range t.set(l).missing {
				if code := fmt.Sprintf("%U", r); !slices.Contains(missing, code) {
					missing = append(missing, code)
				}
			}
		}
	}
	if missing != nil {
		caveats = []string{"No font was found for " + some(missing) + ", so boxes stand in their place. " +
			"Use SVG, which keeps text as text, or install a font and check that the cache folder is writable."}
		s.notes(plain, caveats)
	}
	canvas := gg.NewContext(int(s.width)*density, int(math.Ceil(s.y+fileMargin))*density)
	canvas.SetHexColor(palette[white].hex)
	canvas.Clear()
	canvas.Scale(density, density)
	canvas.SetLineCapButt()
	for _, each := range s.shapes {
		rasterize(canvas, each, t)
	}
	return caveats, canvas.EncodePNG(w)
}

func use(canvas *gg.Context, p paint) {
	rgb, _ := strconv.ParseUint(palette[p.colour].hex[1:], 16, 24) // the palette is constant
	canvas.SetRGBA255(int(rgb>>16), int(rgb>>8&0xff), int(rgb&0xff), int(math.Round(p.opacity*255)))
}

func rasterize(canvas *gg.Context, s shape, t *typesetter) {
	switch s := s.(type) {
	case box:
		use(canvas, s.paint)
		canvas.DrawRectangle(s.x, s.y, s.width, s.height)
		canvas.Fill()
	case dot:
		use(canvas, s.paint)
		canvas.DrawCircle(s.x, s.y, s.radius)
		if s.hollow {
			canvas.SetDash()
			canvas.SetLineWidth(1.5 * density)
			canvas.Stroke()
		} else {
			canvas.Fill()
		}
	case path:
		use(canvas, s.paint)
		for _, at := range s.points {
			canvas.LineTo(at.x, at.y)
		}
		if canvas.SetDash(); s.dashed {
			canvas.SetDash(4*density, 4*density)
		}
		canvas.SetLineWidth(s.width * density)
		canvas.Stroke()
	case label:
		use(canvas, s.paint)
		drawText(canvas, s, t.set(s))
	}
}

func drawText(canvas *gg.Context, l label, line setLine) {
	canvas.Push()
	defer canvas.Pop()
	canvas.Translate(l.x, l.y)
	canvas.Rotate(gg.Radians(-l.slant))
	// The layout estimated the width of other scripts. Wider text is narrowed to the room that it was given.
	if room := widthOf(l.text, l.size) * boldWidth; line.width > room && room > 0 {
		canvas.Scale(room/line.width, 1)
	}
	canvas.Translate(-line.width*float64(l.anchor), 0)
	for _, g := range line.glyphs {
		for _, segment := range g.outline {
			var p [3]xy
			for i, at := range segment.Args {
				p[i] = xy{g.x + float64(at.X)*g.scale, g.y - float64(at.Y)*g.scale}
			}
			switch segment.Op {
			case opentype.SegmentOpMoveTo:
				canvas.MoveTo(p[0].x, p[0].y)
			case opentype.SegmentOpLineTo:
				canvas.LineTo(p[0].x, p[0].y)
			case opentype.SegmentOpQuadTo:
				canvas.QuadraticTo(p[0].x, p[0].y, p[1].x, p[1].y)
			case opentype.SegmentOpCubeTo:
				canvas.CubicTo(p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y)
			}
		}
		canvas.Fill()
	}
}
