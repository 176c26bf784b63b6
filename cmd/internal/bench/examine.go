//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/cmd/internal/bench/tpch"
	"github.com/candor/candor/engine/ingest"
)

// trapped is an order list that has six findings, whose rules can't end early.
func trapped(rows int) string {
	return `SELECT n AS order_id, DATE '2020-01-01' + (n % 1000 + n % 1000 // 500 * 30)::INTEGER AS placed,
	CASE WHEN n % 50 = 0 THEN 'CUSTOMER ' ELSE 'Customer ' END || hash(n) % 20000 AS customer,
	['North', 'South', 'NA', 'Total'][CASE WHEN n % 1000 = 0 THEN 4 ELSE n % 3 + 1 END] AS region, ['USD', 'EUR'][n % 2 + 1] AS currency,
	CASE WHEN n % 1000 = 0 THEN 5000000 WHEN n % 97 = 0 THEN -999 ELSE (hash(n, 1) % 10000)::BIGINT END AS amount, md5(n::VARCHAR) AS note
	FROM ` + fmt.Sprintf("(SELECT i %% %d AS n FROM range(%d) t(i))", rows-rows/100, rows)
}

// names and keyless load fast, and the profile rules out little of them.
const (
	names = `SELECT i AS id, 'Customer Name ' || hash(i) % 800000 AS customer, (hash(i, 1) % 10000)::INTEGER AS amount,
		DATE '2020-01-01' + (i % 900)::INTEGER AS placed FROM range(2000000) t(i)`
	keyless = "SELECT 'k' || hash(i) % 50 AS a, (hash(i, 1) % 1000)::INTEGER AS b, (hash(i, 2) % 100)::INTEGER AS c FROM range(4000000) t(i)"
)

// wideTable has 5,000 rows of 1,000 fields: numbers, dates, and texts of few values and of many.
func wideTable() string {
	kinds := []string{"hash(i, #) % 100000", "hash(i, #) % 100000 / 8", "DATE '2020-01-01' + (hash(i, #) % 900)::INTEGER", "'kind ' || hash(i, #) % 20", "'name ' || hash(i, #) % 1000"}
	fields := make([]string, 1000)
	for i := range fields {
		fields[i] = strings.ReplaceAll(kinds[i%len(kinds)]+" AS f#", "#", fmt.Sprint(i))
	}
	return "SELECT " + strings.Join(fields, ", ") + " FROM range(5000) t(i)"
}

// examine compares the time that a load spends on findings with the rest of that same load.
func (b *bench) examine() {
	for _, source := range []struct{ work, file, sql string }{
		{"1,000 orders, CSV", "small.csv", "FROM orders LIMIT 1000"},
		{"1,000 fields, CSV", "wide.csv", wideTable()},
		{"a million rows full of traps, CSV", "trapped.csv", trapped(1_000_000)},
		{"two million such rows, Parquet", "trapped.parquet", trapped(2_000_000)},
		{"four narrow fields with 700,000 names, Parquet", "names.parquet", names},
		{"three narrow fields with no key, Parquet", "keyless.parquet", keyless},
		{"orders, Parquet", "orders.parquet", ""},
		{"lineitem, Parquet", "lineitem.parquet", ""},
	} {
		if source.sql != "" {
			b.query("COPY (%s) TO %s", source.sql, tpch.Quote(b.path(source.file)))
		}
		loads := make([]load, max(*runs/3, 1))
		for i := range loads {
			loads[i] = b.load(source.file)
		}
		slices.SortFunc(loads, func(x, y load) int { return cmp.Compare(x.share(), y.share()) })
		median := loads[len(loads)/2]
		report("Findings of "+source.work+", against the rest of the load", median.examining, median.rest, "0.15", 0)
	}
}

// load is how the time of one load divides.
type load struct{ examining, rest time.Duration }

func (l load) share() float64 { return float64(l.examining) / float64(l.rest) }

func (b *bench) load(file string) load {
	began, start := map[string]time.Time{}, time.Now()
	progress := func(phase string, _ float64) {
		if phase == "examining" || phase == "saving" {
			began[phase] = time.Now()
		}
	}
	must(ingest.Load(context.Background(), b.path("loaded"), ingest.Source{Paths: []string{b.path(file)}, Progress: progress}))
	whole, examining := time.Since(start), began["saving"].Sub(began["examining"])
	check(os.RemoveAll(b.path("loaded")))
	return load{examining, whole - examining}
}
