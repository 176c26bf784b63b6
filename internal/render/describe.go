package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// Entities lays a list out.
func Entities(entities []result.ListedEntity) Table {
	t := Table{Headers: []string{"entity", "rows", "fields", "as of", "age", "description"}, Numeric: []bool{false, true, true}, Rigid: []bool{3: true, 4: true}}
	for _, e := range entities {
		if e.Error != nil {
			t.Rows = append(t.Rows, []string{e.Name, Null, Null, Null, Null, string(e.Error.Code)})
			continue
		}
		f, rows := e.Freshness[0], e.Kind
		if e.Rows != nil {
			rows = humanize.Comma(*e.Rows)
		}
		t.Rows = append(t.Rows, []string{e.Name, rows, fmt.Sprint(*e.FieldCount), f.SnapshotAt.Format("2006-01-02"), strings.TrimSuffix(Age(f), " old"), e.Description})
	}
	return t
}

// Fields lays a description's fields out. On a narrow screen, timestamps show only their dates.
func Fields(d *result.Description, width int) Table {
	t := Table{Headers: []string{"field", "type", "nulls", "distinct", "spread", "values"}, Numeric: []bool{2: true, 3: true}}
	for _, f := range d.Fields {
		if narrow := 0 < width && width < 120; narrow && f.Type.Dated() && !f.Min.IsNull() {
			f.Min, f.Max = dateOf(*f.Min), dateOf(*f.Max)
		}
		nulls, distinct := "", ""
		if f.Nulls > 0 {
			nulls = share(f.Nulls, d.Rows)
		}
		if f.Distinct != nil {
			if distinct = humanize.Comma(*f.Distinct); !*f.DistinctExact {
				distinct = "~" + distinct
			}
		}
		t.Rows = append(t.Rows, []string{f.Name, string(f.Type), cmp.Or(nulls, "0"), distinct, sparkline(f.Histogram), values(f, d.Rows)})
	}
	return t
}

func dateOf(v catalog.Value) *catalog.Value {
	v.Text, _, _ = strings.Cut(v.Text, "T")
	return &v
}

// share writes a percentage that is 0 or 100 only if it truly is.
func share(part, whole int64) string {
	percent := 100 * float64(part) / float64(whole)
	switch {
	case part > 0 && percent < 1:
		return "<1%"
	case part < whole && percent > 99:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", percent)
}

func values(f result.Field, rows int64) string {
	var said, top []string
	if f.TopValues != nil && (len(*f.TopValues) > 0 && (*f.TopValues)[0].Count > max(1, rows/100) || f.Min == nil) {
		for _, v := range *f.TopValues {
			top = append(top, Text(v.Value)+" "+share(v.Count, rows))
		}
	}
	if f.Min != nil && !f.Min.IsNull() && (f.Type != catalog.String && *f.Distinct > 1 || top == nil) {
		said = append(said, Text(*f.Min)+" to "+Text(*f.Max))
	}
	if f.NaNs > 0 {
		said = append(said, Count(f.NaNs, "NaN"))
	}
	if top != nil {
		said = append(said, strings.Join(top[:min(len(top), 5)], ", ")+strings.Repeat(", …", min(1, int(*f.Distinct)-min(len(top), 5))))
	}
	return strings.Join(said, "; ")
}

func sparkline(counts []int64) (line string) {
	for _, n := range counts {
		levels := []rune(" ▁▂▃▄▅▆▇█")
		line += string(levels[(n*8+slices.Max(counts)-1)/max(1, slices.Max(counts))])
	}
	return line
}

// About writes what a description says beside its fields.
func (s Screen) About(d *result.Description) {
	for _, f := range d.Fields {
		if said := aboutField(f); said != "" {
			s.Line("%s: %s", f.Name, said)
		}
	}
	s.meaning(d.Meaning)
	if d.Key != nil {
		s.Line("Key: %s", strings.Join(d.Key, ", "))
	}
	for _, r := range d.Relationships {
		var keys []string
		for _, own := range slices.Sorted(maps.Keys(r.Keys)) {
			keys = append(keys, own+" = "+r.Keys[own])
		}
		s.Line("Relationship %s: to %s %s, on %s (%s)", r.Name, map[string]string{"toOne": "one of", "toMany": "many"}[r.Kind], r.To, strings.Join(keys, ", "), r.Origin)
	}
	s.Freshness(d.Freshness, d.Notices)
	if d.SnapshotCount > 1 {
		s.line(faint, "", fmt.Sprintf("%s are kept; candor snapshots lists them", Count(int64(d.SnapshotCount), "snapshot")))
	}
	if d.Restricted {
		s.Warn("This role sees only some of the rows, and these figures are of those.")
	}
	s.Withheld(d.Redacted)
	s.named(d.Definitions)
	s.Notices(d.Noticed, nil)
	s.Findings(d.Findings, d.FindingsCount)
	s.ExpectedFindings(d.ExpectedFindings, d.ExpectedFindingsCount)
}
