package ingest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/google/uuid"

	"github.com/candor/candor/catalog"
)

// arrowColumn reads an array as one of the contract's types.
type arrowColumn struct {
	name  string
	field arrow.Field
	typ   catalog.Type
	// lost says what reading it loses, if anything.
	lost string
	// at returns the zero value for null.
	at func(row int) catalog.Value
}

// flattenArrow returns a column for each member of a struct, or else one for the array.
func flattenArrow(name string, field arrow.Field, values arrow.Array) (columns []arrowColumn) {
	of, isStruct := field.Type.(*arrow.StructType)
	members, _ := values.(*array.Struct)
	if !isStruct {
		column := readArrow(field, values)
		column.name, column.field = name, field
		return []arrowColumn{column}
	}
	for i, member := range of.Fields() {
		for _, column := range flattenArrow(name+"."+member.Name, member, members.Field(i)) {
			columns = append(columns, column.unlessNull(values))
		}
	}
	return columns
}

func (c arrowColumn) unlessNull(values arrow.Array) arrowColumn {
	at := c.at
	c.at = func(row int) catalog.Value {
		if values.IsNull(row) {
			return catalog.Value{}
		}
		return at(row)
	}
	return c
}

func spelled(typ catalog.Type, text func(row int) string) arrowColumn {
	return arrowColumn{typ: typ, at: func(row int) catalog.Value { return catalog.Value{Kind: typ.Kind, Text: text(row)} }}
}

// readArrow reads an array, heeding what its field's metadata says that it means.
func readArrow(field arrow.Field, values arrow.Array) arrowColumn {
	meaning, _ := field.Metadata.GetValue(ipc.ExtensionTypeKeyName)
	if extended, ok := values.(array.ExtensionArray); ok {
		meaning, values = extended.ExtensionType().ExtensionName(), extended.Storage()
	}
	c := arrowValues(values).unlessNull(values)
	switch own, _ := field.Metadata.GetValue("candor.type"); {
	case c.typ.Kind == catalog.String && (own == string(catalog.JSON) || meaning == "arrow.json"):
		c.typ.Kind = catalog.JSON
		text := c.at
		c.at = func(row int) catalog.Value {
			v := text(row)
			if v.IsNull() {
				return v
			}
			return catalog.Value{Kind: catalog.JSON, Text: compact(v.Text)}
		}
	case c.typ.Kind == catalog.Decimal && c.typ.Scale == 0 && own == string(catalog.Integer):
		c.typ.Kind = catalog.Integer
	case meaning == "arrow.uuid" && values.DataType().ID() == arrow.FIXED_SIZE_BINARY:
		ids, _ := values.(*array.FixedSizeBinary)
		return spelled(catalog.Type{Kind: catalog.String}, func(i int) string { return uuid.UUID(ids.Value(i)).String() }).unlessNull(values)
	case meaning != "" && meaning != "pandas.period":
		c.lost = "has the Arrow extension type " + catalog.Quote(meaning) + ", so its values are as stored, without that meaning"
	}
	return c
}

// compact returns JSON without its spacing, and any other text as a JSON string.
func compact(text string) string {
	var out bytes.Buffer
	if json.Compact(&out, []byte(text)) != nil {
		return string(catalog.AppendString(nil, text))
	}
	return out.String()
}

// arrowValues reads the rows of an array that are not null.
func arrowValues(values arrow.Array) arrowColumn {
	kind := func(k catalog.Kind) catalog.Type { return catalog.Type{Kind: k} }
	switch a := values.(type) {
	case *array.Null:
		return arrowColumn{at: func(int) catalog.Value { return catalog.Value{} }}
	case *array.Boolean:
		return spelled(kind(catalog.Boolean), a.ValueStr)
	case *array.Int8, *array.Int16, *array.Int32, *array.Int64, *array.Uint8, *array.Uint16, *array.Uint32:
		return spelled(kind(catalog.Integer), a.ValueStr)
	case *array.Duration:
		return spelled(kind(catalog.Integer), func(i int) string { return strconv.FormatInt(int64(a.Value(i)), 10) })
	case *array.Uint64:
		return spelled(catalog.Type{Kind: catalog.Integer, Precision: catalog.MaxDigits}, a.ValueStr)
	case *array.Float64:
		return spelled(kind(catalog.Float), func(i int) string { return catalog.FloatValue(a.Value(i)).Text })
	case *array.Float32, *array.Float16: // by way of text, so that 0.1 does not become 0.10000000149
		return spelled(kind(catalog.Float), func(i int) string { return asFloat(a.ValueStr(i)) })
	case *array.Decimal32:
		return arrowDecimals(a, func(i int, scale int32) string { return a.Value(i).ToString(scale) })
	case *array.Decimal64:
		return arrowDecimals(a, func(i int, scale int32) string { return a.Value(i).ToString(scale) })
	case *array.Decimal128:
		return arrowDecimals(a, func(i int, scale int32) string { return a.Value(i).ToString(scale) })
	case *array.Decimal256:
		return arrowDecimals(a, func(i int, scale int32) string { return a.Value(i).ToString(scale) })
	case *array.Date32:
		return arrowTimes(kind(catalog.Date), math.MaxInt32, func(i int) (int64, time.Time) { return int64(a.Value(i)), a.Value(i).ToTime() })
	case *array.Date64:
		return arrowTimes(kind(catalog.Date), math.MaxInt64, func(i int) (int64, time.Time) { return int64(a.Value(i)), a.Value(i).ToTime() })
	case *array.Timestamp:
		of, _ := a.DataType().(*arrow.TimestampType)
		typ := catalog.Type{Kind: catalog.Timestamp, Nanos: of.Unit == arrow.Nanosecond}
		if of.TimeZone != "" {
			typ.Kind = catalog.TimestampTZ
		}
		return arrowTimes(typ, math.MaxInt64, func(i int) (int64, time.Time) { return int64(a.Value(i)), a.Value(i).ToTime(of.Unit) })
	case *array.Time32:
		return arrowClocks(a, func(i int) int64 { return int64(a.Value(i)) })
	case *array.Time64:
		return arrowClocks(a, func(i int) int64 { return int64(a.Value(i)) })
	case interface{ Value(int) string }:
		return spelled(kind(catalog.String), a.Value)
	case interface{ Value(int) []byte }:
		return spelled(kind(catalog.Binary), func(i int) string { return base64.StdEncoding.EncodeToString(a.Value(i)) })
	case *array.Dictionary:
		return indirect(a.Dictionary(), a.GetValueIndex)
	case *array.RunEndEncoded:
		return indirect(a.Values(), a.GetPhysicalIndex)
	case *array.Struct:
		return arrowObjects(a)
	case *array.Map:
		keys, items := readArrow(arrow.Field{}, a.Keys()), readArrow(arrow.Field{}, a.Items())
		return arrowRuns(a, "{}", items.lost, func(out []byte, i int) []byte {
			return items.at(i).AppendJSON(append(catalog.AppendString(out, keys.at(i).Text), ':'))
		})
	case array.ListLike:
		items := readArrow(arrow.Field{}, a.ListValues())
		return arrowRuns(a, "[]", items.lost, func(out []byte, i int) []byte { return items.at(i).AppendJSON(out) })
	}
	return spelled(kind(catalog.String), values.ValueStr)
}

