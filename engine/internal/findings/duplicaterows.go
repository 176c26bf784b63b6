package findings

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
)

// Rows repeat by chance too. They were loaded twice if a field with fewestIdentified
// values is unique but for the repeats, or if shortestRun different rows repeat in order.
const fewestIdentified, shortestRun = 20, 10

// repeats describes the rows that are equal in some fields.
type repeats struct {
	// extra counts all but the first of each, and copies is the most that are equal.
	extra, copies int64
	inOrder       bool
}

// duplicateRows finds whole rows that repeat, and not by chance.
func (t *Table) duplicateRows(ctx context.Context, fields []*Field, known Known) ([]catalog.Finding, error) {
	identifies := func(f *Field) bool { return f.Identifies() || f.DistinctExact && f.Distinct == t.Rows }
	if t.Rows < 2*shortestRun || len(fields) == 0 || slices.ContainsFunc(fields, identifies) || known.holds(fields) {
		return nil, nil
	}
	// Where a few fields tell all rows apart, the others need not be read.
	if few := t.telling(fields); len(few) < len(fields) {
		if extra, err := t.extraRows(ctx, "hash("+columns(few)+")", "true"); err != nil || extra == 0 {
			return nil, err
		}
	}
	r, err := t.repeats(ctx, fields)
	if err != nil || r.extra == 0 {
		return nil, err
	}
	unique, err := t.uniqueWithout(ctx, fields, r)
	if err != nil || len(unique) == 0 && !r.inOrder {
		return nil, err
	}
	return []catalog.Finding{{Code: catalog.DuplicateRows, Rows: r.extra, Fields: unique}}, nil
}

// telling returns the fewest fields that would tell all rows apart if they were
// independent, with a wide margin as they seldom are. Text is slow to read, so it comes last.
func (t *Table) telling(fields []*Field) []*Field {
	const margin = 1e4
	worth := func(f *Field) int64 {
		if f.Type.Kind.Numeric() || f.Type.Kind.Dated() {
			return f.Distinct
		}
		return f.Distinct / 100
	}
	sorted := slices.SortedStableFunc(slices.Values(fields), func(a, b *Field) int { return cmp.Compare(worth(b), worth(a)) })
	combinations := 1.0
	for i, f := range sorted {
		if combinations *= float64(max(f.Distinct, 1)); combinations > margin*float64(t.Rows)*float64(t.Rows) {
			return sorted[:i+1]
		}
	}
	return fields
}

// repeats tells rows apart by a 64-bit hash, so that memory does not grow with their width.
func (t *Table) repeats(ctx context.Context, fields []*Field) (r repeats, err error) {
	place := "rowid"
	if t.Narrowed { // rows out of scope must not break a run
		place = "row_number() OVER (ORDER BY rowid)"
	}
	// The rows of a run first occur one after another, and each last occurs as far on.
	sql := fmt.Sprintf(`SELECT sum(n - 1)::BIGINT, max(n), count(*) FILTER (ahead = earliest + %[3]d) FROM (
		SELECT n, earliest, lead(earliest, %[3]d) OVER (PARTITION BY latest - earliest ORDER BY earliest) AS ahead FROM (
		SELECT count(*) AS n, min(place) AS earliest, max(place) AS latest FROM (
		SELECT hash(%[1]s) AS content, %[2]s AS place FROM {rows}) GROUP BY content HAVING n > 1))`, columns(fields), place, shortestRun-1)
	err = t.each(ctx, sql, func(got row) { r = repeats{extra: got.int(0), copies: got.int(1), inOrder: got.int(2) > 0} })
	return r, err
}

// uniqueWithout names a field that would identify the rows if none repeated, if there is one.
func (t *Table) uniqueWithout(ctx context.Context, fields []*Field, r repeats) ([]string, error) {
	distinct := t.Rows - r.extra
	// A lone field is unique without its repeats, and so is the product in a long list of sales at fixed prices.
	varying := where(fields, func(f *Field) bool { return f.Distinct > 1 })
	if len(varying) < 2 || distinct < fewestIdentified || r.extra > distinct && t.Rows != distinct*r.copies {
		return nil, nil
	}
	candidates := where(fields, func(f *Field) bool {
		kind := f.Type.Kind
		near := f.Distinct == distinct || !f.DistinctExact && 3*f.Distinct > 2*distinct
		return near && f.Nulls == 0 && (kind == catalog.String || kind == catalog.Integer || kind.Dated())
	})
	ids := where(candidates, func(f *Field) bool { return catalog.IDLike(f.Name) })
	for _, f := range slices.Concat(ids, where(candidates, func(f *Field) bool { return !slices.Contains(ids, f) })) {
		if extra, err := t.extraValues(ctx, f); err != nil || extra == r.extra {
			return []string{f.Name}, err
		}
	}
	return nil, nil
}
