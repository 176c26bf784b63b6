// Package tpch holds the 22 queries of TPC-H as typed requests. They are a proof
// of the language, examples of it, and the benchmark's workload. The folder requests
// has them in the structured forms, and formulas has the same requests in formulas.
package tpch

import (
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // its dbgen makes the data
)

// Config is the candor.yaml that the requests need.
//
//go:embed candor.yaml
var Config string

//go:embed requests/*.json
var requests embed.FS

// Tables are TPC-H's.
var Tables = strings.Fields("region nation supplier customer part partsupp orders lineitem")

// Query is one of the 22.
type Query struct {
	About, Tool string
	Request     json.RawMessage
	// Columns names the values of an item that the official answer has, in its order.
	Columns []string
	// FirstPageOnly means that the official query has a LIMIT, which is the page's size.
	FirstPageOnly bool
}

// Numbered returns the query with a number from 1 to 22.
func Numbered(n int) (q Query, err error) {
	text, err := requests.ReadFile(fmt.Sprintf("requests/%02d.json", n))
	if err == nil {
		err = json.Unmarshal(text, &q)
	}
	return q, err
}

// Export writes a database's tables to dir as Parquet, and returns their paths.
func Export(db *sql.DB, dir string) (paths []string, err error) {
	for _, table := range Tables {
		paths = append(paths, filepath.Join(dir, table+".parquet"))
		if _, err := db.Exec("COPY " + table + " TO " + Quote(paths[len(paths)-1])); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// Quote makes text a string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Row returns an item's values as the official answer has them, with "" for null.
func (q Query) Row(item map[string]json.RawMessage) (row []string) {
	for _, name := range q.Columns {
		var text string
		if json.Unmarshal(item[name], &text) != nil {
			text = string(item[name])
		}
		if name == "year" { // a bucket is its first date
			text = strings.TrimSuffix(text, "-01-01")
		}
		row = append(row, text)
	}
	return row
}

// Alike reports whether two values are the same text, or numbers equal to 12 digits.
func Alike(a, b string) bool {
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	return strings.TrimSpace(a) == strings.TrimSpace(b) || xErr == nil && yErr == nil && math.Abs(x-y) <= 1e-12*math.Abs(y)
}
