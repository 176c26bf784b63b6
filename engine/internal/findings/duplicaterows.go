package findings

import (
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
	// spans hold the places of all those rows.
	spans [][2]int64
}

// duplicateRows finds whole rows that repeat, and not by chance.
func (t *Table) duplicateRows(ctx context.Context, fields []*Field, known Known) ([]catalog.Finding, error) {
	identifies := func(f *Field) bool { return f.Identifies() || f.DistinctExact && f.Distinct == t.Rows }
	if t.Rows < 2*shortestRun || len(fields) == 0 || slices.ContainsFunc(fields, identifies) || known.holds(fields) {
		return nil, nil
	}
	if may, err := t.mayRepeat(ctx, fields); err != nil || !may {
		return nil, err
	}
	r, err := t.repeats(ctx, fields)
	if err != nil || r.extra == 0 {
		return nil, err
	}
	unique, err := t.uniqueWithout(ctx, fields, r)
	if err != nil || len(unique) == 0 && !r.inOrder {
		return nil, err
	}
	return []catalog.Finding{{Code: catalog.DuplicateRows, Rows: r.extra, Fields: unique, Spans: r.spans}}, nil
}

// repeats tells rows apart by a 64-bit hash, so that memory does not grow with their width.
func (t *Table) repeats(ctx context.Context, fields []*Field) (r repeats, err error) {
	// The rows of a run first occur one after another, and each last occurs as far on.
	sql := fmt.Sprintf(`SELECT sum(n - 1)::BIGINT, max(n), count(*) FILTER (ahead = earliest + %[3]d),
		min(earliest), max(earliest), min(latest), max(latest) FROM (
		SELECT n, earliest, latest, lead(earliest, %[3]d) OVER (PARTITION BY latest - earliest ORDER BY earliest) AS ahead FROM (
		SELECT count(*) AS n, min(place) AS earliest, max(place) AS latest FROM (
		SELECT %[1]s AS content, %[2]s AS place FROM {rows}) GROUP BY content HAVING n > 1))`, hashOf(fields), t.place(), shortestRun-1)
	err = t.each(ctx, sql, func(got row) {
		r = repeats{extra: got.int(0), copies: got.int(1), inOrder: got.int(2) > 0}
		switch {
		case t.Narrowed: // the places are not those in the snapshot
		case r.copies == 2:
			r.spans = [][2]int64{{got.int(3), got.int(4)}, {got.int(5), got.int(6)}}
		default:
			r.spans = [][2]int64{{got.int(3), got.int(6)}}
		}
	})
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
		return f.couldIdentify() && (f.Distinct == distinct || !f.DistinctExact && 3*f.Distinct > 2*distinct)
	})
	ids := where(candidates, func(f *Field) bool { return catalog.IDLike(f.Name) })
	for _, f := range slices.Concat(ids, where(candidates, func(f *Field) bool { return !slices.Contains(ids, f) })) {
		if extra, err := t.extraValues(ctx, f); err != nil || extra == r.extra {
			return []string{f.Name}, err
		}
	}
	return nil, nil
}

// couldIdentify reports whether a field is of a kind that names rows, and has a value in each.
func (f *Field) couldIdentify() bool {
	kind := f.Type.Kind
	return f.Nulls == 0 && (kind == catalog.String || kind == catalog.Integer || kind.Dated())
}

// place numbers the rows in order, with no holes: those out of scope must not break a run.
func (t *Table) place() string {
	if t.Narrowed {
		return "row_number() OVER (ORDER BY rowid)"
	}
	return "rowid"
}
