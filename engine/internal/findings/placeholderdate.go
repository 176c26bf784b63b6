package findings

import (
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
)

// placeholderDays are the zeros and limits of common systems, and the usual ways to write "never".
const placeholderDays vocabulary = `0001-01-01 1000-01-01 1601-01-01 1753-01-01 1800-01-01 1899-12-30 1899-12-31 1900-01-01 1901-01-01
	1904-01-01 1969-12-31 1970-01-01 2038-01-19 2099-01-01 2099-12-31 2100-01-01 2199-12-31 2999-01-01 2999-12-31 3000-01-01
	4712-12-31 9999-01-01 9999-09-09 9999-12-31`

// splitPlaceholderDays takes from the ends of some days, which are in order, those that stand for no date.
func splitPlaceholderDays(days []day) (genuine, placeholders []day) {
	const fiveYears = 5*365 + 1
	ordinary := func(d day) bool { return !placeholderDays.has(d.String()) }
	first := slices.IndexFunc(days, ordinary)
	if first < 0 {
		return days, nil
	}
	last := len(days) - 1
	for !ordinary(days[last]) {
		last--
	}
	rest := days[first : last+1]
	span, least := days[last]-days[first], day(fiveYears)
	// 1900-01-01 belongs with 1950-01-01 and 2000-01-01.
	if all(rest, func(d day) bool { return d.time().YearDay() == 1 }) {
		for i := 1; i < len(rest); i++ {
			least = max(least, 2*(rest[i]-rest[i-1]))
		}
	}
	for _, d := range days {
		if distance := max(days[first]-d, d-days[last]); distance > least && 3*distance > span+distance {
			placeholders = append(placeholders, d)
		} else {
			genuine = append(genuine, d)
		}
	}
	return genuine, placeholders
}

// datePlaceholders counts the values that fall on some days. A timestamp may have several on each.
func (t *Table) datePlaceholders(ctx context.Context, f *Field, days []day) error {
	const mostValues = 5
	if len(days) == 0 {
		return nil
	}
	if f.Complete() && f.Type.Kind == catalog.Date {
		for _, d := range days {
			i := slices.IndexFunc(f.Top, func(v catalog.Frequency) bool { return v.Value == d.String() })
			f.add(placeholder(f.Top[i]))
		}
		return nil
	}
	list := joined(days, func(d day) string { return "DATE '" + d.String() + "'" })
	sql := fmt.Sprintf("SELECT * FROM (SELECT {}, count(*) FROM {rows} WHERE {}::DATE IN (%s) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %d) ORDER BY 1", list, mostValues)
	return t.each(ctx, f.in(sql), func(r row) {
		f.add(placeholder(catalog.Frequency{Value: r.value(0, f.Type.Kind).Text, Count: r.int(1)}))
	})
}
