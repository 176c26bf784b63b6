package chart

import (
	"fmt"
	"html"
	"io"
	"math"
	"strconv"
	"strings"
)

// The widths that a chart can be laid out for.
const minWidth, maxWidth = 280, 2000

// InlineSVG returns an svg element for a page that shows the title, the caveats and the disclosure itself.
// It is laid out for a width in CSS pixels, and has no id, style or script.
//
// Its text and rules take the page's colour. A page can set the color of the classes series-1 to series-8
// and others, within candor-chart.
func (c *Chart) InlineSVG(width int) string {
	s := newSheet(float64(min(max(width, minWidth), maxWidth)), 2)
	c.layOut(s)
	w := &svgWriter{inline: true}
	return w.document(s, c.Title)
}

// SVG writes a file that stands alone: the title, the chart, its caveats, and some lines of disclosure.
func (c *Chart) SVG(w io.Writer, disclosure []string) error {
	s := c.file(disclosure)
	s.y += fileMargin
	_, err := io.WriteString(w, new(svgWriter).document(s, c.Title))
	return err
}

type svgWriter struct {
	strings.Builder
	inline bool
}

func tenths(n float64) string { return strconv.FormatFloat(math.Round(n*10)/10, 'f', -1, 64) }

func (w *svgWriter) document(s *sheet, title string) string {
	width, height := tenths(s.width), tenths(math.Ceil(s.y))
	w.WriteString("<svg")
	if !w.inline {
		w.WriteString(` xmlns="http://www.w3.org/2000/svg"`)
	}
	fmt.Fprintf(w, ` class="candor-chart" role="img" aria-label="%s" width="%s" height="%s" viewBox="0 0 %[2]s %[3]s"`, html.EscapeString(title), width, height)
	fmt.Fprintf(w, ` font-family="Helvetica, Arial, Liberation Sans, sans-serif" font-size="%d" direction="ltr" stroke-linejoin="round">`+"\n", textSize)
	if !w.inline {
		fmt.Fprintf(w, `<rect width="%s" height="%s" fill="%s"/>`+"\n", width, height, palette[white].hex)
	}
	for _, each := range s.shapes {
		w.shape(each)
	}
	w.WriteString("</svg>\n")
	return w.String()
}

// paint writes the attributes that fill or stroke a shape. Any rule of CSS overrides them.
func (w *svgWriter) paint(property string, p paint) {
	switch colour := palette[p.colour]; {
	case !w.inline:
		fmt.Fprintf(w, ` %s="%s"`, property, colour.hex)
	case p.colour == ink:
		fmt.Fprintf(w, ` %s="currentColor"`, property)
	default:
		fmt.Fprintf(w, ` class="%s" color="%s" %s="currentColor"`, colour.class, colour.hex, property)
	}
	if p.opacity < 1 {
		fmt.Fprintf(w, ` %s-opacity="%.2g"`, property, p.opacity)
	}
}

func (w *svgWriter) close(element, hover string) {
	if hover == "" {
		w.WriteString("/>\n")
		return
	}
	fmt.Fprintf(w, "><title>%s</title></%s>\n", html.EscapeString(hover), element)
}

func (w *svgWriter) shape(s shape) {
	switch s := s.(type) {
	case box:
		fmt.Fprintf(w, `<rect x="%s" y="%s" width="%s" height="%s"`, tenths(s.x), tenths(s.y), tenths(max(s.width, 0.1)), tenths(s.height))
		w.paint("fill", s.paint)
		w.close("rect", s.hover)
	case dot:
		fmt.Fprintf(w, `<circle cx="%s" cy="%s" r="%s"`, tenths(s.x), tenths(s.y), tenths(s.radius))
		if s.hollow {
			w.WriteString(` fill-opacity="0" stroke-width="1.5"`)
			w.paint("stroke", s.paint)
		} else {
			w.paint("fill", s.paint)
		}
		w.close("circle", s.hover)
	case path:
		w.WriteString(`<polyline points="`)
		for i, at := range s.points {
			if i > 0 {
				w.WriteByte(' ')
			}
			w.WriteString(tenths(at.x) + "," + tenths(at.y))
		}
		fmt.Fprintf(w, `" fill="none" stroke-width="%s"`, tenths(s.width))
		if s.dashed {
			w.WriteString(` stroke-dasharray="4 4"`)
		}
		w.paint("stroke", s.paint)
		w.close("polyline", "")
	case label:
		w.label(s)
	}
}

var anchorNames = map[anchor]string{middle: "middle", end: "end"}

func (w *svgWriter) label(l label) {
	fmt.Fprintf(w, `<text x="%s" y="%s"`, tenths(l.x), tenths(l.y))
	if l.size != textSize {
		fmt.Fprintf(w, ` font-size="%s"`, tenths(l.size))
	}
	if l.anchor != start {
		fmt.Fprintf(w, ` text-anchor="%s"`, anchorNames[l.anchor])
	}
	if l.bold {
		w.WriteString(` font-weight="bold"`)
	}
	if l.slant != 0 {
		fmt.Fprintf(w, ` transform="rotate(%s %s %s)"`, tenths(-l.slant), tenths(l.x), tenths(l.y))
	}
	w.paint("fill", l.paint)
	fmt.Fprintf(w, ">%s</text>\n", html.EscapeString(l.text))
}
