package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// parquet writes each of some statements to a file, whose name comes before it.
func (d desk) parquet(namesAndStatements ...string) {
	db, err := duck.Open(d.Context(), duck.Settings{Scratch: d.TempDir(), Memory: 1 << 28})
	check(d.T, err)
	defer db.Close()
	for i := 0; i < len(namesAndStatements); i += 2 {
		path := filepath.Join(d.dir, namesAndStatements[i])
		check(d.T, os.MkdirAll(filepath.Dir(path), 0o700))
		check(d.T, db.Exec(d.Context(), fmt.Sprintf("COPY (%s) TO %s", namesAndStatements[i+1], sqlgen.Quote(path))))
	}
}

func TestPartsThatAreReadTogetherKeepTheirOrderTypesAndPaths(t *testing.T) {
	d := newDesk(t)
	d.parquet(
		"year=2020/a.parquet", "SELECT 1 AS n, 7 AS file_index",
		"year=2021/b[1].parquet", "SELECT 2 AS n, 8 AS file_index WHERE false",
		"year=2022/c.parquet", "SELECT 3 AS n, 9 AS file_index",
		"year=2023/d.parquet", "SELECT 4.5 AS n, 10 AS file_index",
		"year=2024/e.parquet", "SELECT 11 AS file_index, 5 AS n",
		"year=2025/f.parquet", "SELECT 6 AS n, 12 AS file_index",
		"year=__HIVE_DEFAULT_PARTITION__/g.parquet", "SELECT 7 AS n, 13 AS file_index")
	d.load(Source{Name: "t", Paths: []string{d.dir}, Options: datasets.Options{SourceField: "file"}}, "t")
	d.holds("t", `[{"n":1,"file_index":7,"year":2020,"file":"a.parquet"},{"n":3,"file_index":9,"year":2022,"file":"c.parquet"},`+
		`{"n":4.5,"file_index":10,"year":2023,"file":"d.parquet"},{"n":5,"file_index":11,"year":2024,"file":"e.parquet"},`+
		`{"n":6,"file_index":12,"year":2025,"file":"f.parquet"},{"n":7,"file_index":13,"year":null,"file":"g.parquet"}]`)
}

func TestADamagedPartIsNamedAmongSoundOnes(t *testing.T) {
	for place, damage := range map[string]func([]byte){
		"page":   func(file []byte) { copy(file[4:], strings.Repeat("\xff", 40)) },
		"footer": func(file []byte) { clear(file[len(file)-8:]) },
	} {
		t.Run(place, func(t *testing.T) {
			d := newDesk(t)
			d.parquet("a.parquet", "FROM range(100)", "b.parquet", "FROM range(100)", "c.parquet", "FROM range(100)")
			file, err := os.ReadFile(filepath.Join(d.dir, "b.parquet"))
			check(t, err)
			damage(file)
			d.file("b.parquet", string(file))
			_, err = Load(t.Context(), d.store, Source{Name: "t", Paths: []string{d.dir}})
			if err == nil || !strings.Contains(err.Error(), `b.parquet" is damaged`) {
				t.Errorf("got %v", err)
			}
		})
	}
}
