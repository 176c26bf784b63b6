package tpch

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/result"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// At scale 0.01 the answer to query 17 is null, so a scale at which it is not runs too.
// To save time, only that query runs there in formulas.
func TestAll22QueriesGiveTheOfficialAnswers(t *testing.T) {
	for _, scale := range []string{"0.01", "0.1"} {
		db, err := sql.Open("duckdb", "")
		check(t, err)
		defer db.Close()
		e := load(t, db, scale)
		for n := 1; n <= 22; n++ {
			t.Run(fmt.Sprint(scale, "/", n), func(t *testing.T) {
				var official string
				check(t, db.QueryRow("SELECT answer FROM tpch_answers() WHERE scale_factor = "+scale+" AND query_nr = ?", n).Scan(&official))
				q, err := Numbered(n)
				check(t, err)
				want := strings.Split(strings.TrimSuffix(official, "\n"), "\n")[1:]
				t.Run("structured", func(t *testing.T) { compare(t, answer(t, e, q), want) })
				if scale != "0.01" && n != 17 {
					return
				}
				q.Request, err = os.ReadFile(fmt.Sprintf("formulas/%02d.json", n))
				check(t, err)
				t.Run("formulas", func(t *testing.T) { compare(t, answer(t, e, q), want) })
			})
		}
	}
}

func compare(t *testing.T, got [][]string, want []string) {
	if len(got) != len(want) {
		t.Fatalf("%d rows, want %d", len(got), len(want))
	}
	for i, line := range want {
		if !slices.EqualFunc(got[i], strings.Split(strings.ReplaceAll(line, "NULL", ""), "|"), Alike) {
			t.Fatalf("row %d is %q, want %s", i, got[i], line)
		}
	}
}

func load(t *testing.T, db *sql.DB, scale string) *engine.Engine {
	_, err := db.Exec("CALL dbgen(sf = " + scale + ")")
	check(t, err)
	paths, err := Export(db, t.TempDir())
	check(t, err)
	var sources []ingest.Source
	for _, path := range paths {
		sources = append(sources, ingest.Source{Paths: []string{path}})
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "candor.yaml"), []byte(Config), 0o600))
	_, err = ingest.Load(t.Context(), dir, sources...)
	check(t, err)
	e, err := engine.Open(dir, engine.Options{Role: catalog.OwnerRole})
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return e
}

func answer(t *testing.T, e *engine.Engine, q Query) (rows [][]string) {
	for request := q.Request; ; {
		answer, err := e.Ask(t.Context(), q.Tool, request)
		check(t, err)
		text, err := result.Encode(answer)
		check(t, err)
		var page struct {
			NextPageToken string
			Items         []map[string]json.RawMessage
		}
		check(t, json.Unmarshal(text, &page))
		for _, item := range page.Items {
			rows = append(rows, q.Row(item))
		}
		if page.NextPageToken == "" || q.FirstPageOnly {
			return rows
		}
		request = fmt.Appendf(nil, `{"pageToken":%q,%s`, page.NextPageToken, q.Request[1:])
	}
}
