package ingest

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// parquetOf returns a file of what a SELECT gives, which says that it was written from some Arrow fields.
func parquetOf(t *testing.T, selected string, written ...arrow.Field) string {
	var schema bytes.Buffer
	check(t, ipc.NewWriter(&schema, ipc.WithSchema(arrow.NewSchema(written, nil))).Close())
	path := filepath.Join(t.TempDir(), "a.parquet")
	db, err := duck.Open(t.Context(), duck.Settings{Scratch: filepath.Dir(path), Memory: 1e9})
	check(t, err)
	defer db.Close()
	check(t, db.Exec(t.Context(), fmt.Sprintf("COPY (SELECT %s) TO %s (KV_METADATA {'ARROW:schema': '%s'})",
		selected, sqlgen.Quote(path), base64.StdEncoding.EncodeToString(schema.Bytes()))))
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func period(freq string) arrow.Field {
	return arrow.Field{Type: arrow.PrimitiveTypes.Int64, Metadata: arrow.MetadataFrom(map[string]string{
		ipc.ExtensionTypeKeyName: "pandas.period", ipc.ExtensionMetadataKeyName: `{"freq": "` + freq + `"}`,
	})}
}

// int96 returns a file of one INT96 time, with a key of 24 bytes in its metadata.
func int96(t *testing.T, key string) string {
	text, err := os.ReadFile("testdata/int96.parquet")
	check(t, err)
	return strings.Replace(string(text), "org.apache.spark.version", key, 1)
}

// greatest loads a file, and gives each field's type, greatest value and notices.
func greatest(t *testing.T, text string, opts datasets.Options) (fields []string) {
	path := filepath.Join(t.TempDir(), "a.parquet")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	snaps, err := Load(t.Context(), filepath.Join(t.TempDir(), "store"), Source{Paths: []string{path}, Options: opts})
	check(t, err)
	for _, f := range snaps[0].Fields {
		said := fmt.Sprint(f.Type.Kind, " ", *cmp.Or(f.Profile.Max, new("-")))
		for _, n := range snaps[0].Notices {
			if n.Field == f.Name {
				said += " " + cmp.Or(string(n.Kind), string(n.Code))
			}
		}
		fields = append(fields, said)
	}
	return fields
}

func TestTimesInParquetKeepTheirMeaning(t *testing.T) {
	of := func(typ arrow.DataType) arrow.Field { return arrow.Field{Type: typ} }
	millis, plain := arrow.FixedWidthTypes.Duration_ms, of(arrow.Null)
	cases := []struct {
		sql     string
		written arrow.Field
		want    string
	}{
		{"55::BIGINT", period("Y-DEC"), "date 2025-01-01 periods"},
		{"55::BIGINT", period("A-JUN"), "date 2024-07-01 periods"},
		{"221::BIGINT", period("Q-DEC"), "date 2025-04-01 periods"},
		{"220::BIGINT", period("Q-MAR"), "date 2024-04-01 periods"},
		{"-1::BIGINT", period("2M"), "date 1969-12-01 periods"},
		{"1::BIGINT", period("W-SUN"), "date 1969-12-29 periods"},
		{"1::BIGINT", period("W-WED"), "date 1970-01-01 periods"},
		{"25::BIGINT", period("h"), "timestamp 1970-01-02T01:00:00 periods"},
		{"7::BIGINT", period("B"), "integer 7 periods"},
		{"9223372036854775807", of(arrow.FixedWidthTypes.Duration_ns), "decimal 9223372036.854775807 durationUnit"},
		{"{a: 1500::BIGINT}", of(arrow.StructOf(of(millis))), "decimal 1.500 durationUnit"},
		{"[1500::BIGINT]", of(arrow.ListOf(millis)), "json - durationUnit"},
		{"'infinity'::DATE", plain, "date - precisionLost"},
		{"'-infinity'::TIMESTAMPTZ", plain, "timestamptz - precisionLost"},
		{"'infinity'::TIMESTAMP_NS", plain, "timestamp - precisionLost"},
		{"'9999-12-31'::DATE", plain, "date 9999-12-31"},
		{"'-infinity'::DATE AS kept", plain, "string -infinity"},
	}
	var selected []string
	var written []arrow.Field
	for _, c := range cases {
		selected, written = append(selected, c.sql), append(written, c.written)
	}
	opts := datasets.Options{Types: map[string]catalog.Kind{"kept": catalog.String}}
	for i, got := range greatest(t, parquetOf(t, strings.Join(selected, ", "), written...), opts) {
		if got != cases[i].want {
			t.Errorf("%s: got %s, want %s", cases[i].sql, got, cases[i].want)
		}
	}
	if got := greatest(t, int96(t, "org.apache.spark.version"), datasets.Options{}); got[0] != "timestamptz 2025-03-01T10:00:00Z precisionLost" {
		t.Errorf("Spark's instant is %s", got)
	}
}
