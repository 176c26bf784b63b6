package findings

import (
	"context"
	"math/bits"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
)

// day counts from 1970-01-01. A timestamptz falls on its day in UTC.
type day int

const secondsPerDay = 24 * 60 * 60

func dayOf(t time.Time) day {
	year, month, date := t.Date()
	return day(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

func (d day) time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d day) String() string { return d.time().Format(time.DateOnly) }

// weekday is 0 for a Thursday, as day 0 was one.
func (d day) weekday() int { return (int(d)%7 + 7) % 7 }

// month counts from January of the year 0.
func (d day) month() int {
	year, month, _ := d.time().Date()
	return 12*year + int(month) - 1
}

func firstOfMonth(month int) day {
	return dayOf(time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC))
}

// dates applies the rules that look at the days on which a field has values.
func (t *Table) dates(ctx context.Context, fields []*Field) error {
	dated := where(fields, func(f *Field) bool { return f.Type.Kind.Dated() })
	for batch := range slices.Chunk(dated, t.batchSize()) {
		days, err := t.days(ctx, batch)
		if err != nil {
			return err
		}
		for _, f := range batch {
			slices.Sort(days[f])
			genuine, placeholders := splitPlaceholderDays(slices.Compact(days[f]))
			if err := t.datePlaceholders(ctx, f, placeholders); err != nil {
				return err
			}
			f.findings.Step = stepOf(genuine)
			for _, gap := range gaps(genuine, f.findings.Step) {
				f.add(gap)
			}
		}
	}
	return nil
}

// days returns each field's, in no order and perhaps more than once.
func (t *Table) days(ctx context.Context, fields []*Field) (map[*Field][]day, error) {
	days := map[*Field][]day{}
	var unlisted []*Field
	for _, f := range fields {
		values, known := f.every()
		if !known {
			unlisted = append(unlisted, f)
			continue
		}
		for _, top := range values {
			if at, ok := (catalog.Value{Kind: f.Type.Kind, Text: top.Value}).Time(); ok {
				days[f] = append(days[f], dayOf(at))
			}
		}
	}
	// A row of the result has a bit for each of 32 days, so that few rows are read.
	err := t.eachStacked(ctx, unlisted, "{}::DATE", `SELECT k, d >> 5, bit_or(1::BIGINT << (d & 31)) FROM (
		SELECT k, v - DATE '1970-01-01' AS d FROM (SELECT DISTINCT k, v FROM {rows}) WHERE v BETWEEN DATE '0000-01-01' AND DATE '9999-12-31') GROUP BY 1, 2`,
		func(f *Field, r row) {
			for first, set := day(r.int(1)<<5), uint64(r.int(2)); set != 0; set &= set - 1 {
				days[f] = append(days[f], first+day(bits.TrailingZeros64(set)))
			}
		})
	return days, err
}
