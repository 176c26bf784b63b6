package sqlgen

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// spellings holds the SQL of each function that is not simply called by its name: {0} to {2} are its arguments, {*} all of
// them, and {type} its type. Each is atomic, so precedence never matters.
var spellings = map[ir.Fn]string{
	ir.Not:     "(NOT {0})",
	ir.NotTrue: "({0} IS NOT TRUE)",
	ir.IsNull:  "({0} IS NULL)",
	ir.NotNull: "({0} IS NOT NULL)",
	ir.Equal:   "({0} = {1})",
	ir.Same:    "({0} IS NOT DISTINCT FROM {1})",
	ir.Less:    "({0} < {1})",
	ir.AtMost:  "({0} <= {1})",
	ir.Greater: "({0} > {1})",
	ir.AtLeast: "({0} >= {1})",
	ir.Between: "({0} BETWEEN {1} AND {2})",
	ir.In:      "({0} IN {1})",
	ir.NotNaN:  "(NOT isnan({0}))",
	ir.When:    "(CASE WHEN {0} THEN {1} END)",
	ir.Cast:    "CAST({0} AS {type})",
	ir.TryCast: "TRY_CAST({0} AS {type})",
	ir.Int32:   "CAST({0} AS INTEGER)",

	ir.TextList:  `from_json({0}, '["VARCHAR"]')`,
	ir.InstantOf: "make_timestamp(epoch_us(CAST({0} AS TIMESTAMPTZ)))",
	ir.Append:    "({0} || {1})",
	ir.NumbersIn: "TRY_CAST(json_extract({0}, '$[*]')::VARCHAR[] AS DOUBLE[])",
	ir.Wildcard:  "({0} LIKE {1})",
	ir.TrimZeros: `regexp_replace({0}, '^(-?\d+)(?:(\.\d*[1-9])0*|\.0+)$', '\1\2')`,

	ir.Add:       "CAST({0} + {1} AS {type})",
	ir.Subtract:  "CAST({0} - {1} AS {type})",
	ir.Multiply:  "CAST({0} * {1} AS {type})",
	ir.Divide:    "({0} / nullif({1}, 0))",
	ir.Quotient:  "({0} // {1})",
	ir.Remainder: "({0} % {1})",
	ir.Round:     "CAST(round({*}) AS {type})",

	ir.Series: "unnest(generate_series({*}))",

	ir.WallTime:    "timezone({1}, make_timestamptz(epoch_us({0})))",
	ir.Instant:     "make_timestamp(epoch_us(timezone({1}, {0})))",
	ir.Truncate:    "CAST(date_trunc({*}) AS {type})",
	ir.DaysBetween: "CAST({1} - {0} AS BIGINT)",
	ir.AddDays:     "({0} + CAST({1} AS INTEGER))",
	ir.AddMonths:   "CAST({0} + to_months(CAST({1} AS INTEGER)) AS {type})",

	ir.CountRows:     "count(*)",
	ir.CountDistinct: "count(DISTINCT {0})",
	ir.NthLeast:      "min({*})[{1}]",
	ir.NthGreatest:   "max({*})[{1}]",
	ir.LagPresent:    "lag({*} IGNORE NULLS)",
	ir.LeadPresent:   "lead({*} IGNORE NULLS)",
}

func apply(fn ir.Fn, of catalog.Type, args []string) string {
	switch fn {
	case ir.And:
		return "(" + strings.Join(args, " AND ") + ")"
	case ir.Or:
		return "(" + strings.Join(args, " OR ") + ")"
	case ir.Pick:
		return "[" + strings.Join(args[1:], ", ") + "][" + args[0] + " + 1]"
	case ir.Case:
		sql := "CASE"
		for ; len(args) > 1; args = args[2:] {
			sql += " WHEN " + args[0] + " THEN " + args[1]
		}
		if len(args) == 1 {
			sql += " ELSE " + args[0]
		}
		return "CAST(" + sql + " END AS " + Type(of) + ")"
	default:
		spelling, special := spellings[fn]
		if !special {
			return string(fn) + "(" + strings.Join(args, ", ") + ")"
		}
		return fillIn(spelling, of, args)
	}
}

func fillIn(spelling string, of catalog.Type, args []string) string {
	var sql strings.Builder
	for {
		before, rest, found := strings.Cut(spelling, "{")
		if sql.WriteString(before); !found {
			return sql.String()
		}
		var hole string
		switch hole, spelling, _ = strings.Cut(rest, "}"); hole {
		case "type":
			sql.WriteString(Type(of))
		case "*":
			sql.WriteString(strings.Join(args, ", "))
		default:
			sql.WriteString(args[hole[0]-'0'])
		}
	}
}
