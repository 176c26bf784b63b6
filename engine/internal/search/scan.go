package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/profile"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// Scan is some text fields of one entity, to be read in one statement.
type Scan struct {
	Entity string
	// Fields are sorted, and Rows yields their values in that order.
	Fields []string
	Rows   sqlgen.Statement
	Run    func(context.Context, sqlgen.Statement) (*duck.Table, error)
}

// InRows returns up to limit of the best matches in a scan, and how many there are in all.
func (t *Text) InRows(ctx context.Context, s Scan, limit int64) (hits []Hit, total int64, err error) {
	table, err := s.Run(ctx, t.statement(s, limit))
	if err != nil {
		return nil, 0, err
	}
	defer table.Release()
	for row := range table.Rows() {
		found := catalog.Frequency{Value: table.Value(row, 1, catalog.String).Text, Count: table.Int(row, 2)}
		hits = append(hits, valueHit(s.Entity, s.Fields[table.Int(row, 0)], found, grade(table.Int(row, 3)), int(table.Int(row, 4))))
		total = table.Int(row, 5)
	}
	return hits, total, nil
}

// statement sifts the rows with one pattern, which passes all that is not ASCII, and
// then folds and grades each distinct value that is left.
func (t *Text) statement(s Scan, limit int64) sqlgen.Statement {
	params := slices.Clone(s.Rows.Params)
	matches := func(column, pattern string) string {
		params = append(params, pattern)
		return fmt.Sprintf("regexp_matches(%s, $%d)", column, len(params))
	}
	var grades strings.Builder
	for g, patterns := range t.rules {
		var tests []string
		for _, p := range patterns {
			tests = append(tests, matches("folded", p.String()))
		}
		if tests != nil {
			fmt.Fprintf(&grades, " WHEN %s THEN %d", strings.Join(tests, " AND "), g)
		}
	}
	columns := make([]string, len(s.Fields))
	for i := range columns {
		columns[i] = fmt.Sprint("text", i)
	}
	rows := profile.Source{From: fmt.Sprintf("(%s) AS scoped(%s)", s.Rows.SQL, strings.Join(columns, ", "))}
	// Each OFFSET 0 keeps the next step from being moved down to every row.
	sql := fmt.Sprintf(`SELECT k, left(v, %d), n, grade, strlen(v), count(*) OVER () FROM (
		SELECT k, v, n, CASE%s END AS grade FROM (
		SELECT k, v, count(*) AS n, %s AS folded FROM %s WHERE %s GROUP BY k, v OFFSET 0) OFFSET 0)
		WHERE grade IS NOT NULL ORDER BY grade, n DESC, strlen(v), k, v LIMIT %d`,
		longText+1, grades.String(), profile.Folded, rows.Stacked(columns), matches("v", `[^\x00-\x7f]|(?i)`+t.sieve), limit)
	return sqlgen.Statement{SQL: sql, Params: params}
}
