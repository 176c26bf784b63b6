package findings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/lazy"
)

const (
	totalWords = `(?:(?:grand|overall|sub)[ -]?)?(?:totals?|totaal|totale|totalt|sum|summe|summa|suma|somme|gesamt\w*|insgesamt|razem|итого|всего|合計|合计|总计)`
	// A label that could be a total's has one of these. Go and DuckDB read them alike.
	totalStart = `(?i)^\s*(?:(?:` + totalWords + `|overall|all)(?:$|[\s:(])|(?:world|worldwide|global)\s*$)`
	totalEnd   = `(?i) (?:sub)?total$`
	// longestLabel is in bytes.
	longestLabel = 100
)

var (
	totalLabel    = lazy.Regexp(totalStart + "|" + totalEnd)
	startsAsTotal = lazy.Regexp(totalStart)
	// plainTotal leaves out what may as well be a name, such as All Saints, Total Recall or World.
	plainTotal = lazy.Regexp(`(?i)^\s*` + totalWords + `\s*($|[:(])|` + totalEnd)
	// remainder labels the rows that no other label covers.
	remainder = lazy.Regexp(`(?i)^\s*all (others?|remaining|else)\b`)
)

func mayLabelTotal(text string) bool {
	return len(text) <= longestLabel && totalLabel().MatchString(text) && !remainder().MatchString(text)
}

// resemblesTotal is true wherever totalLabelSQL is.
func resemblesTotal(v catalog.Frequency) bool {
	return strings.HasSuffix(v.Value, "otal") || strings.HasSuffix(v.Value, "OTAL") || startsAsTotal().MatchString(v.Value)
}

// totalLabelSQL is true where a text has totalStart or totalEnd. Most texts are settled by their first
// and last letters, several times faster. Among many values, one of several words must start with a capital.
func totalLabelSQL(text string, many bool) string {
	start := "unicode({}) IN (9, 32, 65, 71, 73, 79, 82, 83, 84, 87) OR unicode({}) > 127" // blanks, AGIORSTW and other scripts
	if many {
		start += " OR strlen({}) <= 9 AND unicode({}) IN (97, 103, 105, 111, 114, 115, 116, 119) AND NOT contains({}, ' ')"
	} else {
		start += " OR unicode({}) IN (97, 103, 105, 111, 114, 115, 116, 119)"
	}
	sql := fmt.Sprintf("(CASE WHEN suffix({}, 'otal') OR suffix({}, 'OTAL') THEN regexp_matches({}, %s) WHEN %s THEN regexp_matches({}, %s) ELSE false END)",
		sqlgen.Quote(totalStart+"|"+totalEnd), start, sqlgen.Quote(totalStart))
	return strings.ReplaceAll(sql, "{}", text)
}

func (f *Field) totalLabelSQL() string { return totalLabelSQL(f.SQL, f.Distinct > fewValues) }

// labelling returns the fields in which some text could label a total.
func (t *Table) labelling(ctx context.Context, fields []*Field) ([]*Field, error) {
	texts := where(fields, (*Field).isText)
	unlisted := where(texts, func(f *Field) bool {
		return !f.labelsSought && int64(len(f.Top)) < f.Distinct && (f.Values == nil || slices.ContainsFunc(f.Values, resemblesTotal))
	})
	err := t.eachStacked(ctx, unlisted, "{}", "SELECT DISTINCT k FROM {rows} WHERE "+totalLabelSQL("v", true), func(f *Field, _ row) { f.labelsTotals = true })
	for _, f := range unlisted {
		f.labelsSought = err == nil
	}
	return where(texts, func(f *Field) bool {
		return f.labelsTotals || slices.ContainsFunc(f.Top, func(v catalog.Frequency) bool { return mayLabelTotal(v.Value) })
	}), err
}
