//go:build linux

package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/candor/candor/cmd/internal/bench/flights"
	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// In the columns of a generated table, i is the row and # the column.
var (
	orderColumns = []string{
		"i + 1", "(hash(i, #) % 50000)::BIGINT", "DATE '2020-01-01' + (hash(i, #) % 1500)::INTEGER", "'status ' || hash(i, #) % 5",
		"((hash(i, #) % 1000000) / 100)::DECIMAL(12,2)", "(hash(i, #) % 50)::INTEGER",
		"'Customer ' || hash(i, #) % 50000", "TIMESTAMP '2020-01-01' + to_seconds(hash(i, #) % 100000000)", "hash(i, #) % 1000003 / 7",
		"'City ' || hash(i, #) % 2000", "hash(i, #) % 2 = 0", "md5(i::VARCHAR)", "nullif(hash(i, #) % 20, 0) / 100", "'country ' || hash(i, #) % 40",
		"(hash(i, #) % 200000)::BIGINT", "'user' || hash(i, #) % 600000 || '@example.com'", "(hash(i, #) % 5000)::INTEGER",
	}
	surveyColumns = []string{
		"(hash(i, #) % 100000)::BIGINT", "hash(i, #) % 1000003 / 7", "DATE '2020-01-01' + (hash(i, #) % 900)::INTEGER",
		"'kind ' || hash(i, #) % 20", "'name ' || hash(i, #) % 5000", "(hash(i, #) % 5)::INTEGER",
	}
	eventColumns = []string{
		"i + 1", "TIMESTAMP '2020-01-01' + to_seconds(i * 60)", "'kind ' || hash(i, #) % 12",
		"{id: hash(i, #) % 50000, name: 'User ' || hash(i, #) % 50000, address: {city: 'City ' || hash(i, #, 1) % 2000, country: 'country ' || hash(i, #, 2) % 40}}",
		"['tag ' || hash(i, #) % 30, 'tag ' || hash(i, #, 1) % 30]", "[{sku: 'sku-' || hash(i, #) % 9000, quantity: hash(i, #, 1) % 9}]", "hash(i, #) % 100000 / 100",
	}
)

// generated is SQL for a table whose columns are of each kind in turn.
func generated(rows, width int, kinds []string) string {
	columns := make([]string, width)
	for i := range columns {
		columns[i] = strings.ReplaceAll(kinds[i%len(kinds)]+" AS f#", "#", fmt.Sprint(i))
	}
	return fmt.Sprintf("SELECT %s FROM range(%d) t(i)", strings.Join(columns, ", "), rows)
}

// loads times sources of the sizes and shapes that people bring.
func (b *bench) loads() {
	for _, source := range []struct {
		work, name, target string
		write              func(db *sql.DB, path string)
	}{
		{"the flights", "flights.parquet", "2.0", writeFlights},
		{"800,000 rows of 17 fields", "medium.parquet", "2.0", copyOf(generated(800_000, 17, orderColumns))},
		{"60,000 rows of 150 fields", "broad.parquet", "2.5", copyOf(generated(60_000, 150, surveyColumns))},
		{"3 million rows of 6 fields", "narrow.parquet", "1.6", copyOf(generated(3_000_000, 6, orderColumns))},
		{"500 Parquet parts of 1,000 rows", "parts", "3", writeParts},
		{"300,000 nested JSON lines", "events.jsonl", "2.5", copyOf(generated(300_000, len(eventColumns), eventColumns))},
	} {
		path := b.path(source.name)
		if source.name == "flights.parquet" && *realFlights != "" {
			path = filepath.Join(*realFlights, source.name)
		}
		if _, err := os.Stat(path); err != nil {
			db := must(sql.Open("duckdb", ""))
			source.write(db, path)
			check(db.Close())
		}
		b.raceLoad(source.work, path, source.target)
	}
}

func copyOf(query string) func(*sql.DB, string) {
	return func(db *sql.DB, path string) { must(db.Exec("COPY (" + query + ") TO " + tpch.Quote(path))) }
}

func writeFlights(db *sql.DB, path string) {
	check(flights.Generate(db, flights.Rows))
	copyOf("FROM flights")(db, path)
}

func writeParts(db *sql.DB, folder string) {
	const parts, rows = 500, 1000
	check(os.Mkdir(folder, 0o700))
	must(db.Exec("CREATE TABLE whole AS " + generated(parts*rows, 6, orderColumns)))
	for i := range parts {
		copyOf(fmt.Sprintf("FROM whole LIMIT %d OFFSET %d", rows, i*rows))(db, filepath.Join(folder, fmt.Sprintf("part-%03d.parquet", i)))
	}
}

// raceLoad loads a file, or a folder of Parquet parts, into a new store and a new DuckDB file.
func (b *bench) raceLoad(work, path, target string) {
	from := path
	if must(os.Stat(path)).IsDir() {
		from = filepath.Join(path, "*.parquet")
	}
	var rows, peak int64
	times := race(max(*runs/3, 1), func() {
		out, _ := b.run("loaded", "query", "source", "--limit", "1", "--format", "json")
		var p page
		check(json.Unmarshal(out, &p))
		agree(work, []string{text(p.Total)}, []string{text(rows)})
		check(errors.Join(os.RemoveAll(b.path("loaded")), os.Remove(b.path("loaded.duckdb"))))
	}, func(int) { _, peak = b.run("loaded", "ingest", path, "--as", "source") }, func(int) {
		db := must(sql.Open("duckdb", ""))
		must(db.Exec("ATTACH " + tpch.Quote(b.path("loaded.duckdb")) + " AS file; CREATE TABLE file.t AS FROM " + tpch.Quote(from) + "; CHECKPOINT file"))
		check(db.QueryRow("SELECT count(*) FROM file.t").Scan(&rows))
		check(db.Close())
	})
	report("Load "+work+", against CREATE TABLE AS", times[0], times[1], target, peak)
}
