package findings

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/internal/profile"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// A case is "> find SQL" or "> step SQL", where the statement yields the table. It may
// end in " -- " and a [Known] as JSON. Each is examined again with the scant profile of
// a very large table, with and without a list of values, and must give the same.
func TestRules(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	check(t, err)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			db, err := duck.Open(t.Context(), duck.Settings{Scratch: t.TempDir(), Memory: 1 << 30})
			check(t, err)
			defer db.Close()
			golden.Run(t, file, func(command, arguments string) string {
				sql, given, _ := strings.Cut(arguments, " -- ")
				var known Known
				if given != "" {
					check(t, json.Unmarshal([]byte(given), &known))
				}
				table, fields := load(t, db, sql)
				answer := examine(t, command, *table, fields, known)
				var listed []*Field
				for _, f := range fields {
					values, _ := f.every()
					f.Top, f.DistinctExact, f.labelsSought, f.labelsTotals = nil, false, false, false
					listed = append(listed, &Field{Name: f.Name, SQL: f.SQL, Type: f.Type, Profile: f.Profile, Values: values})
				}
				if spared := examine(t, command, *table, listed, known); spared != answer {
					t.Errorf("%s gives\n%s\nbut with its values listed\n%s", arguments, answer, spared)
				}
				if scant := examine(t, command, *table, fields, known); scant != answer {
					t.Errorf("%s gives\n%s\nbut with a scant profile\n%s", arguments, answer, scant)
				}
				return answer
			})
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load stores and profiles a statement's rows, as ingest does.
func load(t *testing.T, db *duck.DB, sql string) (*Table, []*Field) {
	t.Helper()
	types := map[string]catalog.Type{
		"VARCHAR": {Kind: catalog.String}, "BIGINT": {Kind: catalog.Integer}, "INTEGER": {Kind: catalog.Integer},
		"DOUBLE": {Kind: catalog.Float}, "DECIMAL": {Kind: catalog.Decimal, Precision: 18, Scale: 2},
		"DATE": {Kind: catalog.Date}, "TIMESTAMP": {Kind: catalog.Timestamp}, "BOOLEAN": {Kind: catalog.Boolean},
	}
	described, err := db.Query(t.Context(), "SELECT column_name, split_part(column_type, '(', 1) FROM (DESCRIBE "+sql+")")
	check(t, err)
	defer described.Release()
	var fields []*Field
	var columns []profile.Column
	var casts []string
	for i := range described.Rows() {
		f := &Field{Name: described.Value(i, 0, catalog.String).Text, SQL: sqlgen.StoredColumn(i), Type: types[described.Value(i, 1, catalog.String).Text]}
		fields, columns = append(fields, f), append(columns, profile.Column{SQL: f.SQL, Type: f.Type})
		casts = append(casts, fmt.Sprintf("#%d::%s AS %s", i+1, sqlgen.Type(f.Type), f.SQL))
	}
	check(t, db.Exec(t.Context(), "CREATE OR REPLACE TABLE stored AS SELECT "+strings.Join(casts, ", ")+" FROM ("+sql+")"))
	source := profile.Source{From: "stored", Query: func(ctx context.Context, sql string) (*duck.Table, error) { return db.Query(ctx, sql) }}
	rows, profiles, err := profile.Measure(t.Context(), source, columns)
	check(t, err)
	for i, p := range profiles {
		fields[i].Profile = p
	}
	return &Table{Source: source, Rows: rows}, fields
}

func examine(t *testing.T, command string, table Table, fields []*Field, known Known) string {
	t.Helper()
	ofFields, err := table.OfFields(t.Context(), fields)
	check(t, err)
	if command == "step" {
		return string(ofFields[0].Step)
	}
	found, err := table.OfRows(t.Context(), fields, known)
	check(t, err)
	for _, of := range ofFields {
		found = append(found, of.Found...)
	}
	if len(found) == 0 {
		return "quiet"
	}
	lines := make([]string, len(found))
	for i, finding := range found {
		line, err := json.Marshal(finding)
		check(t, err)
		lines[i] = catalog.Shorten(string(line), 400)
	}
	return strings.Join(lines, "\n")
}
