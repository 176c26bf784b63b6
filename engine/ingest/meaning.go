package ingest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// writer is what a Parquet file's metadata says of types that Parquet itself lacks.
type writer struct {
	fields []arrow.Field
	spark  bool
}

// describeWriters reads the metadata of each file that has any, by path. What can't be understood there says nothing.
func (l *loader) describeWriters(ctx context.Context, paths string) (map[string]writer, error) {
	rows, err := l.strings(ctx, "SELECT file_name, key::VARCHAR AS k, CASE WHEN k = 'ARROW:schema' THEN value::VARCHAR ELSE '' END FROM parquet_kv_metadata("+paths+")", 3)
	writers := map[string]writer{}
	for _, row := range rows {
		path, key, schema := row[0], row[1], row[2]
		w := writers[path]
		w.spark = w.spark || strings.HasPrefix(key, "org.apache.spark.")
		if schema != "" {
			if r, err := ipc.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(schema))); err == nil {
				w.fields = r.Schema().Fields()
				r.Release()
			}
		}
		writers[path] = w
	}
	return writers, err
}

// fieldAt returns one of some fields, if they are as many as the file has there.
func fieldAt(fields []arrow.Field, i, count int) arrow.Field {
	if len(fields) != count {
		return arrow.Field{}
	}
	return fields[i]
}

// remark is an assumption about a field.
type remark struct {
	kind      catalog.NoticeKind
	fact, fix string
}

func (r remark) notice(field string) catalog.Notice {
	said := message.Fact("%s %s", catalog.Quote(field), r.fact)
	if r.fix != "" {
		said = said.Fix("%s", r.fix)
	}
	return catalog.Notice{Code: catalog.Assumed, Kind: r.kind, Field: field, Message: said.String()}
}

// restore gives a value the meaning that its writer's type had.
func (w writer) restore(v leaf, written arrow.Field, int96 bool) leaf {
	zoned, _ := written.Type.(*arrow.TimestampType)
	duration, _ := written.Type.(*arrow.DurationType)
	switch freq, period := periodOf(written); {
	case int96 && v.typ.Kind == catalog.Timestamp && (w.spark || zoned != nil && zoned.TimeZone != ""):
		v.typ.Kind = catalog.TimestampTZ
	case int96 && v.typ.Kind == catalog.Timestamp && zoned == nil:
		v.remark = remark{assumed.ZoneUnknown, "does not say whether its times are local or UTC, and was read with no zone", "if they are UTC, load it as a timestamptz with --type"}
	case v.typ.Kind == catalog.Integer && duration != nil:
		v.value, v.remark = seconds(v.sql, duration.Unit), remark{kind: assumed.DurationUnit, fact: "holds durations, which were read as numbers of seconds"}
	case v.typ.Kind == catalog.Integer && period:
		v.value, v.remark = periodStart(v.value, freq)
	case v.typ.Kind == catalog.JSON:
		v.remark = remarkWithin(written)
	}
	return v
}

// seconds has one unit for every duration, so that parts with different units can be united.
func seconds(sql string, unit arrow.TimeUnit) value {
	const digits = 19
	scale := map[arrow.TimeUnit]int{arrow.Millisecond: 3, arrow.Microsecond: 6, arrow.Nanosecond: 9}[unit]
	if scale == 0 {
		return value{sql, catalog.Type{Kind: catalog.Integer}}
	}
	return value{
		fmt.Sprintf("(%s::DECIMAL(%d,0) * 0.%0*d)::DECIMAL(%[2]d,%[3]d)", sql, digits, scale, 1),
		catalog.Type{Kind: catalog.Decimal, Precision: digits, Scale: scale},
	}
}

// remarkWithin tells of a duration or period inside a list or map, where it stays a count.
func remarkWithin(f arrow.Field) remark {
	if _, period := periodOf(f); period {
		return periodOrdinals
	}
	switch typ := f.Type.(type) {
	case *arrow.DurationType:
		return remark{kind: assumed.DurationUnit, fact: "holds durations, as numbers of the unit " + typ.Unit.String()}
	case arrow.NestedType:
		for _, inner := range typ.Fields() {
			if r := remarkWithin(inner); r.kind != "" {
				return r
			}
		}
	}
	return remark{}
}

// periodOf returns the frequency of a column of pandas periods.
func periodOf(f arrow.Field) (freq string, ok bool) {
	if name, _ := f.Metadata.GetValue(ipc.ExtensionTypeKeyName); name != "pandas.period" {
		return "", false
	}
	var about struct{ Freq string }
	text, _ := f.Metadata.GetValue(ipc.ExtensionMetadataKeyName)
	_ = json.Unmarshal([]byte(text), &about) // an unknown frequency is announced
	return about.Freq, true
}

var (
	// frequency is a multiple, which does not change the count, a unit, and the month or day on which a period ends.
	frequency      = regexp.MustCompile(`^\d*([A-Za-z]+)(?:-([A-Z]{3}))?$`)
	periodOrdinals = remark{assumed.Periods, "holds pandas periods, which stay as pandas numbers them", "convert them with to_timestamp, and export it again"}
)

// periodStart turns a period's number, which counts from the one that holds the start of 1970, into its first day or moment.
func periodStart(ordinal value, freq string) (value, remark) {
	m := append(frequency.FindStringSubmatch(freq), "", "", "")
	early := (11 - slices.Index(strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"), m[2])) % 12
	weekday := max(0, slices.Index(strings.Fields("SUN MON TUE WED THU FRI SAT"), m[2]))
	start := func(noun string, kind catalog.Kind, step string, times, offset int) (value, remark) {
		sql := fmt.Sprintf("(TIMESTAMP '1970-01-01' + to_%s(%s * %d + %d))", step, ordinal.sql, times, offset)
		if kind == catalog.Date {
			sql += "::DATE"
		}
		return value{sql, catalog.Type{Kind: kind}}, remark{kind: assumed.Periods, fact: "holds periods counted in " + noun + ", each of which was read as its start"}
	}
	switch m[1] {
	case "Y", "A", "YE":
		return start("years", catalog.Date, "months", 12, -early)
	case "Q", "QE":
		return start("quarters", catalog.Date, "months", 3, -early)
	case "M", "ME":
		return start("months", catalog.Date, "months", 1, 0)
	case "W":
		return start("weeks", catalog.Date, "days", 7, weekday-10)
	case "D":
		return start("days", catalog.Date, "days", 1, 0)
	case "h", "H":
		return start("hours", catalog.Timestamp, "hours", 1, 0)
	case "min", "T":
		return start("minutes", catalog.Timestamp, "minutes", 1, 0)
	case "s", "S":
		return start("seconds", catalog.Timestamp, "microseconds", 1_000_000, 0)
	}
	return ordinal, periodOrdinals
}
