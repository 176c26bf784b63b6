package tabular

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"html"
	"os"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// bookCase is a workbook with one column of cells. Its parts are at the root, under names of its own.
type bookCase struct {
	name string
	// cells are parted by |. Each is markup, or a number with its style after an @.
	cells string
	// formats are the codes of styles 1 and up, whose ids start at 56. Style 0 has the id builtIn.
	formats       []string
	builtIn       int
	about, shared string
	as            catalog.Kind
	// want is the type, the values as loaded and the notices, or a part of the error.
	want string
}

func (c bookCase) pack(t *testing.T) string {
	rows := `<row><c t="inlineStr"><is><t>` + cmp.Or(c.name, "v") + `</t></is></c></row>`
	for cell := range strings.SplitSeq(c.cells, "|") {
		if number, style, _ := strings.Cut(cell, "@"); cell[0] != '<' {
			cell = fmt.Sprintf(`<c s="%s"><v>%s</v></c>`, cmp.Or(style, "0"), number)
		}
		rows += "<row>" + cell + "</row>"
	}
	own, styles := "", fmt.Sprintf(`<xf numFmtId="%d"/>`, c.builtIn)
	for i, code := range c.formats {
		own += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, 56+i, html.EscapeString(code))
		styles += fmt.Sprintf(`<xf numFmtId="%d"/>`, 56+i)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, text := range map[string]string{
		"_rels/.rels": `<R><Relationship Type="x/officeDocument" Target="/book.xml"/></R>`,
		"_rels/book.xml.rels": `<R><Relationship Id="1" Target="a%20sheet.xml"/><Relationship Type="x/styles" Target="./looks.xml"/>` +
			`<Relationship Type="x/sharedStrings" Target="Words.xml"/></R>`,
		"book.xml":    `<workbook><sheets><sheet name="S" id="1"/></sheets>` + c.about + `</workbook>`,
		"a sheet.xml": "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"looks.xml":   "<styleSheet><numFmts>" + own + "</numFmts><cellXfs>" + styles + "</cellXfs></styleSheet>",
		"words.xml":   "<sst>" + c.shared + "</sst>",
	} {
		w, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

// loaded gives the lines of a table's plain copy, and then its notices.
func loaded(table *Table) string {
	plain, _ := os.ReadFile(table.Files[0])
	text := strings.TrimSpace(strings.NewReplacer(",\n", " ", `"`, "").Replace(string(plain)))
	for _, n := range table.Notices {
		text += " " + cmp.Or(string(n.Kind), string(n.Code))
	}
	return text
}

func TestCellsOfASheet(t *testing.T) {
	const zero, five, onLoad = "<c><f>1</f><v>0</v></c>", "<c><f>1</f><v>5</v></c>", `<calcPr fullCalcOnLoad="1"/>`
	const first = `<c t="s"><v>0</v></c>`
	for _, c := range []bookCase{
		{cells: "0.30000000000000004|2.4500000000000002|5.5E-2|434.99999999999994", want: "decimal 0.3 2.45 0.055 435"},
		{cells: "1234567890123456", want: "integer 1234567890123456"},
		{cells: "7|" + zero + "|3", about: onLoad, want: "integer 7 3 linesSkipped unsavedFormulas"},
		{cells: zero + "|" + five, about: onLoad, want: "integer 0 5 staleFormulas"},
		{cells: zero + "|" + zero, want: "integer 0 0 staleFormulas"},
		{cells: zero + "|" + five, want: "integer 0 5"},
		{cells: "501@1|2134.0@1|73301@1", formats: []string{"00000"}, want: "string 00501 02134 73301"},
		{cells: "45718@1", formats: []string{"0.00"}, want: "integer 45718"},
		{cells: "45718", builtIn: 81, want: "date 2025-03-02"},
		{cells: "0@1", formats: []string{"d/m/yy"}, about: `<workbookPr date1904="true"/>`, want: "date 1904-01-01"},
		{cells: "1@1|2@2|3", formats: []string{`"£"0`, `0\ [$€-407]`}, want: "string £1 €2 3 keptAsText"},
		{cells: "1@1|2@2", formats: []string{`[$$-409]0`, `[$$-C09]0`}, want: "string $1 AUD2 keptAsText"},
		{cells: "1@1|2@2", formats: []string{`0 "CHF"`, `0\ \z\ł`}, as: catalog.Integer, want: "integer 1 2"},
		{cells: "1@1|2@2|3|4@3", formats: []string{`[$USD] 0`, `_("$"* 0_)`, `0_€ "PCS"`}, builtIn: 44, want: "integer 1 2 3 4"},
		{cells: "1@1|" + first, formats: []string{`\$0`}, shared: "<si><t>€2</t></si>", want: "string $1 €2 keptAsText"},
		{cells: "0.25|0.5", builtIn: 46, want: "string 06:00:00 12:00:00 keptAsText"},
		{cells: "0.25|1.5", builtIn: 20, want: "string 06:00:00 36:00:00 keptAsText"},
		{cells: "0.25|1.5", builtIn: 20, as: catalog.Float, want: "float 6 36 durationUnit"},
		{cells: "1.34375@1|-0.5@1", formats: []string{"[mm]:ss"}, as: catalog.Float, want: "float 32.25 -12 durationUnit"},
		{name: "Lieferdatum", cells: "45688|45717", want: "integer 45688 45717 dateSerials"},
		{name: "Lieferdatum", cells: "45688|45717", as: catalog.Date, want: "date 2025-01-31 2025-03-01"},
		{name: "salary", cells: "45688|45717", want: "integer 45688 45717"},
		{name: "day", cells: "1|2", want: "integer 1 2"},
		{cells: first, shared: "<si><r><t>a_x000B_</t></r><r><t>_x005F_x0041_</t></r><rPh><t>no</t></rPh></si>", want: "string a\v_x0041_"},
		{cells: first, shared: "<si><t>a\v</t></si>", want: `"Words.xml" is damaged (illegal character code U+000B)`},
		{cells: first, want: "points to text that the workbook lacks"},
		{cells: "1|<c><v>2</c>|3", want: "is damaged"},
	} {
		var opts datasets.Options
		if c.as != "" {
			opts.Types = map[string]catalog.Kind{cmp.Or(c.name, "v"): c.as}
		}
		if table, err := read(t, datasets.XLSX, c.pack(t), opts); err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %s", c.cells, err, c.want)
			}
		} else if got := fmt.Sprint(table.Columns[0].Type.Kind, " ", loaded(table)); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.cells, c.formats, got, c.want)
		}
	}
}

func TestSharedStringsSpill(t *testing.T) {
	s, texts := sharedStrings{scratch: t.TempDir(), bounds: []int64{0}}, []string{"a", strings.Repeat("b", heldStrings), "", "c"}
	defer s.Close()
	for _, text := range texts {
		if err := s.add(text); err != nil {
			t.Fatal(err)
		}
	}
	for i, want := range texts {
		if got, err := s.at(fmt.Sprint(i)); got != want || err != nil || len(s.held) != 1 {
			t.Errorf("string %d is %.9q, %v, with %d bytes held", i, got, err, len(s.held))
		}
	}
}
