package chart

import (
	"bytes"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

func parsedOnce(file []byte) func() *font.Font {
	return sync.OnceValue(func() *font.Font {
		face, err := font.ParseTTF(bytes.NewReader(file))
		if err != nil {
			panic(err) // it is part of the program
		}
		return face.Font
	})
}

var regularFont, boldFont = parsedOnce(liberationsansregular.TTF), parsedOnce(liberationsansbold.TTF)

// builtIn returns a face of the font that the program carries. No two goroutines may share one.
func builtIn(bold bool) *font.Face {
	if bold {
		return font.NewFace(boldFont())
	}
	return font.NewFace(regularFont())
}

// systemFonts finds the computer's fonts, whose index is kept in the user's cache. With none, it resolves nothing.
func systemFonts() *fontscan.FontMap {
	fonts, cache := fontscan.NewFontMap(log.New(io.Discard, "", 0)), ""
	if dir, err := os.UserCacheDir(); err == nil {
		cache = filepath.Join(dir, "candor-fonts")
	}
	_ = fonts.UseSystemFonts(cache) // what then can't be drawn gets a caveat
	return fonts
}

// typesetter turns text into outlines. It looks for the system's fonts only when the built-in one lacks a character.
type typesetter struct {
	regular, bold, current *font.Face
	// system is nil if only the built-in font may be used.
	system func() *fontscan.FontMap
	script language.Script

	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
}

func newTypesetter(useSystem bool) *typesetter {
	t := &typesetter{regular: builtIn(false), bold: builtIn(true)}
	if useSystem {
		t.system = sync.OnceValue(systemFonts)
	}
	return t
}

// SetScript and ResolveFace make it a shaping.FontmapScript.
func (t *typesetter) SetScript(script language.Script) { t.script = script }

func (t *typesetter) ResolveFace(r rune) *font.Face {
	if _, has := t.current.NominalGlyph(r); has || t.system == nil {
		return t.current
	}
	aspect := font.Aspect{Weight: font.WeightNormal}
	if t.current == t.bold {
		aspect.Weight = font.WeightBold
	}
	t.system().SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}, Aspect: aspect})
	t.system().SetScript(t.script)
	if face := t.system().ResolveFace(r); face != nil {
		// A font of coloured pictures has no outline to fill.
		if id, has := face.NominalGlyph(r); has {
			if outline, _ := face.GlyphDataOutline(id); len(outline.Segments) > 0 || !unicode.Is(unicode.So, r) {
				return face
			}
		}
	}
	return t.current
}

// setLine is a line of text as outlines, from the start of its baseline.
type setLine struct {
	glyphs []glyph
	width  float64
	// missing are the characters that no font has.
	missing []rune
}

type glyph struct {
	xy
	outline []opentype.Segment
	// scale is the size of one of the font's units.
	scale float64
}

// shapingSize is large, so that rounding loses nothing.
const shapingSize = 1000

func (t *typesetter) set(l label) (line setLine) {
	if t.current = t.regular; l.bold {
		t.current = t.bold
	}
	text := []rune(l.text)
	pixels := func(n fixed.Int26_6) float64 { return float64(n) / 64 * l.size / shapingSize }
	runs := t.segmenter.Split(shaping.Input{Text: text, RunEnd: len(text), Direction: di.DirectionLTR, Size: fixed.I(shapingSize)}, t)
	for _, run := range leftToRight(text, runs) {
		for _, g := range t.shaper.Shape(run).Glyphs {
			if g.GlyphID == 0 {
				line.missing = append(line.missing, text[g.TextIndex()])
			}
			outline, _ := run.Face.GlyphDataOutline(g.GlyphID) // a space has none
			at := xy{line.width + pixels(g.XOffset), -pixels(g.YOffset)}
			line.glyphs = append(line.glyphs, glyph{at, outline.Segments, l.size / float64(run.Face.Upem())})
			line.width += pixels(g.Advance)
		}
	}
	return line
}

// leftToRight puts runs in the order in which they are seen, by rule L2 of Unicode's bidirectional algorithm.
func leftToRight(text []rune, runs []shaping.Input) []shaping.Input {
	levels, deepest := make([]bidi.Level, len(text)+1), bidi.Level(0)
	embedded := new(bidi.Paragraph).Segment(text, bidi.LeftToRight)
	for i := range embedded.NumRuns() {
		run := embedded.Run(i)
		for at := run.Start; at < run.End; at++ {
			levels[at], deepest = run.Level, max(deepest, run.Level)
		}
	}
	for level := deepest; level > 0; level-- {
		for from := 0; from < len(runs); from++ {
			to := from
			for to < len(runs) && levels[runs[to].RunStart] >= level {
				to++
			}
			slices.Reverse(runs[from:to])
			from = to
		}
	}
	return runs
}
