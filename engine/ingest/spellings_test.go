package ingest

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func TestSpellingsApplyToTypedColumns(t *testing.T) {
	d := newDesk(t)
	paths := d.file("e.parquet", parquetOf(t, `* FROM (VALUES (' 31|01|2024', 20240201, '5', 5, 1.5::DOUBLE, DATE '2024-03-01'),
		('it''s gone', NULL, '-99', -99, -99, NULL), ('', NULL, '?', 0, NULL, NULL)) AS t(day, packed, text, n, f, own)`))
	opts := datasets.Options{
		DateFormats: map[string]string{"day": "%d|%m|%Y", "packed": "%Y%m%d", "own": "%d|%m|%Y"},
		Types:       map[string]catalog.Kind{"text": catalog.Integer},
		Nulls:       []string{"-99"},
		NullsIn:     map[string][]string{"text": {"?"}},
	}
	if _, err := Load(t.Context(), d.store, Source{Paths: paths, Options: opts}); err == nil || !strings.Contains(err.Error(), "--null-in day=TEXT") {
		t.Errorf("got %v", err)
	}
	opts.NullsIn["day"] = []string{"it's gone"}
	if snap := d.load(Source{Paths: paths, Options: opts}, "e")[0]; len(snap.Notices) > 0 {
		t.Errorf("got %+v", snap.Notices)
	}
	d.holds("e", `[{"day":"2024-01-31","packed":"2024-02-01","text":5,"n":5,"f":1.5,"own":"2024-03-01"},`+
		`{"day":null,"packed":null,"text":null,"n":null,"f":null,"own":null},{"day":null,"packed":null,"text":null,"n":0,"f":null,"own":null}]`)
}

func TestASourceFieldHidesNoIgnoredFlag(t *testing.T) {
	d := newDesk(t)
	opts := datasets.Options{SourceField: "from", Decimal: datasets.Comma}
	snap := d.load(Source{Paths: d.file("e.parquet", parquetOf(t, "'1,5' AS n")), Options: opts}, "e")[0]
	if len(snap.Notices) != 1 || snap.Notices[0].Flag != "--decimal" {
		t.Errorf("got %+v", snap.Notices)
	}
}
