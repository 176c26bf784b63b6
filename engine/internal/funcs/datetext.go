package funcs

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/datepattern"
)

// dateTexts are the functions that write and read times by a pattern.
func dateTexts() []Func {
	return []Func{{
		Name: "formatDate", Returns: catalog.String,
		Params:  []Param{param("t", dated), param("pattern", constantText("%Y-%m", "%Y", "%Y-%m-%d", "%d/%m/%Y %H:%M:%S", "%a %-d %b %y"))},
		Doc:     "t as text, by a pattern of % codes; a date has the time 00:00",
		Example: "formatDate(day, '%b %Y')", Gives: `"Jan 2025" "Feb 2025" "Feb 2025" "Mar 2025"`,
		Build: formatDate,
	}, {
		Name:   "parseDate",
		Params: []Param{param("text", text), param("pattern", constantText("%d/%m/%Y", "%Y-%m-%d", "%Y", "%Y-%m-%d %H:%M"))},
		Doc: "the date that all of the text spells, spaces around it aside, or a timestamp if the pattern has a time of day; " +
			"a month or day that the pattern lacks is 1",
		Example: "parseDate('2/3/2025', '%d/%m/%Y')", Gives: `"2025-03-02"`,
		Fails: result.NotConvertible, Build: parseDate,
	}}
}

func formatDate(c *Call) ir.Expr {
	pattern := c.constant(1)
	if _, err := datepattern.Split(pattern); err != nil {
		return c.refuse(1, err)
	}
	for layout, bucket := range bucketPatterns {
		if bucket.pattern == pattern {
			c.move, c.Buckets = &ir.Move{Unit: bucket.unit, Layout: layout}, c.Values[0]
		}
	}
	return ir.Apply("strftime", ir.Text, c.Clock.Wall(c.Args[0]), literal.Text(pattern))
}

// parseDate checks the text's shape first. DuckDB alone would read 25 as the year 25, and "epoch" as 1900.
func parseDate(c *Call) ir.Expr {
	pattern := strings.Trim(c.constant(1), " ")
	shape, timed, err := datepattern.ReadingShape(pattern, "parseDate")
	if err != nil {
		return c.refuse(1, err)
	}
	trimmed := ir.Apply("trim", ir.Text, c.Args[0], ir.Word(" "))
	shaped := ir.Choose(ir.Test(ir.Matches, trimmed, literal.Text(shape)), trimmed)
	read := ir.Apply("try_strptime", ir.Timestamp, shaped, literal.Text(pattern))
	if timed {
		return read
	}
	return ir.Convert(read, ir.Date)
}
