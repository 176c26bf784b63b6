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
	if len(few) == len(fields) && t.Rows <= headRows {
		return true, nil
	}
	content := "hash(" + columns(few) + ")"
	if t.Rows > headRows {
		// A run takes in one of every shortestRun rows, and so do repeats of all the rows.
		if sampled, err := t.sampleRepeats(ctx, content); err != nil || sampled {
			return sampled, err
		}
		if nearly, err := t.nearlyIdentified(ctx, fields, content); err != nil || !nearly {
			return false, err
		}
	}
	extra, err := t.extraRows(ctx, content, "true")
	return extra > 0, err
}

// telling returns the fewest fields that would tell all rows apart if they were
// independent, with a wide margin as they seldom are. Text is slow to read, so it comes last.
func (t *Table) telling(fields []*Field) []*Field {
	const margin = 1e4
	sorted := slices.SortedStableFunc(slices.Values(fields), func(a, b *Field) int { return cmp.Compare(b.Distinct, a.Distinct) })
	sorted = slices.Concat(where(sorted, func(f *Field) bool { return !f.isText() }), where(sorted, (*Field).isText))
	combinations := 1.0
	for i, f := range sorted {
		if combinations *= float64(max(f.Distinct, 1)); combinations > margin*float64(t.Rows)*float64(t.Rows) {
			return sorted[:i+1]
		}
	}
	return fields
}

// sampleRepeats reports whether one of every shortestRun rows has its content in any other row.
func (t *Table) sampleRepeats(ctx context.Context, content string) (repeated bool, err error) {
	sql := fmt.Sprintf(`WITH sampled AS MATERIALIZED (SELECT DISTINCT content FROM (SELECT %s AS content, %s AS place FROM {rows}) WHERE place %% %d = 0)
		SELECT count(*) - (SELECT count(*) FROM sampled) FROM {rows} WHERE %[1]s IN (FROM sampled)`, content, t.place(), shortestRun)
	err = t.each(ctx, sql, func(r row) { repeated = r.int(0) > 0 })
	return repeated, err
}

// nearlyIdentified reports whether some field has many values, and in the first rows
// repeats only where the content does.
func (t *Table) nearlyIdentified(ctx context.Context, fields []*Field, content string) (nearly bool, err error) {
	const mostTried = 20
	candidates := where(fields, func(f *Field) bool { return f.couldIdentify() && 3*f.Distinct >= t.Rows })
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
