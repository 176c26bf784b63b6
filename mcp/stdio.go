package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/candor/candor/engine/query"
)

const (
	// maxLine is well past the limit on a request, so that a request over the limit gets an answer.
	maxLine = 32 * query.MaxBytes
	// lastWords is how long answers may still take once the input has ended.
	lastWords = 4 * time.Second
)

// lines is JSON-RPC, a message to a line. The SDK's own transport ends the session
// at a line that it can't read, and drops the answers still owed when the input ends.
type lines struct {
	in       io.Reader
	incoming chan jsonrpc.Message
	// err is why incoming was closed.
	err    error
	closed chan struct{}
	once   sync.Once

	mu   sync.Mutex
	out  io.Writer
	owed map[jsonrpc.ID]bool
	// answered is signalled after each write.
	answered chan struct{}
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{in: in, out: out, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), owed: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go l.scan()
	return l, nil
}

func (l *lines) scan() {
	defer close(l.incoming)
	scanner := bufio.NewScanner(l.in)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		text := bytes.TrimSpace(scanner.Bytes())
		if len(text) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(bytes.Clone(text))
		if err != nil {
			code := map[bool]int{false: jsonrpc.CodeParseError, true: jsonrpc.CodeInvalidRequest}[json.Valid(text)]
			// If the output is gone, the next answer will find that out.
			_ = l.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"Send one JSON-RPC message on each line."}}`, code), jsonrpc.ID{})
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" { // that one lasts
			l.mu.Lock()
			l.owed[request.ID] = true
			l.mu.Unlock()
		}
		select {
		case l.incoming <- message:
		case <-l.closed:
			return
		}
	}
	l.err = scanner.Err()
	for late := time.After(lastWords); l.owes(); {
		select {
		case <-l.answered:
		case <-late:
			return
		}
	}
}

func (l *lines) owes() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.owed) > 0
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-l.incoming:
		if !open {
			return nil, cmp.Or(l.err, io.EOF)
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	var answers jsonrpc.ID
	if response, ok := message.(*jsonrpc.Response); ok {
		answers = response.ID
	}
	return l.send(text, answers)
}

func (l *lines) send(text []byte, answers jsonrpc.ID) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err := l.out.Write(append(text, '\n'))
	delete(l.owed, answers)
	select {
	case l.answered <- struct{}{}:
	default:
	}
	return err
}

func (l *lines) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*lines) SessionID() string { return "" }
