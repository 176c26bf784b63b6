package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// checkSVG fails unless some text is well-formed, has only the elements of a drawing, and only finite coordinates.
func checkSVG(t *testing.T, svg string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, svg)
		}
		element, ok := token.(xml.StartElement)
		if ok && !slices.Contains([]string{"svg", "rect", "circle", "polyline", "text", "title"}, element.Name.Local) {
			t.Fatalf("there is an element %s in\n%s", element.Name.Local, svg)
		}
		for _, attr := range element.Attr {
			unreal := strings.Contains(attr.Value, "NaN") || strings.Contains(attr.Value, "Inf")
			negative := (attr.Name.Local == "width" || attr.Name.Local == "height") && strings.HasPrefix(attr.Value, "-")
			if attr.Name.Local != "aria-label" && unreal || negative || strings.HasPrefix(attr.Name.Local, "on") {
				t.Fatalf("%s is %s in\n%s", attr.Name.Local, attr.Value, svg)
			}
		}
	}
}

const awkward = "\"><script onload='x'>&\x00\uFFFE\u202E\x1b[2J\xff"

func TestTextStaysText(t *testing.T) {
	p := pageOf("k:string,s:string,n:integer", awkward+","+awkward+",1", "b,c,2")
	p.Entity, p.Columns[2].Name, p.Units = awkward, awkward, map[string]string{awkward: awkward}
	for _, kind := range []string{"bar", "horizontal", "line", "heatmap"} {
		c := mustChart(t, p, groupsOf("k s"), Options{Kind: kind})
		var file, terminal strings.Builder
		if err := c.SVG(&file, []string{awkward}); err != nil {
			t.Fatal(err)
		}
		c.Draw(render.Screen{Writer: &terminal})
		checkSVG(t, file.String())
		checkSVG(t, c.InlineSVG(360))
		if all := file.String() + terminal.String(); strings.ContainsAny(all, "\u202E\x1b") || !strings.Contains(file.String(), `&amp;\x00\ufffe\u202e`) {
			t.Errorf("a %s does not spell out its controls:\n%s", kind, all)
		}
	}
}

func TestAPNGNamesTheCharactersThatNoFontHas(t *testing.T) {
	for name, want := range map[string]string{"Zürich Αθήνα": "", "東京": "U+6771, U+4EAC"} {
		c := mustChart(t, pageOf("k:string,n:integer", name+",1"), groupsOf("k"), Options{})
		var file bytes.Buffer
		caveats, err := c.png(&file, nil, newTypesetter(false))
		if err != nil || (want == "") != (caveats == nil) || !strings.Contains(strings.Join(caveats, ""), want) {
			t.Errorf("%s: the caveats are %q (%v)", name, caveats, err)
		}
		picture, err := png.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		bar := shapesOf[box](c)[0]
		if r, g, b, _ := picture.At(int(bar.x+5)*density, int(bar.y+5)*density).RGBA(); r>>8 != 0x1f || g>>8 != 0x7a || b>>8 != 0xc0 {
			t.Errorf("the bar's colour is %x %x %x", r, g, b)
		}
	}
}

func TestArabicIsJoinedWithTheSystemsFonts(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	setter := newTypesetter(true)
	letter := setter.set(label{text: "ب", size: textSize})
	if letter.missing != nil {
		t.Skip("this computer has no Arabic font")
	}
	if word := setter.set(label{text: "ببب", size: textSize}); word.missing != nil || word.width > 2.5*letter.width {
		t.Errorf("a letter is %v wide, and three joined are %v", letter.width, word.width)
	}
}

func TestANumberInRightToLeftTextKeepsItsPlace(t *testing.T) {
	setter := newTypesetter(false)
	first := func(text string) glyph { return setter.set(label{text: text, size: textSize}).glyphs[0] }
	if !slices.Equal(first("א 12 ב").outline, first("ב").outline) {
		t.Error("the last word is not leftmost")
	}
}

