package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/candor/candor/engine"
)

const (
	discover = `{"jsonrpc":"2.0","id":"probe","method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"x","version":"1"}}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func initialize(version string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + version + `","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}`
}

func toolCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// wire is a client that writes its own lines, to a server whose store has an entity t.
type wire struct {
	t      *testing.T
	in     io.WriteCloser
	out    *bufio.Reader
	engine faulty
	stop   context.CancelFunc
	done   chan error
}

func newWire(t *testing.T) wire {
	c := newClient(t, "")
	c.load("t", "n\n7\n")
	e, err := engine.Open(c.store, engine.Options{})
	check(t, err)
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	w := wire{t, in, bufio.NewReader(out), faulty{e, make(chan struct{}), make(chan struct{})}, stop, make(chan error, 1)}
	go func() {
		err := serve(ctx, w.engine, newLines(serverIn, serverOut), Options{})
		w.done <- errors.Join(err, serverOut.Close(), e.Close())
	}()
	return w
}

func (w wire) send(lines ...string) {
	_, err := io.WriteString(w.in, strings.Join(lines, "\n")+"\n")
	check(w.t, err)
}

// expect reads one line.
func (w wire) expect(fragments ...string) string {
	w.t.Helper()
	line, err := w.out.ReadString('\n')
	check(w.t, err)
	for _, fragment := range fragments {
		if !strings.Contains(line, fragment) {
			w.t.Errorf("the reply lacks %s: %.600s", fragment, line)
		}
	}
	return line
}

func (w wire) start(version string) wire {
	w.t.Helper()
	w.send(initialize(version), initialized)
	w.expect(`"protocolVersion":"`+version+`"`, `"instructions"`)
	return w
}

// finish ends the input, and expects nothing more.
func (w wire) finish() {
	w.t.Helper()
	check(w.t, w.in.Close())
	if rest, err := io.ReadAll(w.out); len(rest) > 0 || err != nil {
		w.t.Errorf("then came %s, %v", rest, err)
	}
	check(w.t, <-w.done)
}

func TestABadLineAndAnEarlyEndLoseNoAnswer(t *testing.T) {
	w := newWire(t).start("2025-11-25")
	_, err := io.WriteString(w.in, "not JSON\n[]\n"+toolCall(1, engine.QueryTool, `{"entity":"t"}`))
	check(t, errors.Join(err, w.in.Close()))
	w.expect("-32700")
	w.expect("-32600")
	w.expect(`"items":[{"n":7}]`)
	w.finish()
}

func TestAClientMayInitializeAfterItHasProbed(t *testing.T) {
	w := newWire(t)
	w.send(discover)
	w.expect(`"supportedVersions"`)
	w.start("2025-06-18").send(toolCall(1, engine.QueryTool, `{"entity":"t"}`))
	w.expect(`"items":[{"n":7}]`)
	w.send(initialize("2025-06-18"))
	w.expect(`duplicate`)
	w.finish()
}

func TestEveryToolIgnoresGeminisOrderingKey(t *testing.T) {
	c := newClient(t, "owner").withDemo()
	for _, tool := range registry() {
		arguments := strings.Replace(`{"wait_for_previous":true,`+tool.example[1:], ",}", "}", 1)
		if got := c.call(tool.name, arguments); strings.Contains(got, "wait_for_previous") {
			t.Errorf("%s: %s", tool.name, got)
		}
	}
	c.expect(engine.QueryTool, `{"entity":"orders","filter":{"formula":"total > 1","wait_for_previous":true}}`, "is not a key here")
}

func TestACancelledCallGetsNoReply(t *testing.T) {
	w := newWire(t).start("2025-11-25")
	w.send(toolCall(1, engine.ListTool, `{"do":"wait"}`))
	<-w.engine.waiting
	w.send(toolCall(1, engine.ListTool, `{}`))
	w.expect(`"id":null`, "in progress")
	w.send(cancellation(1), cancellation(2), toolCall(2, engine.ListTool, `{}`))
	<-w.engine.cancelled
	w.expect(`"id":2`, `"total":1`)
	w.finish()
}

func TestABatchGetsOneReply(t *testing.T) {
	w := newWire(t).start("2025-03-26")
	w.send("[" + toolCall(1, engine.ListTool, `{"do":"wait"}`) + "," + toolCall(2, engine.QueryTool, `{"entity":"t"}`) + `,7,{"jsonrpc":"2.0","id":3,"method":"ping"}]`)
	<-w.engine.waiting
	w.send("[" + cancellation(1) + "]")
	if got := w.expect(`"items":[{"n":7}]`, `"id":3`, "-32600"); got[0] != '[' || strings.Count(got, `"jsonrpc"`) != 3 {
		t.Errorf("got %s", got)
	}
	w.finish()
}

func TestALineOfAnyLengthGetsAReply(t *testing.T) {
	w := newWire(t).start("2025-11-25")
	params := `"params":{"id":5,"name":"query_entity","arguments":{"entity":"` + strings.Repeat("t", maxLine) + `","id":6}}`
	for line, id := range map[string]string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/call",` + params + `}`:     `1`,
		`{"method":"tools/call",` + params + `,"id":"a b","jsonrpc":"2.0"}`: `"a b"`,
		`{"jsonrpc":"2.0","method":"tools/call",` + params + `}`:            `null`,
	} {
		w.send(line)
		w.expect(`"id":`+id+`,`, "may be at most")
	}
	w.send(toolCall(2, engine.QueryTool, `{"entity":"t"}`))
	w.expect(`"items":[{"n":7}]`)
	w.finish()
}

func TestUnreadAnswersDoNotKeepTheServerAlive(t *testing.T) {
	for name, end := range map[string]func(wire){"input ends": func(w wire) { check(w.t, w.in.Close()) }, "signal": func(w wire) { w.stop() }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWire(t)
			w.send(initialize("2025-11-25"), "not JSON", toolCall(1, engine.ListTool, `{}`))
			end(w)
			if err := <-w.done; err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		})
	}
}
