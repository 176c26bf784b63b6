package tabular

import (
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/internal/lazy"
)

// aggregate matches a formula that only sums up a range, or a column of a table. It may round the result.
var aggregate = lazy.Regexp(`^(?:ROUND\()?(?:SUM|AVERAGEA?|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL|AGGREGATE)\((?:\d+, ?)*` +
	`(?:\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)|\w*\[[^\[\]@]+\])\)(?:, ?\d\))?$`)

// computedFrom returns the first line that a formula of a row sums up in its own column, or 0 if none does.
// A table's column counts as starting at line 1, but only under SUBTOTAL, which is what its row of totals has.
func computedFrom(row []cellMarkup, line int) int {
	for i, c := range row {
		if c.Formula == nil {
			continue
		}
		found := aggregate().FindStringSubmatch(*c.Formula)
		if found == nil {
			continue
		}
		if found[1] == "" && (*c.Formula)[:3] == "SUB" {
			return 1
		}
		own, _ := excelize.ColumnNumberToName(i + 1)
		from, _ := strconv.Atoi(found[2])
		if to, _ := strconv.Atoi(found[4]); found[1] == own && found[3] == own && from < to && to < line {
			return from
		}
	}
	return 0
}
