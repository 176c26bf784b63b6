package chart

// colour is an index into palette.
type colour int

const (
	ink colour = iota
	white
	restColour
	firstSeries
)

func seriesColour(i int) colour { return firstSeries + colour(i%maxSeries) }

// palette names each colour for CSS. The series' are after Okabe and Ito, and show on a light or a dark page.
var palette = [...]struct{ class, hex string }{
	{"ink", "#1c2126"}, {"on-dark", "#ffffff"}, {"others", "#9aa1a9"},
	{"series-1", "#1f7ac0"}, {"series-2", "#e69f00"}, {"series-3", "#009e73"}, {"series-4", "#d55e00"},
	{"series-5", "#cc79a7"}, {"series-6", "#56b4e9"}, {"series-7", "#8064c9"}, {"series-8", "#8c7a2b"},
}

// paint is a colour, and how much of it covers what is below, from 0 to 1.
type paint struct {
	colour  colour
	opacity float64
}

var (
	plain = paint{ink, 1}
	muted = paint{ink, 0.72}
	rule  = paint{ink, 0.5}
	grid  = paint{ink, 0.12}
)

// faded is the opacity of a bar whose period is unfinished.
const faded = 0.4

type xy struct{ x, y float64 }

// shape is a box, a path, a dot or a label.
type shape interface{ isShape() }

type box struct {
	paint
	x, y, width, height float64
	hover               string
}

type path struct {
	paint
	points []xy
	width  float64
	dashed bool
}

type dot struct {
	paint
	xy
	radius float64
	hollow bool
	hover  string
}

// anchor is the part of a label's width that lies before its x.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// label is one line of text, whose baseline is at y.
type label struct {
	paint
	xy
	text   string
	size   float64
	anchor anchor
	bold   bool
	// slant is the angle in degrees at which it rises.
	slant float64
}

func (box) isShape()   {}
func (path) isShape()  {}
func (dot) isShape()   {}
func (label) isShape() {}

// Sizes of text, and the height of a line for each unit of size.
const (
	titleSize = 17
	textSize  = 12
	smallSize = 11
	leading   = 1.35
	// centred lowers a baseline so that text of textSize is centred on a height.
	centred = 4.2
)

// sheet is a picture in the making, in CSS pixels. It fills from the top, between left and right.
type sheet struct {
	width, left, right float64
	// y is how far down it is filled.
	y      float64
	shapes []shape
}

func newSheet(width, margin float64) *sheet {
	return &sheet{width: width, left: margin, right: width - margin, y: margin}
}

func (s *sheet) add(shapes ...shape) { s.shapes = append(s.shapes, shapes...) }

func (s *sheet) room() float64 { return s.right - s.left }

func (s *sheet) line(p paint, from, to xy) { s.add(path{paint: p, points: []xy{from, to}, width: 1}) }

// text writes a label of the usual size, centred on a height.
func (s *sheet) text(p paint, x, y float64, a anchor, text string) {
	s.add(label{paint: p, xy: xy{x, y + centred}, text: text, size: textSize, anchor: a})
}

// paragraph writes text in some style, in as many lines as it needs.
func (s *sheet) paragraph(style label, text string) {
	room := s.room()
	if style.bold {
		room /= boldWidth
	}
	for _, line := range wrap(text, style.size, room) {
		style.text, style.xy = line, xy{s.left, s.y + style.size}
		s.add(style)
		s.y += style.size * leading
	}
}
