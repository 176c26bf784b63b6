package render

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/marks"
)

// Note returns one of a row's notes, or null.
func Note(p *result.Page, row result.Row, name string) catalog.Value {
	if i := slices.Index(p.Notes, name); i >= 0 {
		return row.Notes[i]
	}
	return catalog.Value{}
}

// Skipped returns the nulls that each measure of a row passed over.
func Skipped(p *result.Page, row result.Row) map[string]int64 {
	counts := map[string]int64{}
	for name, count := range cells(Note(p, row, result.SkippedNullsNote)) {
		counts[name] = number(count)
	}
	return counts
}

// number reads a count, which is 0 if it is null.
func number(count catalog.Value) int64 {
	n, _ := strconv.ParseInt(count.Text, 10, 64)
	return n
}

// Unfinished reports whether a row's time bucket is cut short by the data, the filter or the snapshot.
func Unfinished(p *result.Page, row result.Row) bool {
	return !Note(p, row, result.DataFromNote).IsNull() || !Note(p, row, result.DataThroughNote).IsNull() || inPartialPeriod(p, row)
}

func inPartialPeriod(p *result.Page, row result.Row) bool {
	// The first dated value of a group is its bucket.
	i := slices.IndexFunc(p.Columns, func(c result.Column) bool { return c.Kind.Dated() })
	return i >= 0 && slices.ContainsFunc(p.Notices, func(n result.Notice) bool {
		// The buckets of any other result are not this page's.
		return (n.In == "" || n.In == p.Entity) && slices.Contains(n.Buckets, row.Values[i])
	})
}

// because words the reason for a null.
func because(reason catalog.Value) string {
	return marks.Because(result.Reason(reason.Text))
}

func dataEnds(p *result.Page, row result.Row) (said []string) {
	if from := Note(p, row, result.DataFromNote); !from.IsNull() {
		said = append(said, "data from "+from.Text[:min(len(from.Text), len("2006-01-02T15:04"))])
	}
	if through := Note(p, row, result.DataThroughNote); !through.IsNull() {
		said = append(said, "data through "+through.Text[:min(len(through.Text), len("2006-01-02T15:04"))])
	}
	return said
}

// remarks puts a row's notes into words.
func remarks(p *result.Page, row result.Row) string {
	said := dataEnds(p, row)
	if said == nil && inPartialPeriod(p, row) {
		said = append(said, "partial")
	}
	skipped, why := Skipped(p, row), cells(Note(p, row, result.NullBecauseNote))
	for _, name := range slices.Sorted(maps.Keys(skipped)) {
		said = append(said, Count(skipped[name], "null")+" skipped in "+name)
	}
	for _, name := range slices.Sorted(maps.Keys(why)) {
		said = append(said, name+": "+because(why[name]))
	}
	return strings.Join(said, "; ")
}

// Tabulate lays a page out. If brief, floats that were worked out are rounded.
func Tabulate(p *result.Page, brief bool) Table {
	if p.Changes != nil {
		return tabulateChanges(p)
	}
	t, grouped := Table{Rows: make([][]string, len(p.Rows))}, slices.Contains(p.Notes, result.RowsNote)
	add := func(header string, kind catalog.Kind, cell func(result.Row) string) {
		t.Headers, t.Numeric, t.Rigid = append(t.Headers, header), append(t.Numeric, kind.Numeric()), append(t.Rigid, kind.Dated())
		for i, row := range p.Rows {
			t.Rows[i] = append(t.Rows[i], cell(row))
		}
	}
	counted := false
	for column, c := range p.Columns {
		places := -1
		if brief && grouped && c.Kind == catalog.Float {
			places = decimalPlaces(p, column)
		}
		add(c.Name, c.Kind, func(row result.Row) string { return rounded(Cell(p, row, column), places) })
		counted = counted || !slices.ContainsFunc(p.Rows, func(row result.Row) bool { return row.Values[column] != Note(p, row, result.RowsNote) })
	}
	if grouped && !counted {
		add(result.RowsNote, catalog.Integer, func(row result.Row) string { return Note(p, row, result.RowsNote).Text })
	}
	if slices.ContainsFunc(p.Rows, func(row result.Row) bool { return remarks(p, row) != "" }) {
		add("note", catalog.String, func(row result.Row) string { return remarks(p, row) })
		t.Noted = true
	}
	return t
}

// decimalPlaces returns enough to show three digits of a column's smallest value, or -1 if its values are short as they are.
func decimalPlaces(p *result.Page, column int) int {
	places, longest := 2, 0
	for _, row := range p.Rows {
		_, fraction, _ := strings.Cut(row.Values[column].Text, ".")
		if f, err := strconv.ParseFloat(row.Values[column].Text, 64); err == nil && f != 0 && math.Abs(f) < 1 {
			places = max(places, 2-int(math.Floor(math.Log10(math.Abs(f)))))
		}
		longest = max(longest, len(fraction))
	}
	if places > 8 || longest <= 6 {
		return -1
	}
	return places
}

func rounded(text string, places int) string {
	if f, err := strconv.ParseFloat(text, 64); err == nil && places >= 0 && math.Abs(f) < 1e15 {
		return strconv.FormatFloat(f, 'f', places, 64)
	}
	return text
}

// flatNotes are the notes that are columns of a plain table as they stand.
var flatNotes = []string{result.RowsNote, result.SubtotalNote, result.OtherNote}

// FlatHeader names the columns of a page as a plain table, as an export does.
func FlatHeader(p *result.Page) (header []catalog.Value) {
	for _, c := range p.Columns {
		header = append(header, catalog.Value{Kind: catalog.String, Text: c.Name})
	}
	for _, note := range flatNotes {
		if slices.Contains(p.Notes, note) {
			header = append(header, catalog.Value{Kind: catalog.String, Text: note})
		}
	}
	for _, name := range p.Skipping {
		header = append(header, catalog.Value{Kind: catalog.String, Text: result.SkippedNullsNote + "." + name})
	}
	return header
}

// FlatRow returns the values that go under [FlatHeader].
func FlatRow(p *result.Page, row result.Row) []catalog.Value {
	values := slices.Clip(row.Values)
	for _, note := range flatNotes {
		if slices.Contains(p.Notes, note) {
			values = append(values, Note(p, row, note))
		}
	}
	skipped := Skipped(p, row)
	for _, name := range p.Skipping {
		values = append(values, catalog.Value{Kind: catalog.Integer, Text: strconv.FormatInt(skipped[name], 10)})
	}
	return values
}
