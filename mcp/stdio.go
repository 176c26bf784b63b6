package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastWords is how long answers may still take once the input has ended.
const lastWords = 4 * time.Second

// lines is JSON-RPC, a message or a batch to a line. The SDK's own transport ends the session at a line
// that it can't read, answers cancelled calls, and drops the answers still owed when the input ends.
type lines struct {
	in       io.Reader
	incoming chan jsonrpc.Message
	replies  *replies
	// open ends with the session, and its cause is why.
	open context.Context
	end  context.CancelCauseFunc
	out  io.Writer
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{in: in, out: out, incoming: make(chan jsonrpc.Message), replies: newReplies()}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	l.open, l.end = context.WithCancelCause(context.Background())
	go func() { l.end(l.replies.writeTo(l.open, l.out)) }()
	go func() {
		err := l.scan()
		l.replies.expectNoMore(err)
		select {
		case <-l.open.Done():
		case <-time.After(lastWords):
			l.end(err)
		}
	}()
	return l, nil
}

// scan reads the input to its end.
func (l *lines) scan() error {
	in := bufio.NewReader(l.in)
	for l.open.Err() == nil {
		line, cut, err := readLine(in)
		if cut {
			l.replies.send(nil, refusal(idAtAnEnd(line), jsonrpc.CodeInvalidRequest, fmt.Sprintf("A line may be at most %d bytes. Send fewer values.", maxLine)))
		} else if line = bytes.TrimSpace(line); len(line) > 0 {
			l.take(line)
		}
		if err != nil {
			return err
		}
	}
	return io.EOF
}

// take passes a line's messages to the server.
func (l *lines) take(line []byte) {
	var parts []json.RawMessage
	var together *batch
	if line[0] == '[' && json.Unmarshal(line, &parts) == nil && len(parts) > 0 {
		together = &batch{waiting: 1}
		defer l.replies.endBatch(together)
	} else {
		parts = []json.RawMessage{line}
	}
	for _, text := range parts {
		message, err := jsonrpc.DecodeMessage(text)
		request, _ := message.(*jsonrpc.Request)
		switch {
		case err != nil && json.Valid(text):
			l.replies.send(together, refusal("null", jsonrpc.CodeInvalidRequest, "This is not a JSON-RPC message."))
		case err != nil:
			l.replies.send(together, refusal("null", jsonrpc.CodeParseError, "Send one JSON-RPC message on each line."))
		case request != nil && !l.note(request, together):
			l.replies.send(together, refusal("null", jsonrpc.CodeInvalidRequest, "A call with this id is in progress. Give each call its own."))
		default:
			select {
			case l.incoming <- message:
			case <-l.open.Done():
				return
			}
		}
	}
}

// note records what a request means for the replies, and reports whether it can be taken.
func (l *lines) note(request *jsonrpc.Request, in *batch) bool {
	if request.IsCall() {
		return l.replies.owe(request.ID, debt{batch: in, lasting: request.Method == "subscriptions/listen"})
	}
	var params sdk.CancelledParams
	if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &params) == nil {
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil {
			l.replies.cancel(id)
		}
	}
	return true
}

func refusal(id string, code int, message string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, code, message)
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-l.incoming:
		return message, nil
	case <-l.open.Done():
		return nil, context.Cause(l.open)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		l.replies.pay(response.ID, text)
	} else {
		l.replies.send(nil, text)
	}
	return nil
}

func (l *lines) Close() error {
	l.end(io.EOF)
	return nil
}

func (*lines) SessionID() string { return "" }
