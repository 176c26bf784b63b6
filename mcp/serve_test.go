package mcp

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/candor/candor/datasets"
	"github.com/candor/candor/datasets/demo"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/ingest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// client is a real client of a server on a real store.
type client struct {
	t *testing.T
	*sdk.ClientSession
	store, files string
}

func newClient(t *testing.T, role string) client {
	return client{t: t, store: t.TempDir(), files: t.TempDir()}.as(role)
}

// as returns another client of the same store.
func (c client) as(role string) client {
	e, err := engine.Open(c.store, engine.Options{Role: role})
	check(c.t, err)
	c.t.Cleanup(func() { check(c.t, e.Close()) })
	c.ClientSession = connect(c.t, e, "")
	return c
}

func connect(t *testing.T, e answerer, version string) *sdk.ClientSession {
	near, far := sdk.NewInMemoryTransports()
	done := make(chan error)
	go func() { done <- serve(context.Background(), e, far, Options{}) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, &sdk.ClientSessionOptions{ProtocolVersion: version})
	check(t, err)
	t.Cleanup(func() {
		check(t, session.Close())
		check(t, <-done)
	})
	return session
}

var loadedAt = time.Date(2025, 6, 15, 6, 0, 0, 0, time.UTC)

func (c client) write(name, text string) string {
	path := filepath.Join(c.files, name+".csv")
	check(c.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (c client) load(name, text string) {
	_, err := ingest.Load(c.t.Context(), c.store, ingest.Source{Paths: []string{c.write(name, text)}, SnapshotAt: loadedAt, Options: datasets.Options{OnBadRow: datasets.Skip}})
	check(c.t, err)
}

func (c client) config(text string) {
	check(c.t, os.WriteFile(filepath.Join(c.store, "candor.yaml"), []byte(text), 0o600))
}

func (c client) withDemo() client {
	c.config(demo.Config)
	for _, tables := range demo.Loads() {
		var sources []ingest.Source
		for _, table := range tables {
			sources = append(sources, ingest.Source{Name: table.Name, Stream: strings.NewReader(table.CSV), SnapshotAt: table.At})
		}
		_, err := ingest.Load(c.t.Context(), c.store, sources...)
		check(c.t, err)
	}
	return c
}

// call returns a result's text, having checked its form.
func (c client) call(tool, request string) string {
	c.t.Helper()
	answer, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(request)})
	check(c.t, err)
	text, _ := answer.Content[0].(*sdk.TextContent)
	var decoded any
	check(c.t, json.Unmarshal([]byte(text.Text), &decoded))
	if tool == chartTool && !answer.IsError {
		c.checkPicture(answer)
	} else if failed := strings.HasPrefix(text.Text, `{"error"`); answer.IsError != failed || failed && answer.StructuredContent != nil || !failed && !reflect.DeepEqual(answer.StructuredContent, decoded) {
		c.t.Fatalf("the text and the structured content differ: %+v", answer)
	}
	return text.Text
}

func (c client) expect(tool, request string, fragments ...string) {
	c.t.Helper()
	text := c.call(tool, request)
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			c.t.Errorf("%s %s lacks %s:\n%s", tool, request, fragment, text)
		}
	}
}

func TestBothProtocolVersionsListDescribeAndQuery(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		c := newClient(t, "")
		e, err := engine.Open(c.store, engine.Options{})
		check(t, err)
		defer e.Close()
		if c.ClientSession = connect(t, e, version); c.InitializeResult().ProtocolVersion != version || c.InitializeResult().Instructions != instructions {
			t.Fatalf("got %+v", c.InitializeResult())
		}
		c.expect(engine.ListTool, `{}`, `"entities":[]`)
		c.load("t", "n\n9007199254740993\n2\n")
		c.expect(engine.ListTool, `null`, `"name":"t"`)
		c.expect(engine.DescribeTool, `{"entity":"t"}`, `"max":"9007199254740993"`)
		c.expect(engine.QueryTool, `{"entity":"t","filter":{"field":"n","operator":"gt","value":2}}`, `"items":[{"n":"9007199254740993"}]`)
		c.expect(engine.QueryTool, `{"entity":"t","filter":{"field":"n","operator":"eq","value":9007199254740993}}`, `"code":"invalidValue"`)
		c.expect(engine.QueryTool, `{"entity":"`+strings.Repeat("t", 1<<20)+`"}`, `"code":"limitExceeded"`)
		if s, err := e.Usage(time.Time{}); err != nil || s.Slowest[0].Client != "test" {
			t.Errorf("the log has %+v, %v", s, err)
		}
	}
}

// faulty misbehaves on request.
type faulty struct {
	*engine.Engine
	waiting, cancelled chan struct{}
}

func (f faulty) Ask(ctx context.Context, tool string, request []byte) (any, error) {
	switch string(request) {
	case `{"do":"panic"}`:
		panic("on request")
	case `{"do":"garble"}`:
		return func() {}, nil
	case `{"do":"wait"}`:
		close(f.waiting)
		<-ctx.Done()
		close(f.cancelled)
	}
	return f.Engine.Ask(ctx, tool, request)
}

func TestTheServerOutlivesItsCalls(t *testing.T) {
	e, err := engine.Open(t.TempDir(), engine.Options{})
	check(t, err)
	f := faulty{e, make(chan struct{}), make(chan struct{})}
	c := client{t: t, ClientSession: connect(t, f, "")}
	c.expect(engine.ListTool, `{"do":"panic"}`, `"code":"internal"`)
	c.expect(engine.ListTool, `{"do":"garble"}`, `"code":"internal"`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-f.waiting
		cancel()
	}()
	if _, err := c.CallTool(ctx, &sdk.CallToolParams{Name: engine.ListTool, Arguments: json.RawMessage(`{"do":"wait"}`)}); err == nil {
		t.Error("a cancelled call was answered")
	}
	<-f.cancelled
	c.expect(engine.ListTool, `{}`, `"total":0`)
}

func TestTheServerCannotReachTheLoader(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	if check(t, err); !strings.Contains(string(deps), "candor/engine\n") || strings.Contains(string(deps), "engine/ingest") {
		t.Errorf("it depends on:\n%s", deps)
	}
}
