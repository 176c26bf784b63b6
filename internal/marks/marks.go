// Package marks gathers what a page says beside single rows, so that it can be said of a
// plain table, which has no place for it.
package marks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// The notices of an export.
const (
	PeriodInPart  catalog.NoticeCode = "periodInPart"
	NullBecause   catalog.NoticeCode = "nullBecause"
	TextEscaped   catalog.NoticeCode = "textEscaped"
	ColumnRenamed catalog.NoticeCode = "columnRenamed"
)

// Tally counts the marks of a result.
type Tally struct {
	keys    []query.Group
	periods map[catalog.Value]span
	nulls   map[string]map[result.Reason]int64
	escaped map[string]int64
	headers int64
}

// span is the part of a period that has data. An end that is "" is the period's own.
type span struct{ from, through string }

// New returns an empty tally for the answer to a request.
func New(req query.Paged) *Tally {
	groups, _ := req.(query.Groups)
	return &Tally{keys: groups.GroupBy, periods: map[catalog.Value]span{}, nulls: map[string]map[result.Reason]int64{}, escaped: map[string]int64{}}
}

// Period records that the data starts or ends within a period. Either end may be null.
func (t *Tally) Period(key, from, through catalog.Value) {
	have := t.periods[key]
	t.periods[key] = span{cmp.Or(have.from, from.Text), cmp.Or(have.through, through.Text)}
}

// Null records the reason for some of a column's nulls.
func (t *Tally) Null(column string, reason result.Reason, rows int64) {
	if t.nulls[column] == nil {
		t.nulls[column] = map[result.Reason]int64{}
	}
	t.nulls[column][reason] += rows
}

// Escaped records that some of a column's cells got an apostrophe.
func (t *Tally) Escaped(column string, cells int64) {
	if cells > 0 {
		t.escaped[column] += cells
	}
}

// EscapedHeader records the names in a header that get an apostrophe.
func (t *Tally) EscapedHeader(header []catalog.Value) {
	for _, name := range header {
		if runs(name) {
			t.headers++
		}
	}
}

func runs(v catalog.Value) bool {
	return v.Kind == catalog.String && strings.IndexAny(v.Text, result.FormulaStarts) == 0
}

// Notices words the tally.
func (t *Tally) Notices() (notices []result.Notice) {
	add := func(code catalog.NoticeCode, parts message.Message) {
		notices = append(notices, result.Notice{Code: code, Parts: parts})
	}
	if said := t.Periods(); said != "" {
		add(PeriodInPart, message.Fact("%s", said).Fix("don't compare them with whole ones"))
	}
	var nulls, escaped []string
	for _, column := range slices.Sorted(maps.Keys(t.nulls)) {
		var reasons []string
		for _, reason := range slices.Sorted(maps.Keys(t.nulls[column])) {
			reasons = append(reasons, humanize.Comma(t.nulls[column][reason])+": "+Because(reason))
		}
		nulls = append(nulls, catalog.Quote(column)+" ("+strings.Join(reasons, ", ")+")")
	}
	if nulls != nil {
		add(NullBecause, message.Fact("Some cells are empty because no value could be worked out, in %s", Listed(nulls)).Fix("don't read them as 0"))
	}
	for _, column := range slices.Sorted(maps.Keys(t.escaped)) {
		escaped = append(escaped, catalog.Quote(column)+" ("+humanize.Comma(t.escaped[column])+")")
	}
	if t.headers > 0 {
		escaped = slices.Insert(escaped, 0, "the header ("+humanize.Comma(t.headers)+")")
	}
	if escaped != nil {
		add(TextEscaped, message.Fact("A ' was put before text that a spreadsheet would run as a formula, in %s", Listed(escaped)).Fix("--raw leaves it as it is"))
	}
	return notices
}

// Periods names each period that the data covers only in part, or returns "".
func (t *Tally) Periods(except ...catalog.Value) string {
	var said []string
	for _, key := range slices.SortedFunc(maps.Keys(t.periods), func(a, b catalog.Value) int { return strings.Compare(a.Text, b.Text) }) {
		if slices.Contains(except, key) {
			continue
		}
		text := "data"
		if from := t.periods[key].from; from != "" {
			text += " from " + toTheMinute(from)
		}
		if through := t.periods[key].through; through != "" {
			text += " through " + toTheMinute(through)
		}
		said = append(said, key.Text+" ("+text+")")
	}
	if said == nil {
		return ""
	}
	return "Some periods are incomplete: " + strings.Join(said, ", ")
}

func toTheMinute(moment string) string { return moment[:min(len(moment), len("2006-01-02T15:04"))] }

// Listed joins entries, and counts those that are too many to show.
func Listed(entries []string) string {
	shown, count := result.Bounded(entries)
	if count > 0 {
		shown = append(slices.Clip(shown), "and "+humanize.Comma(int64(count-len(shown)))+" more")
	}
	return strings.Join(shown, ", ")
}
