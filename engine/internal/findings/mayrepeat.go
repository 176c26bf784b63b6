package findings

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// headRows is how many rows are read for a first look. Most fields that repeat do so early.
const headRows = 20_000

// mayRepeat is false if no repeats could make a finding. It is several times cheaper
// than grouping all the rows by all the fields.
func (t *Table) mayRepeat(ctx context.Context, fields []*Field) (bool, error) {
	few := t.telling(fields)
	if few == nil && min(float64(t.Rows), combinations(fields)) <= headRows {
		return true, nil // there are few groups
	}
	if t.Rows <= headRows {
		extra, err := t.extraRows(ctx, hashOf(few), "true")
		return extra > 0, err
	}
	// A run takes in one of every so many rows.
	content, every := hashOf(few), int64(shortestRun)
	if few == nil {
		few = fields
		// Single rows repeat by chance, so pairs are compared. Past a million rows, that is
		// sure to find only a run of one row in 100,000.
		content, every = fmt.Sprintf("hash(%s, lag(%[1]s) OVER (%s))", hashOf(few), t.order()), max(shortestRun-1, t.Rows/110_000)
	}
	if nearly, err := t.nearlyIdentified(ctx, fields, hashOf(few)); err != nil || nearly {
		return nearly, err
	}
	return t.sampleRepeats(ctx, content, every)
}

func hashOf(fields []*Field) string { return "hash(" + columns(fields) + ")" }

// telling returns the fewest fields that would tell all rows apart if they were
// independent, with a wide margin as they seldom are, or nil. Text is slow to read, so it comes last.
func (t *Table) telling(fields []*Field) []*Field {
	const margin = 1e4
	sorted := slices.SortedStableFunc(slices.Values(fields), func(a, b *Field) int { return cmp.Compare(b.Distinct, a.Distinct) })
	sorted = slices.Concat(where(sorted, func(f *Field) bool { return !f.isText() }), where(sorted, (*Field).isText))
	product := 1.0
	for i := range sorted {
		if product *= combinations(sorted[i : i+1]); product > margin*float64(t.Rows)*float64(t.Rows) {
			return sorted[:i+1]
		}
	}
	return nil
}

// combinations is about the most different rows that some fields could make.
func combinations(fields []*Field) float64 {
	product := 1.0
	for _, f := range fields {
		product *= float64(max(f.Distinct, 1))
	}
	return product
}

// sampleRepeats reports whether one of every so many rows has its content in any other row.
func (t *Table) sampleRepeats(ctx context.Context, content string, every int64) (repeated bool, err error) {
	sql := fmt.Sprintf(`WITH sampled AS MATERIALIZED (SELECT DISTINCT content FROM (SELECT %s AS content, %s AS place FROM {rows}) WHERE place %% %d = 0)
		SELECT count(*) - (SELECT count(*) FROM sampled) FROM (SELECT %[1]s AS content FROM {rows}) WHERE content IN (FROM sampled)`, content, t.place(), every)
	err = t.each(ctx, sql, func(r row) { repeated = r.int(0) > 0 })
	return repeated, err
}

// nearlyIdentified reports whether a field with about the most values repeats, in the first
// rows, only where the content does.
func (t *Table) nearlyIdentified(ctx context.Context, fields []*Field, content string) (nearly bool, err error) {
	const mostTried = 20
	most := slices.MaxFunc(fields, func(a, b *Field) int { return cmp.Compare(a.Distinct, b.Distinct) }).Distinct
	candidates := where(fields, func(f *Field) bool { return f.couldIdentify() && 2*f.Distinct >= most })
	if len(candidates) == 0 || len(candidates) > mostTried {
		return len(candidates) > 0, nil
	}
	counts := joined(candidates, func(f *Field) string { return f.in("count(DISTINCT hash({}))") })
	sql := fmt.Sprintf("SELECT count(DISTINCT content), %s FROM (SELECT %s AS content, %s FROM {rows} LIMIT %d)", counts, content, columns(candidates), headRows)
	err = t.each(ctx, sql, func(r row) {
		for i := range candidates {
			nearly = nearly || r.int(1+i) >= r.int(0)
		}
	})
	return nearly, err
}

// order is what a window needs to see the rows in source order, which a plain scan keeps.
func (t *Table) order() string {
	if t.Narrowed {
		return "ORDER BY rowid"
	}
	return ""
}
