package findings

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// markSubtotals marks each label whose rows hold the sum of those since the last such row.
func (t *Table) markSubtotals(ctx context.Context, l *labelled) error {
	// Of many rows a few match by chance, so then half must.
	const fewRows = 10
	doubted := map[string]*label{}
	for _, c := range l.labels {
		if (!c.total || c.overlap) && (plainTotal().MatchString(c.text) || l.Distinct <= fewValues && 2*c.rows < l.rest.rows) {
			doubted[c.text] = c
		}
	}
	if len(doubted) == 0 {
		return nil
	}
	var addends, matches []string
	for i, a := range l.amounts {
		addends = append(addends, fmt.Sprintf("%s AS a%d", addend(a), i))
		own, others := fmt.Sprintf("sum(CASE WHEN label IS NOT NULL THEN a%d END)", i), fmt.Sprintf("sum(CASE WHEN label IS NULL THEN a%d END)", i)
		matches = append(matches, fmt.Sprintf("abs(%s - %s) < %v * abs(%[1]s)", own, others, sumTolerance))
	}
	sql := fmt.Sprintf(`SELECT label, count(*), count(*) FILTER (parts > 1) FROM (
		SELECT any_value(label) AS label, count(*) - 1 AS parts FROM (
		SELECT *, count(label) OVER (ORDER BY place ROWS UNBOUNDED PRECEDING) - (label IS NOT NULL)::INTEGER AS section FROM (
		SELECT rowid AS place, CASE WHEN %s THEN %s END AS label, %s FROM {rows})) GROUP BY section HAVING %s) GROUP BY label`,
		l.totalLabelSQL(), l.SQL, strings.Join(addends, ", "), strings.Join(matches, " OR "))
	return t.each(ctx, sql, func(r row) {
		c := doubted[r.text(0)]
		if c == nil {
			return
		}
		matched := 2*r.int(2) > c.rows // a name may well equal the one row before it
		if plainTotal().MatchString(c.text) {
			matched = c.rows <= fewRows || 2*r.int(1) >= c.rows
		}
		if matched {
			c.total, c.overlap = true, false
		}
	})
}

// keptRow is a row that ended a part, and that ingest kept though it looked like a total.
type keptRow struct {
	place int64
	// labels are its texts that could mark a total.
	labels map[*Field]string
}

// keptRows reads those at some places that are in the table.
func (t *Table) keptRows(ctx context.Context, labelling []*Field, places []int64) (rows []keptRow, err error) {
	if len(places) == 0 {
		return nil, nil
	}
	rowIDs := joined(places, func(place int64) string { return fmt.Sprint(place - 1) })
	sql := fmt.Sprintf("SELECT rowid + 1, %s FROM {rows} WHERE rowid IN (%s) ORDER BY 1", columns(labelling), rowIDs)
	err = t.each(ctx, sql, func(r row) {
		kept := keptRow{place: r.int(0), labels: map[*Field]string{}}
		for i, f := range labelling {
			if text := r.text(1 + i); mayLabelTotal(text) {
				kept.labels[f] = text
			}
		}
		rows = append(rows, kept)
	})
	return rows, err
}

// markKept marks the labels of kept rows, but not a name such as All Saints on a row of ordinary size.
func (l *labelled) markKept(rows []keptRow) {
	for _, c := range l.labels {
		if !slices.ContainsFunc(rows, func(row keptRow) bool { return row.labels[l.Field] == c.text }) {
			continue
		}
		c.total = c.total || plainTotal().MatchString(c.text)
		for i := range l.amounts {
			c.total = c.total || l.outweighs(c, i)
		}
	}
}
