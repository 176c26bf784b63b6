//go:build linux

// Bench times the release build of Candor against hand-written SQL, on the same
// DuckDB and data, taking turns in one run. See docs/performance.md.
package main

import (
	"database/sql"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

var (
	scale       = flag.String("scale", "1", "TPC-H scale factor")
	runs        = flag.Int("runs", 9, "turns of each query; loads and exports take a third as many")
	only        = flag.String("only", "", "run only the groups that match this pattern")
	keep        = flag.String("dir", "", "keep the generated data in this folder, and reuse it")
	binary      = flag.String("binary", "", "time this build of candor, rather than make one")
	scaling     = flag.Bool("scaling", false, "instead, compare Candor with itself at scales 1 and 10, and on large catalogs")
	realFlights = flag.String("flights", "", "a folder of the real nycflights13, in place of generated flights")
	trivial     = flag.Bool("select-1", false, "open DuckDB, run SELECT 1 and exit: the baseline for starting")
)

// bench is the data, and the two sides.
type bench struct {
	dir, candor string
	db          *sql.DB
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	flag.Lookup("only").Usage += ": " + groupNames()
	if flag.Parse(); *trivial {
		must(must(sql.Open("duckdb", "")).Exec("SELECT 1"))
		return
	}
	b := &bench{dir: *keep}
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "candor-bench-"))
		defer os.RemoveAll(b.dir)
	}
	check(os.MkdirAll(b.dir, 0o700))
	if b.candor = *binary; b.candor == "" {
		b.candor = b.path("candor")
		build := exec.Command("scripts/go-for", runtime.GOOS+"-"+runtime.GOARCH, "build", "-o", b.candor, "./cmd/candor")
		build.Stderr = os.Stderr
		check(build.Run())
	}
	if *scaling {
		b.scaling()
		return
	}
	fmt.Printf("Scale %s, %d cores. Times are medians.\n\n| Work | Candor | SQL | Ratio | Target | Candor's peak memory |\n|---|--:|--:|--:|--:|--:|\n", *scale, runtime.NumCPU())
	for _, g := range groups {
		if !regexp.MustCompile(*only).MatchString(g.name) {
			continue
		}
		if g.onTPCH && b.db == nil {
			b.generate()
		}
		g.run(b)
	}
}

// groups are the parts of a run, in order.
var groups = []struct {
	name   string
	run    func(*bench)
	onTPCH bool
}{
	{"pages", (*bench).pages, true},
	{"tpch", (*bench).tpch, true},
	{"everyday", (*bench).everyday, false},
	{"staged", (*bench).staged, false},
	{"start", (*bench).start, true},
	{"search", (*bench).search, true},
	{"export", (*bench).export, true},
	{"ingest", (*bench).ingest, true},
	{"loads", (*bench).loads, false},
	{"examine", (*bench).examine, true},
	{"traps", (*bench).traps, true},
	{"meaning", (*bench).meaning, true},
	{"files", (*bench).files, true},
	{"growth", (*bench).growth, false},
}

func groupNames() string {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	return strings.Join(names, ", ")
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

const limits = "limits: {maxResponseBytes: 1000000}\n"

// generate makes the data as Parquet, CSV, a DuckDB file for the SQL, and a store.
func (b *bench) generate() {
	if _, err := os.Stat(b.path("store/catalog.json")); err != nil {
		db := must(sql.Open("duckdb", ""))
		must(db.Exec("CALL dbgen(sf = " + *scale + "); COPY lineitem TO " + tpch.Quote(b.path("lineitem.csv"))))
		paths := must(tpch.Export(db, b.dir))
		must(db.Exec("ATTACH " + tpch.Quote(b.path("sql.duckdb")) + " AS file"))
		for i, table := range tpch.Tables {
			must(db.Exec("CREATE OR REPLACE TABLE file." + table + " AS FROM " + tpch.Quote(paths[i])))
		}
		check(db.Close())
		check(os.MkdirAll(b.path("store"), 0o700))
		check(os.WriteFile(b.path("store/candor.yaml"), []byte(tpch.Config+limits), 0o600))
		b.run("store", append([]string{"ingest"}, paths...)...)
	}
	b.attach()
}

// attach opens the SQL's side.
func (b *bench) attach() {
	b.db = must(sql.Open("duckdb", ""))
	b.db.SetMaxOpenConns(1)
	must(b.db.Exec("ATTACH " + tpch.Quote(b.path("sql.duckdb")) + " AS file (READ_ONLY); USE file"))
}
