package sqlgen

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/plan"
)

// spellings holds each function's SQL: {0} and {1} are its arguments, {*} all of
// them, and {type} its type. Each is atomic, so precedence never matters.
var spellings = map[plan.Fn]string{
	plan.Not:      "(NOT {0})",
	plan.NotTrue:  "({0} IS NOT TRUE)",
	plan.Coalesce: "coalesce({*})",
	plan.IsNull:   "({0} IS NULL)",
	plan.NotNull:  "({0} IS NOT NULL)",
	plan.Equal:    "({0} = {1})",
	plan.Same:     "({0} IS NOT DISTINCT FROM {1})",
	plan.Less:     "({0} < {1})",
	plan.AtMost:   "({0} <= {1})",
	plan.Greater:  "({0} > {1})",
	plan.AtLeast:  "({0} >= {1})",
	plan.In:       "({0} IN {1})",
	plan.NotNaN:   "(NOT isnan({0}))",
	plan.Finite:   "isfinite({0})",
	plan.Cast:     "CAST({0} AS {type})",
	plan.TryCast:  "TRY_CAST({0} AS {type})",

	plan.Lower:      "lower({0})",
	plan.Left:       "left({*})",
	plan.Length:     "length({0})",
	plan.Contains:   "contains({*})",
	plan.StartsWith: "starts_with({*})",
	plan.EndsWith:   "ends_with({*})",
	plan.Wildcard:   "({0} LIKE {1})",
	plan.Similarity: "jaro_winkler_similarity({*})",
	plan.TrimZeros:  `regexp_replace({0}, '^(-?\d+)(?:(\.\d*[1-9])0*|\.0+)$', '\1\2')`,
	plan.Matches:    "regexp_full_match({*})",

	plan.Add:       "CAST({0} + {1} AS {type})",
	plan.Subtract:  "CAST({0} - {1} AS {type})",
	plan.Multiply:  "CAST({0} * {1} AS {type})",
	plan.Divide:    "({0} / nullif({1}, 0))",
	plan.Quotient:  "({0} // {1})",
	plan.Remainder: "({0} % {1})",
	plan.Abs:       "abs({0})",
	plan.Floor:     "floor({0})",
	plan.Round:     "CAST(round({*}) AS {type})",

	plan.Greatest: "greatest({*})",
	plan.Series:   "unnest(generate_series({*}))",
	plan.Fail:     "error({0})",

	plan.WallTime:    "timezone({1}, make_timestamptz(epoch_us({0})))",
	plan.Instant:     "make_timestamp(epoch_us(timezone({1}, {0})))",
	plan.Truncate:    "CAST(date_trunc({*}) AS {type})",
	plan.DatePart:    "date_part({*})",
	plan.Micros:      "epoch_us({0})",
	plan.Nanos:       "epoch_ns({0})",
	plan.FromMicros:  "make_timestamp({0})",
	plan.DaysBetween: "CAST({1} - {0} AS BIGINT)",
	plan.AddDays:     "({0} + CAST({1} AS INTEGER))",
	plan.AddMonths:   "CAST({0} + to_months(CAST({1} AS INTEGER)) AS DATE)",

	plan.CountRows:     "count(*)",
	plan.Count:         "count({0})",
	plan.CountDistinct: "count(DISTINCT {0})",
	plan.Sum:           "sum({0})",
	plan.Avg:           "avg({0})",
	plan.Min:           "min({0})",
	plan.Max:           "max({0})",
	plan.Percentile:    "quantile_cont({*})",
	plan.StdDev:        "stddev_samp({0})",

	plan.Rank:      "rank()",
	plan.RowNumber: "row_number()",
	plan.Lag:       "lag({0})",
	plan.Lead:      "lead({0})",
	plan.First:     "first_value({0})",
}

func apply(fn plan.Fn, of catalog.Type, args []string) string {
	switch fn {
	case plan.And:
		return "(" + strings.Join(args, " AND ") + ")"
	case plan.Or:
		return "(" + strings.Join(args, " OR ") + ")"
	case plan.Pick:
		return "[" + strings.Join(args[1:], ", ") + "][" + args[0] + " + 1]"
	case plan.Case:
		sql := "CASE"
		for ; len(args) > 1; args = args[2:] {
			sql += " WHEN " + args[0] + " THEN " + args[1]
		}
		if len(args) == 1 {
			sql += " ELSE " + args[0]
		}
		return "CAST(" + sql + " END AS " + Type(of) + ")"
	default:
		padded := slices.Concat(args, []string{"", ""})
		return strings.NewReplacer("{0}", padded[0], "{1}", padded[1], "{*}", strings.Join(args, ", "), "{type}", Type(of)).Replace(spellings[fn])
	}
}
