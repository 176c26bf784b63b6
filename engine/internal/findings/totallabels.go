package findings

import (
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/lazy"
)

const (
	totalWords = `(?:(?:grand|overall|sub)[ -]?)?(?:totals?|totaal|totale|totalt|sum|summe|summa|suma|somme|gesamt\w*|insgesamt|razem|итого|всего|合計|合计|总计)`
	// totalPattern matches a label that could be a total's. Go and DuckDB read it alike.
	totalPattern = `(?i)^(?:\s*(?:(?:` + totalWords + `|overall|all)(?:$|[\s:(])|(?:world|worldwide|global)\s*$)|.* (?:sub)?total\s*$)`
	// longestLabel is in bytes.
	longestLabel = 100
)

var (
	totalLabel = lazy.Regexp(totalPattern)
	// plainTotal leaves out what may as well be a name, such as All Saints, Total Recall or World.
	plainTotal = lazy.Regexp(`(?i)^\s*` + totalWords + `\s*($|[:(])| (sub)?total\s*$`)
	// remainder labels the rows that no other label covers.
	remainder = lazy.Regexp(`(?i)^\s*all (others?|remaining|else)\b`)
)

func mayLabelTotal(text string) bool {
	return len(text) <= longestLabel && totalLabel().MatchString(text) && !remainder().MatchString(text)
}

// totalLabelSQL is true where a text matches totalPattern. Most are settled by their
// first or last letters, which is several times faster.
func totalLabelSQL(text string) string {
	return fmt.Sprintf(`CASE WHEN strlen(%[1]s) > %[2]d THEN false
		WHEN ascii(%[1]s) <= 32 OR ascii(%[1]s) > 127 OR (ascii(%[1]s) | 32) IN (97, 103, 105, 111, 114, 115, 116, 119)
			OR suffix(%[1]s, 'tal') OR suffix(%[1]s, 'TAL') OR suffix(%[1]s, 'l ') OR suffix(%[1]s, 'L ') THEN regexp_matches(%[1]s, %[3]s) ELSE false END`,
		text, longestLabel, sqlgen.Quote(totalPattern))
}

// labelling returns the fields in which some text could label a total.
func (t *Table) labelling(ctx context.Context, fields []*Field) ([]*Field, error) {
	texts := where(fields, (*Field).isText)
	labels := map[*Field]bool{}
	unlisted := where(texts, func(f *Field) bool { return !f.Complete() })
	err := t.eachStacked(ctx, unlisted, "{}", "SELECT DISTINCT k FROM {rows} WHERE "+totalLabelSQL("v"), func(f *Field, _ row) { labels[f] = true })
	return where(texts, func(f *Field) bool {
		return labels[f] || slices.ContainsFunc(f.Top, func(v catalog.Frequency) bool { return mayLabelTotal(v.Value) })
	}), err
}
