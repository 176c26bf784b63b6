package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

// Each file of testdata/pgexercises is a request that gives the rows of one exercise's SQL.
// Rows are compared in any order, since most of the exercises leave ties open.
func TestPostgreSQLExercises(t *testing.T) {
	files := corpus(t, "pgexercises/*.csv")
	s := newShell(t)
	s.ask(append([]string{"ingest"}, files...)...)
	s.configure("pgexercises")
	server := s.serve("--role", "owner")

	db, err := sql.Open("duckdb", "")
	check(t, err)
	defer db.Close()
	for _, file := range files {
		_, err := db.ExecContext(t.Context(), "CREATE TABLE "+strings.TrimSuffix(filepath.Base(file), ".csv")+" AS FROM read_csv(?)", file)
		check(t, err)
	}

	for _, q := range readJSON[[]struct {
		ID, SQL string
		Rows    int
	}](t, corpus(t, "pgexercises/questions.json")[0]) {
		want := selectRows(t, db, q.SQL)
		got := server.rows(readJSON[map[string]any](t, filepath.Join("testdata", "pgexercises", q.ID+".json")))
		slices.Sort(want)
		slices.Sort(got)
		if len(got) != q.Rows || !slices.Equal(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", q.ID, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

// rows spells every row of a result, without its markers. A pageSize stands for a final LIMIT.
func (s server) rows(request map[string]any) (rows []string) {
	tool := "query_entity"
	if request["groupBy"] != nil || request["measures"] != nil {
		tool = "aggregate_entity"
	}
	request["shape"] = "arrays"
	for {
		text, err := json.Marshal(request)
		check(s.t, err)
		var page struct {
			Columns       []string
			Rows          [][]any
			NextPageToken string
		}
		answer := s.text(tool, string(text))
		if json.Unmarshal([]byte(answer), &page) != nil || page.Columns == nil {
			s.t.Errorf("%s: %s", text, answer)
		}
		for _, row := range page.Rows {
			markers := slices.IndexFunc(append(page.Columns, "_"), func(name string) bool { return strings.HasPrefix(name, "_") })
			rows = append(rows, spellRow(row[:markers]))
		}
		if page.NextPageToken == "" || request["pageSize"] != nil {
			return rows
		}
		request["pageToken"] = page.NextPageToken
	}
}

func selectRows(t *testing.T, db *sql.DB, statement string) (spelt []string) {
	rows, err := db.QueryContext(t.Context(), statement)
	check(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	check(t, err)
	for rows.Next() {
		row, cells := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			cells[i] = &row[i]
		}
		check(t, rows.Scan(cells...))
		spelt = append(spelt, spellRow(row))
	}
	check(t, rows.Err())
	return spelt
}

// spellRow gives the values of JSON and of the driver one spelling: numbers to 8 digits, and a midnight as its date.
func spellRow(row []any) string {
	var cells []string
	for _, value := range row {
		switch v := value.(type) {
		case int32:
			value = float64(v)
		case int64:
			value = float64(v)
		case *big.Int:
			value, _ = v.Float64()
		case duckdb.Decimal:
			value = v.Float64()
		case time.Time:
			value = v.Format("2006-01-02T15:04:05")
		}
		if number, ok := value.(float64); ok {
			cells = append(cells, fmt.Sprintf("%.8g", number))
		} else {
			cells = append(cells, strings.Replace(fmt.Sprintf("%#v", value), "T00:00:00", "", 1))
		}
	}
	return strings.Join(cells, " ")
}
