package findings

import (
	"context"
	"fmt"

	"github.com/candor/candor/catalog"
)

// sums are those of each amount over some rows.
type sums struct {
	rows int64
	sum  []float64
	// values counts what was added.
	values []int64
}

// label is a text that could mark totals, and the sums of its rows.
type label struct {
	text string
	sums
	// total is the verdict, and overlap says that the other rows add up to more.
	total, overlap bool
}

// labelled is a field's rows, divided by label.
type labelled struct {
	*Field
	amounts []*Field
	labels  []*label
	// rest are the rows whose text could not mark a total.
	rest sums
	more bool
}

// addend is an amount that can be added up without overflow. It is null if it is no finite number.
func addend(f *Field) string {
	if f.Type.Kind == catalog.Float {
		return f.in("CASE WHEN abs({}) < 1e290 THEN {} END")
	}
	return f.in("{}::DOUBLE")
}

func (t *Table) sumByLabel(ctx context.Context, f *Field, amounts []*Field) (*labelled, error) {
	none := func() sums { return sums{sum: make([]float64, len(amounts)), values: make([]int64, len(amounts))} }
	l := &labelled{Field: f, amounts: amounts, rest: none()}
	group := f.SQL // a few texts are sooner all added up than tested in each row
	if f.Distinct > fewValues {
		group = fmt.Sprintf("CASE WHEN %s THEN %s END", f.totalLabelSQL(), f.SQL)
	}
	values := joined(amounts, func(a *Field) string { return fmt.Sprintf("sum(%s), count(%[1]s)", addend(a)) })
	// If there are too many labels, a grand total is among the largest.
	sql := fmt.Sprintf("SELECT %s AS label, count(*), %s FROM {rows} GROUP BY 1 ORDER BY label IS NOT NULL, abs(sum(%s)) DESC, label LIMIT %d",
		group, values, addend(amounts[0]), mostLabels+1)
	return l, t.each(ctx, sql, func(r row) {
		into := &l.rest
		if text := r.text(0); mayLabelTotal(text) {
			l.labels = append(l.labels, &label{text: text, sums: none()})
			into = &l.labels[len(l.labels)-1].sums
		}
		into.rows, l.more = into.rows+r.int(1), r.index == mostLabels
		for i := range amounts {
			into.sum[i], into.values[i] = into.sum[i]+r.float(2+2*i), into.values[i]+r.int(3+2*i)
		}
	})
}

// largestOfRest counts the texts that could not mark a total, and returns the size of their largest sum of each amount.
func (t *Table) largestOfRest(ctx context.Context, l *labelled) (texts int64, largest []float64, err error) {
	sizes := joined(l.amounts, func(a *Field) string { return "abs(sum(" + addend(a) + "))" })
	// Given any_value, DuckDB tests each group and not each row.
	sql := fmt.Sprintf("SELECT count(*), max(COLUMNS(* EXCLUDE label)) FROM (SELECT any_value(%s) AS label, %s FROM {rows} GROUP BY %[1]s) WHERE label IS NOT NULL AND NOT %[3]s",
		l.SQL, sizes, totalLabelSQL("label", l.Distinct > fewValues))
	err = t.each(ctx, sql, func(r row) {
		texts = r.int(0)
		for i := range l.amounts {
			largest = append(largest, r.float(1+i))
		}
	})
	return texts, largest, err
}
