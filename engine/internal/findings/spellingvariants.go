package findings

import (
	"context"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/profile"
)

const (
	// fewValues is the most that a field may have for any second spelling to count.
	fewValues = 256
	// These bound what is kept. A text of more bytes than longestSpelling is prose, and no label.
	mostSpelled, mostSpellings, longestSpelling = 200, 20, 500
)

// spellingVariants finds values that are equal but for case, spaces or accents.
func (t *Table) spellingVariants(ctx context.Context, fields []*Field) error {
	doubted := where(fields, func(f *Field) bool {
		values, known := f.every()
		return f.isText() && (f.Distinct <= fewValues || 2*f.Distinct <= t.Rows) && (!known || !plainlyDistinct(values))
	})
	doubted, err := t.oftenVaried(ctx, doubted)
	if err != nil {
		return err
	}
	// The values that have the most rows in their rarer spellings come first.
	sql := fmt.Sprintf(`WITH spelled AS MATERIALIZED (
			SELECT k, v, n, %s AS folded FROM (SELECT k, v, count(*) AS n FROM {rows} WHERE strlen(v) <= %d GROUP BY k, v)),
		varied AS (
			SELECT k, folded, row_number() OVER (PARTITION BY k ORDER BY rarer DESC, folded) AS place,
				(sum(rarer) OVER (PARTITION BY k))::BIGINT AS rarer_rows, sum(spellings) OVER (PARTITION BY k) AS spellings
			FROM (SELECT k, folded, sum(n) - max(n) AS rarer, count(*) AS spellings FROM spelled GROUP BY k, folded HAVING count(*) > 1)
			QUALIFY place <= %d)
		SELECT k, place, v, n, rarer_rows, spellings::BIGINT FROM varied JOIN spelled USING (k, folded)
		QUALIFY row_number() OVER (PARTITION BY k, place ORDER BY n DESC, v) <= %d ORDER BY k, place, n DESC, v`,
		profile.Folded, longestSpelling, mostSpelled, mostSpellings)
	found, listed := map[*Field]*catalog.Finding{}, map[*Field]int64{}
	err = t.eachStacked(ctx, doubted, "{}", sql, func(f *Field, r row) {
		if found[f] == nil {
			found[f] = &catalog.Finding{Code: catalog.SpellingVariants, Rows: r.int(4)}
		}
		of, place := found[f], int(r.int(1))
		if place > len(of.Spellings) {
			of.Spellings = append(of.Spellings, nil)
		}
		of.Spellings[place-1] = append(of.Spellings[place-1], catalog.Frequency{Value: r.text(2), Count: r.int(3)})
		listed[f]++
		of.More = listed[f] < r.int(5)
	})
	for f, of := range found {
		if f.Distinct <= fewValues || 100*of.Rows >= t.Rows {
			f.add(*of)
		}
	}
	return err
}

// oftenVaried leaves out the fields of very many values in which a sample shows that
// rarer spellings are well under 1% of rows. It errs less than once in a hundred million.
func (t *Table) oftenVaried(ctx context.Context, fields []*Field) ([]*Field, error) {
	// At 1%, a sample of m rows is expected to hold m²/100/rows that differ from another in it.
	const expected, fewest = 40, 10
	sampled := int64(math.Sqrt(100 * expected * float64(t.Rows)))
	rare := map[*Field]bool{}
	for _, f := range where(fields, func(f *Field) bool { return f.Distinct > max(fewValues, sampled) }) {
		sql := fmt.Sprintf(`SELECT sum(rarer)::BIGINT FROM (SELECT sum(n) - max(n) AS rarer FROM (
			SELECT %s AS v, count(*) AS n FROM {rows} WHERE hash(rowid) %% %d = 0 GROUP BY 1) GROUP BY %s)`, f.SQL, t.Rows/sampled, profile.Folded)
		if err := t.each(ctx, sql, func(r row) { rare[f] = r.int(0) < fewest }); err != nil {
			return nil, err
		}
	}
	return where(fields, func(f *Field) bool { return !rare[f] }), nil
}

// plainlyDistinct reports whether some values are ASCII, and differ in more than case and spaces.
func plainlyDistinct(values []catalog.Frequency) bool {
	seen := make(map[string]bool, len(values))
	for _, v := range values {
		key := strings.Join(strings.Fields(strings.ToLower(v.Value)), " ")
		if seen[key] || strings.ContainsFunc(v.Value, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf }) {
			return false
		}
		seen[key] = true
	}
	return true
}
