package chart

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// pivotRest heads the column of the rest of a top.
const pivotRest = "(other)"

// unpivot turns the columns of a pivot back into a key, which comes after the others. It returns nil if they
// must stay columns: when options name them, or when more is worked out from them.
func unpivot(p *result.Page, rows []result.Row, req query.Groups, key string, opts Options) *result.Page {
	keys := len(req.GroupBy) - 1
	var measures []string
	for _, m := range req.Measures {
		measures = append(measures, m.As)
	}
	for _, d := range req.Derive {
		measures = append(measures, d.As)
	}
	cells := p.Columns[keys:]
	headings := headingsOf(cells, measures)
	if headings == nil || slices.ContainsFunc(cells, func(c result.Column) bool {
		return c.Name == opts.X || slices.Contains(opts.Y, c.Name) || slices.Contains(measures[len(req.Measures):], c.Name)
	}) {
		return nil
	}
	long := &result.Page{Envelope: p.Envelope, Notes: []string{result.SkippedNullsNote, result.DataFromNote, result.DataThroughNote}}
	long.Columns = append(slices.Clone(p.Columns[:keys]), result.Column{Name: key, Kind: kindOf(headings)})
	long.Units = map[string]string{}
	for i, name := range measures {
		long.Columns, long.Units[name] = append(long.Columns, result.Column{Name: name, Kind: cells[i].Kind}), p.Units[cells[i].Name]
	}
	for _, row := range rows {
		skipped := render.Skipped(p, row)
		for h, heading := range headings {
			first := keys + h*len(measures)
			value, absent := catalog.Value{Kind: long.Columns[keys].Kind, Text: heading}, row.Absent
			switch heading {
			case pivotRest:
				absent = append(slices.Clone(absent), keys)
			case render.Null:
				value = catalog.Value{}
			}
			own := map[string]int64{}
			for i, name := range measures {
				own[name] = skipped[p.Columns[first+i].Name]
			}
			note, _ := json.Marshal(own) // counts always encode
			long.Rows = append(long.Rows, result.Row{
				Values: slices.Concat(row.Values[:keys], []catalog.Value{value}, row.Values[first:first+len(measures)]),
				Notes:  []catalog.Value{{Kind: catalog.JSON, Text: string(note)}, render.Note(p, row, result.DataFromNote), render.Note(p, row, result.DataThroughNote)},
				Absent: absent,
			})
		}
	}
	return long
}

// PivotHeading words the name of a column of a pivot by some key: as a period, if it starts with one.
func PivotHeading(name string, key query.Group) string {
	grain, _, _ := bucket(key)
	heading, measure, _ := strings.Cut(name, " ")
	start := catalog.Value{Kind: kindOf([]string{heading}), Text: heading}
	if _, isTime := start.Time(); grain == "" || !isTime && start.Kind != catalog.Integer {
		return name
	}
	return strings.TrimSpace(Period(start, grain) + " " + measure)
}

// namePeriods labels the columns of a pivot by time, and marks those that are unfinished.
func (f *frame) namePeriods(key query.Group) {
	grain, _, _ := bucket(key)
	for _, c := range f.columns {
		heading, _, _ := strings.Cut(c.name, " ")
		start := catalog.Value{Kind: kindOf([]string{heading}), Text: heading}
		if grain == "" || c.isKey {
			continue
		}
		if label := PivotHeading(c.name, key); label != c.name {
			c.label = clean(label)
		}
		if slices.ContainsFunc(f.page.Notices, func(n result.Notice) bool { return n.In == "" && slices.Contains(n.Buckets, start) }) {
			c.unfinished = Period(start, grain)
		}
	}
}

// headingsOf reads the pivot's values from the names of its columns, or returns nil if they don't follow the measures.
func headingsOf(cells []result.Column, measures []string) (headings []string) {
	if len(cells)%len(measures) != 0 {
		return nil
	}
	for i, c := range cells {
		heading, ok := c.Name, true
		if len(measures) > 1 {
			heading, ok = strings.CutSuffix(c.Name, " "+measures[i%len(measures)])
		}
		if !ok {
			return nil
		}
		if i%len(measures) == 0 {
			headings = append(headings, heading)
		}
	}
	return headings
}

// kindOf returns the type that all of a pivot's values are written in.
func kindOf(headings []string) catalog.Kind {
	for _, kind := range []catalog.Kind{catalog.Date, catalog.Timestamp, catalog.TimestampTZ, catalog.Integer, catalog.Decimal} {
		if !slices.ContainsFunc(headings, func(text string) bool { return text != pivotRest && text != render.Null && !isOfKind(text, kind) }) {
			return kind
		}
	}
	return catalog.String
}

func isOfKind(text string, kind catalog.Kind) bool {
	if kind.Dated() {
		_, ok := catalog.Value{Kind: kind, Text: text}.Time()
		return ok
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == text || kind == catalog.Decimal && strings.Contains(text, ".") && isConstant(text)
}
