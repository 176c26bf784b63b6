package profile

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// The same rows are measured exactly, as a source that is not stored is, and within the budget of a large table.
func TestABudgetChangesOnlyWhatItMarksAsEstimated(t *testing.T) {
	integer, float, text := catalog.Type{Kind: catalog.Integer}, catalog.Type{Kind: catalog.Float}, catalog.Type{Kind: catalog.String}
	cases := []struct {
		sql           string
		typ           catalog.Type
		exact, unique bool
	}{
		{"i - 500", integer, true, true},
		{"least(i, 299998)", integer, true, false},
		{"i * 1000003", integer, true, true},
		{"least(i, 299998) * 1000003", integer, false, false},
		{"CASE i WHEN 0 THEN -9223372036854775808 WHEN 1 THEN 9223372036854775807 ELSE i END", integer, true, true},
		{"CASE WHEN i < 300 THEN i END", integer, true, true},
		{"i % 7", integer, true, false},
		{"hash(i) % 3000", integer, true, false},
		{"hash(i) % 20000", integer, true, false},
		{"NULL", integer, true, true},
		{"hash(i) % 900 / 100", catalog.Type{Kind: catalog.Decimal, Precision: 12, Scale: 2}, true, false},
		{"CASE WHEN i % 9 = 0 THEN 'NaN'::DOUBLE ELSE nullif(i % 700, 3) / 7 END", float, true, false},
		{"CASE WHEN i % 90 = 0 THEN 'NaN'::DOUBLE ELSE i / 7 END", float, false, false},
		{"'NaN'", float, true, false},
		{"i % 700 - 350", float, true, false},
		{"(i % 700 - 350) / 100", float, true, false},
		{"DATE '2020-01-01' + (hash(i) % 900)::INTEGER", catalog.Type{Kind: catalog.Date}, true, false},
		{"TIMESTAMP '2020-01-01' + to_hours(i % 400)", catalog.Type{Kind: catalog.Timestamp}, true, false},
		{"nullif(i % 3, 2) = 0", catalog.Type{Kind: catalog.Boolean}, true, false},
		{"['b', '', 'É', 'a', NULL][i % 5 + 1]", text, true, false},
		{"CASE WHEN i < 3 THEN repeat('é', 250) || i END", text, true, true},
		{"'k' || i", text, true, true},
		{"'k' || least(i, 299998)", text, false, false},
	}
	db, err := duck.Open(t.Context(), duck.Settings{Scratch: t.TempDir(), Memory: 1 << 30})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var columns []Column
	var values []string
	for i, c := range cases {
		columns = append(columns, Column{SQL: sqlgen.StoredColumn(i), Type: c.typ})
		values = append(values, fmt.Sprintf("(%s)::%s AS %s", c.sql, sqlgen.Type(c.typ), columns[i].SQL))
	}
	if err := db.Exec(t.Context(), "CREATE TABLE stored AS SELECT "+strings.Join(values, ", ")+" FROM range(300000) t(i)"); err != nil {
		t.Fatal(err)
	}
	measure := func(stored bool) []*catalog.Profile {
		query := func(ctx context.Context, sql string) (*duck.Table, error) { return db.Query(ctx, sql) }
		_, profiles, err := Measure(t.Context(), Source{From: "stored", Query: query, Stored: stored}, columns)
		if err != nil {
			t.Fatal(err)
		}
		return profiles
	}
	exact, budgeted := measure(false), measure(true)
	for i, c := range cases {
		want, got := exact[i], budgeted[i]
		if !want.DistinctExact || got.DistinctExact != c.exact || got.Unique != c.unique {
			t.Errorf("%s: got %+v", c.sql, got)
		}
		if !got.DistinctExact {
			want.Distinct, want.DistinctExact = got.Distinct, false
		}
		if want.Distinct > countedValues {
			want.Top = nil
		}
		if !reflect.DeepEqual(want, got) {
			t.Errorf("%s: got %+v, want %+v", c.sql, got, want)
		}
	}
}
