package ingest

import (
	"fmt"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// value is SQL that gives one of the contract's types. An empty type is always null.
type value struct {
	sql string
	typ catalog.Type
}

// scalars maps DuckDB's types to the contract's. {} is the value.
var scalars = map[string]value{
	"BOOLEAN": {"{}", catalog.Type{Kind: catalog.Boolean}},
	"DOUBLE":  {"{}", catalog.Type{Kind: catalog.Float}},
	// By way of text, so that 0.1 does not become 0.10000000149.
	"FLOAT":                    {"{}::VARCHAR::DOUBLE", catalog.Type{Kind: catalog.Float}},
	"UBIGINT":                  {"{}::DECIMAL(38,0)", catalog.Type{Kind: catalog.Integer, Precision: catalog.MaxDigits}},
	"DATE":                     {"{}", catalog.Type{Kind: catalog.Date}},
	"TIME":                     {"{}", catalog.Type{Kind: catalog.Time}},
	"TIME_NS":                  {"{}::VARCHAR[:15]::TIME", catalog.Type{Kind: catalog.Time}},
	"TIME WITH TIME ZONE":      {"{}::TIME", catalog.Type{Kind: catalog.Time}}, // Parquet's is always UTC
	"TIMESTAMP":                {"{}", catalog.Type{Kind: catalog.Timestamp}},
	"TIMESTAMP_S":              {"{}::TIMESTAMP", catalog.Type{Kind: catalog.Timestamp}},
	"TIMESTAMP_MS":             {"{}::TIMESTAMP", catalog.Type{Kind: catalog.Timestamp}},
	"TIMESTAMP_NS":             {"{}", catalog.Type{Kind: catalog.Timestamp, Nanos: true}},
	"TIMESTAMP WITH TIME ZONE": {"CASE WHEN isfinite({}) THEN make_timestamp(epoch_us({})) ELSE {}::VARCHAR::TIMESTAMP END", catalog.Type{Kind: catalog.TimestampTZ}},
	"TIMESTAMPTZ_NS":           {"{}::TIMESTAMP_NS", catalog.Type{Kind: catalog.TimestampTZ, Nanos: true}},
	"BLOB":                     {"{}", catalog.Type{Kind: catalog.Binary}},
	"JSON":                     {"json({})::VARCHAR", catalog.Type{Kind: catalog.JSON}},
	"VARIANT":                  {"{}::JSON::VARCHAR", catalog.Type{Kind: catalog.JSON}},
	`"NULL"`:                   {"NULL", catalog.Type{}},
}

// convert gives any source value one of the contract's types.
func convert(sql string, from sourceType) value {
	if v, ok := scalars[from.name]; ok {
		return value{strings.ReplaceAll(v.sql, "{}", sql), v.typ}
	}
	decimal := catalog.Type{Kind: catalog.Decimal}
	switch _, notDecimal := fmt.Sscanf(from.name, "DECIMAL(%d,%d)", &decimal.Precision, &decimal.Scale); {
	case notDecimal == nil:
		return value{sql, decimal}
	case from.members != nil:
		return value{asJSON(sql, from, 0), catalog.Type{Kind: catalog.JSON}}
	case (strings.HasSuffix(from.name, "INT") || strings.HasSuffix(from.name, "INTEGER")) && !strings.Contains(from.name, "HUGE"):
		return value{sql, catalog.Type{Kind: catalog.Integer}}
	}
	return value{sql + "::VARCHAR", catalog.Type{Kind: catalog.String}}
}

// asJSON writes a value as compact JSON, or gives null.
func asJSON(sql string, from sourceType, depth int) string {
	item := fmt.Sprint("item", depth)
	inner := func(sql string, m member) string {
		return "coalesce(" + asJSON(sql, m.sourceType, depth+1) + ", 'null')"
	}
	each := func(open, list, body, end string) string {
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN '%s' || coalesce(array_to_string(list_transform(%s, lambda %s: %s), ','), '') || '%s' END", sql, open, list, item, body, end)
	}
	switch from.name {
	case "LIST":
		return each("[", sql, inner(item, from.members[0]), "]")
	case "MAP":
		key := convert(item+".key", from.members[0].sourceType).text()
		return each("{", "map_entries("+sql+")", "to_json("+key+")::VARCHAR || ':' || "+inner(item+".value", from.members[1]), "}")
	case "STRUCT":
		members := make([]string, len(from.members))
		for i, m := range from.members {
			members[i] = sqlgen.Quote(string(catalog.AppendString(nil, m.name))+":") + " || " + inner(memberOf(sql, i), m)
		}
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN '{' || concat_ws(',', %s) || '}' END", sql, strings.Join(members, ", "))
	}
	return convert(sql, from).json()
}

func memberOf(sql string, i int) string { return fmt.Sprintf("struct_extract_at(%s, %d)", sql, i+1) }

func (v value) text() string { return sqlgen.AsText(v.sql, v.typ.Kind) }

// json writes a scalar as [catalog.Value.AppendJSON] does.
func (v value) json() string {
	text, bare := v.text(), "false"
	switch v.typ.Kind {
	case catalog.Boolean, catalog.JSON:
		bare = "true"
	case catalog.Integer:
		bare = fmt.Sprintf("%s BETWEEN -%d AND %[2]d", v.sql, catalog.MaxSafeInteger)
	case catalog.Decimal:
		if v.typ.Scale > 0 {
			text = `regexp_replace(regexp_replace(` + text + `, '\.?0*$', ''), '^(-?)(\.|$)', '\10\2')`
		}
		bare = "length(ltrim(replace(" + text + ", '.', ''), '-0')) <= 15"
	case catalog.Float:
		bare = "isfinite(" + v.sql + ")"
	default:
	}
	return fmt.Sprintf("CASE WHEN %s THEN %s ELSE to_json(%[2]s)::VARCHAR END", bare, text)
}

// widen returns a type that holds the values of both. Only a float may lose digits.
func widen(a, b catalog.Type) catalog.Type {
	switch {
	case a == b || b.Kind == "":
		return a
	case a.Kind == "":
		return b
	case a.Kind.Exact() && b.Kind.Exact():
		if common, fits := catalog.CommonExact(a, b); fits || a.Kind != b.Kind {
			return common // an integer seldom needs all its digits, and the cast fails if one does
		}
	case a.Kind.Numeric() && b.Kind.Numeric():
		return catalog.Type{Kind: catalog.Float}
	case a.Kind == b.Kind, a.Kind.Dated() && b.Kind.Dated() && a.Kind != catalog.TimestampTZ && b.Kind != catalog.TimestampTZ:
		return catalog.Type{Kind: max(a.Kind, b.Kind), Nanos: a.Nanos || b.Nanos}
	case a.Kind == catalog.JSON || b.Kind == catalog.JSON:
		return catalog.Type{Kind: catalog.JSON}
	}
	return catalog.Type{Kind: catalog.String}
}

// as returns SQL for the value in another type, and if that may change it, a test for when it does.
func (v value) as(to catalog.Type) (sql, changes string) {
	switch {
	case v.typ == to || v.typ.Kind == "":
		return v.sql, ""
	case to.Kind == catalog.String:
		return v.text(), ""
	case to.Kind == catalog.JSON:
		return v.json(), ""
	}
	cast := fmt.Sprintf("TRY_CAST(%s AS %s)", v.sql, sqlgen.Type(to))
	if v.typ.Kind == catalog.String { // any spelling will do, but rounding won't
		changes = fmt.Sprintf("%s IS NOT NULL AND %s IS NULL", v.sql, cast)
		switch to.Kind {
		case catalog.Integer, catalog.Decimal:
			changes += fmt.Sprintf(" OR TRY_CAST(%s AS DOUBLE) <> %s::VARCHAR::DOUBLE", v.sql, cast)
		case catalog.Date:
			changes += fmt.Sprintf(" OR TRY_CAST(%s AS TIMESTAMP) <> %s", v.sql, cast)
		case catalog.TimestampTZ:
			cast = fmt.Sprintf("TRY_CAST(%s AS TIMESTAMPTZ)::TIMESTAMP", v.sql)
		default:
		}
		return cast, changes
	}
	return cast, fmt.Sprintf("TRY_CAST(%s AS %s) IS DISTINCT FROM %s", cast, sqlgen.Type(v.typ), v.sql)
}
