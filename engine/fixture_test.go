package engine

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/result"
)

// loadedAt is the snapshot time of every fixture.
var loadedAt = time.Date(2025, 6, 15, 6, 0, 0, 0, time.UTC)

// fixture is a real store, filled through real ingest, and an engine on it.
type fixture struct {
	*Engine
	t          *testing.T
	dir, files string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, dir: filepath.Join(t.TempDir(), "store"), files: t.TempDir()}
	return f.reopened(Options{})
}

// reopened returns a fixture on the same store that shares no memory with this
// one, as another process would.
func (f *fixture) reopened(opts Options) *fixture {
	other := *f
	opts.Log = slog.New(slog.NewTextHandler(f.t.Output(), nil))
	other.Engine = must(Open(f.dir, opts))(f.t)
	f.t.Cleanup(func() { check(f.t, other.Close()) })
	return &other
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// csv loads entities from pairs of a name and a file's text.
func (f *fixture) csv(pairs ...string) *fixture {
	var paths []string
	for ; len(pairs) > 0; pairs = pairs[2:] {
		paths = append(paths, filepath.Join(f.files, pairs[0]+".csv"))
		check(f.t, os.WriteFile(paths[len(paths)-1], []byte(pairs[1]), 0o600))
	}
	return f.load(paths...)
}

// parquet loads an entity from the result of some SQL.
func (f *fixture) parquet(name, sql string) *fixture {
	db := must(duck.Open(f.t.Context(), duck.Settings{Scratch: f.files, Memory: 1e9}))(f.t)
	defer db.Close()
	path := filepath.Join(f.files, name+".parquet")
	check(f.t, db.Exec(f.t.Context(), "COPY ("+sql+") TO "+sqlgen.Quote(path)))
	return f.load(path)
}

func (f *fixture) load(paths ...string) *fixture {
	var sources []ingest.Source
	for _, path := range paths {
		sources = append(sources, ingest.Source{Paths: []string{path}, SnapshotAt: loadedAt})
	}
	must(ingest.Load(f.t.Context(), f.dir, sources...))(f.t)
	return f
}

func (f *fixture) config(text string) *fixture {
	check(f.t, os.MkdirAll(f.dir, 0o700))
	check(f.t, os.WriteFile(filepath.Join(f.dir, "candor.yaml"), []byte(text), 0o600))
	return f
}

var tools = map[string]string{
	"list": ListTool, "describe": DescribeTool, "query": QueryTool, "aggregate": AggregateTool, "compare": CompareTool, "check": CheckSourceTool,
	"search": SearchTool,
}

// text returns the JSON that a face would send, whether an answer or an error.
func (f *fixture) text(tool, request string) []byte {
	answer, err := f.Ask(f.t.Context(), tools[tool], []byte(request))
	if err != nil {
		answer = result.Failure{Error: catalog.AsError(err)}
	}
	return must(result.Encode(answer))(f.t)
}

// reply is an answer as a client would decode it.
type reply struct {
	result.Paging
	TiedWithNext bool
	Error        *catalog.Error
	Notices      []result.Notice
	Items        []json.RawMessage
	Fields       []struct{ Name string }
	Entities     []struct{ Name string }
	text         []byte
}

func (f *fixture) try(tool, request string) reply {
	r := reply{text: f.text(tool, request)}
	check(f.t, json.Unmarshal(r.text, &r))
	return r
}

func (f *fixture) ask(tool, request string) reply {
	f.t.Helper()
	r := f.try(tool, request)
	if r.Error != nil {
		f.t.Fatalf("%s %s: %v", tool, request, r.Error)
	}
	return r
}

func (f *fixture) refused(code catalog.Code, tool, request string) {
	f.t.Helper()
	if r := f.try(tool, request); r.Error == nil || r.Error.Code != code {
		f.t.Errorf("%s %s: want %s, got %s", tool, request, code, r.text)
	}
}

// with returns a request with one more argument.
func with(request, key string, value any) string {
	text, _ := json.Marshal(map[string]any{key: value})
	if request == "{}" {
		return string(text)
	}
	return request[:len(request)-1] + "," + string(text[1:])
}

func (r reply) items() string {
	var lines [][]byte
	for _, item := range r.Items {
		lines = append(lines, item)
	}
	return string(bytes.Join(lines, []byte("\n")))
}

func (r reply) noticed(code catalog.NoticeCode) bool {
	for _, n := range r.Notices {
		if n.Code == code {
			return true
		}
	}
	return false
}