var samples = map[catalog.Kind][][]string{
	catalog.String:      {{"a", "b", "c"}, {"", "null", "(others)", strings.Repeat("long name ", 40), "東京", awkward}},
	catalog.Integer:     {{"0"}, {"1", "2", "3", "5", "7"}, {"-9223372036854775808", "9223372036854775807", "9223372036854775806"}, {"1999", "2000", "2004"}},
	catalog.Float:       {{"NaN", "Infinity", "-Infinity", "1.5"}, {"1e-300", "2e-300", "5e-324"}, {"1e299", "-1e299", "1e308"}, {"1.0000000000001", "1.0000000000002"}, {"-3", "-0.5"}},
	catalog.Date:        {{"2025-01-01", "2025-02-01", "2025-05-01"}, {"0001-01-01", "9999-12-31", "2025-01-01"}},
	catalog.TimestampTZ: {{"2025-03-30T01:00:00+01:00", "2025-03-30T03:00:00+02:00"}, {"2025-01-01T00:00:00.001Z", "2025-01-01T00:00:00.002Z"}},
}

// randomAnswer returns a page of odd values, and a request that could have drawn it.
func randomAnswer(random *rand.Rand) (*result.Page, query.Paged) {
	kinds := []catalog.Kind{catalog.String, catalog.Date, catalog.TimestampTZ, catalog.Integer, catalog.Float}
	p, keys, req := pageOf("x:string"), 1+random.IntN(3), query.Groups{}
	p.Columns, p.Rows = nil, make([]result.Row, 1+random.IntN(1+random.IntN(60)))
	for i := range keys + 1 + random.IntN(3) {
		name, kind := "c"+strconv.Itoa(i), kinds[3+random.IntN(2)]
		if i < keys {
			key := query.Group{Field: name}
			if kind = kinds[random.IntN(len(kinds))]; kind.Dated() {
				key.Grain = []query.Op{"", "month", "hour"}[random.IntN(3)]
			} else if kind.Numeric() && random.IntN(2) == 0 {
				key.BinWidth = query.Text("0.5")
			}
			req.GroupBy = append(req.GroupBy, key)
		} else {
			req.Measures = append(req.Measures, query.Measure{As: name, Formula: []string{"count()", "sum(v)", "avg(v)"}[random.IntN(3)]})
		}
		p.Columns = append(p.Columns, result.Column{Name: name, Kind: kind})
		values, many := samples[kind][random.IntN(len(samples[kind]))], random.IntN(3) == 0 && !kind.Dated()
		for row := range p.Rows {
			v := catalog.Value{Kind: kind, Text: values[random.IntN(len(values))]}
			if many {
				v.Text = strconv.Itoa(random.IntN(50))
			} else if random.IntN(8) == 0 {
				v = catalog.Value{}
			}
			p.Rows[row].Values = append(p.Rows[row].Values, v)
		}
	}
	if p.Total = int64(len(p.Rows)); random.IntN(3) == 0 {
		return p, query.Rows{Fields: p.Names()}
	}
	return p, req
}

func TestAnyAnswerIsDrawnWithinItsSheetOrRefused(t *testing.T) {
	drawn := map[kind]int{}
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 1))
		p, req := randomAnswer(random)
		c, err := fromPage(p, req, Options{Kind: append(Kinds(), "")[random.IntN(7)]})
		if err != nil {
			if catalog.AsError(err).Code == catalog.Internal {
				t.Fatalf("seed %d: %v", seed, err)
			}
			continue
		}
		drawn[c.kind]++
		c.Draw(render.Screen{Writer: io.Discard, Width: 20 + random.IntN(100), Colour: seed%2 == 0})
		s := newSheet([]float64{360, 880}[seed%2], 2)
		c.layOut(s)
		checkSVG(t, new(svgWriter).document(s, c.Title))
		for _, each := range s.shapes {
			if b, ok := each.(box); ok && (b.x < 0 || b.y < 0 || b.x+b.width > s.width+1 || b.y+b.height > s.y+1) {
				t.Fatalf("seed %d: in a %s, %+v is off the sheet", seed, c.kind, b)
			}
		}
	}
	for _, k := range Kinds() {
		if drawn[kind(k)] < 20 {
			t.Errorf("only %d of kind %s were drawn", drawn[kind(k)], k)
		}
	}
}