func asFloat(text string) string {
	f, _ := strconv.ParseFloat(text, 64) // it was printed from a number
	return catalog.FloatValue(f).Text
}

func indirect(values arrow.Array, index func(row int) int) arrowColumn {
	c := readArrow(arrow.Field{}, values)
	at := c.at
	c.at = func(row int) catalog.Value { return at(index(row)) }
	return c
}

func arrowDecimals(values arrow.Array, text func(row int, scale int32) string) arrowColumn {
	of, _ := values.DataType().(arrow.DecimalType)
	precision, scale := int(of.GetPrecision()), int(of.GetScale())
	typ := catalog.Type{Kind: catalog.Decimal, Precision: max(precision-min(scale, 0), scale), Scale: max(scale, 0)}
	if typ.Precision <= catalog.MaxDigits {
		return spelled(typ, func(i int) string { return text(i, of.GetScale()) })
	}
	c := spelled(catalog.Type{Kind: catalog.Float}, func(i int) string { return asFloat(text(i, of.GetScale())) })
	c.lost = losses["wide"]
	return c
}

// arrowTimes reads dates or timestamps, of which DuckDB writes the infinite ones as the largest counts.
func arrowTimes(typ catalog.Type, largest int64, at func(row int) (count int64, t time.Time)) arrowColumn {
	return spelled(typ, func(i int) string {
		switch count, t := at(i); count {
		case largest:
			return "infinity"
		case -largest:
			return "-infinity"
		default:
			return catalog.TimeValue(typ.Kind, t).Text
		}
	})
}

func arrowClocks(values arrow.Array, count func(row int) int64) arrowColumn {
	of, _ := values.DataType().(arrow.TemporalWithUnit)
	c := spelled(catalog.Type{Kind: catalog.Time}, func(i int) string {
		clock := time.Duration(count(i)) * of.TimeUnit().Multiplier()
		if clock == 24*time.Hour {
			return "24:00:00"
		}
		return catalog.TimeValue(catalog.Time, time.Time{}.Add(clock.Truncate(time.Microsecond))).Text
	})
	if of.TimeUnit() == arrow.Nanosecond {
		c.lost = losses["nanos"]
	}
	return c
}

// arrowRuns reads lists or maps as JSON, between two brackets.
func arrowRuns(runs array.ListLike, brackets, lost string, item func(out []byte, i int) []byte) arrowColumn {
	c := spelled(catalog.Type{Kind: catalog.JSON}, func(row int) string {
		out := []byte{brackets[0]}
		start, end := runs.ValueOffsets(row)
		for i := start; i < end; i++ {
			if i > start {
				out = append(out, ',')
			}
			out = item(out, int(i))
		}
		return string(append(out, brackets[1]))
	})
	c.lost = lost
	return c
}

// arrowObjects reads structs that are inside a list or a map.
func arrowObjects(structs *array.Struct) arrowColumn {
	of, _ := structs.DataType().(*arrow.StructType)
	members := make([]arrowColumn, of.NumFields())
	c := spelled(catalog.Type{Kind: catalog.JSON}, func(row int) string {
		out := []byte{'{'}
		for i, member := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = member.at(row).AppendJSON(append(catalog.AppendString(out, of.Field(i).Name), ':'))
		}
		return string(append(out, '}'))
	})
	for i, field := range of.Fields() {
		if members[i] = readArrow(field, structs.Field(i)); members[i].lost != "" {
			c.lost = members[i].lost
		}
	}
	return c
}
