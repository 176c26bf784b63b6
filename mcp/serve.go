// Package mcp serves an engine's tools over the Model Context Protocol. It can't
// write data: it does not import the loader, even indirectly.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/document"
)

// maxCalls bounds the calls in progress. Others wait their turn.
const maxCalls = 16

// Options configure a server.
type Options struct {
	Version string
	Log     *slog.Logger
}

// answerer is the part of an engine that a server uses.
type answerer interface {
	Ask(ctx context.Context, tool string, request []byte) (any, error)
	View() (*catalog.View, error)
	document.Source
}

type server struct {
	engine answerer
	// life ends every call when the server stops: the SDK would let them run on.
	life  context.Context
	slots chan struct{}
	log   *slog.Logger
}

// Serve answers one client until its input ends or ctx is cancelled. It writes nothing but JSON-RPC to out.
func Serve(ctx context.Context, e *engine.Engine, in io.Reader, out io.Writer, opts Options) error {
	return serve(ctx, e, newLines(in, out), opts)
}

func serve(ctx context.Context, e answerer, transport sdk.Transport, opts Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{engine: e, life: ctx, slots: make(chan struct{}, maxCalls), log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler))}
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}}
	capabilities.AddExtension(appExtension, nil)
	host := sdk.NewServer(&sdk.Implementation{Name: "candor", Title: "Candor", Version: opts.Version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: capabilities})
	addApp(host)
	for _, t := range registry() {
		declared, err := t.declare()
		if err != nil {
			return err
		}
		host.AddTool(declared, s.call)
	}
	host.AddReceivingMiddleware(s.listGranted, lateHandshake(host))
	err := host.Run(ctx, transport)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// listGranted lists the tools in the registry's order, without any that the role may not call now.
func (s *server) listGranted(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		answer, err := next(ctx, method, req)
		if listed, ok := answer.(*sdk.ListToolsResult); ok && err == nil {
			view, failure := s.engine.View()
			var granted []*sdk.Tool
			for _, t := range registry() {
				if t.safety == readOnly || failure == nil && view.MayProbe() {
					granted = append(granted, listed.Tools[slices.IndexFunc(listed.Tools, func(have *sdk.Tool) bool { return have.Name == t.name })])
				}
			}
			listed.Tools = granted
		}
		return answer, err
	}
}

func (s *server) call(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if client := req.ClientInfo(); client != nil {
		ctx = engine.WithClient(ctx, client.Name)
	}
	answer, err := s.answer(ctx, req.Params.Name, req.Params.Arguments)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil { // as text only: with structured content, some clients drop an error's text
		text, err := result.Encode(result.Failure{Error: catalog.AsError(err)})
		return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}}, err
	}
	return answer, nil
}

// answer encodes the answer itself, because the SDK would send no reply if it could not.
func (s *server) answer(ctx context.Context, tool string, arguments []byte) (_ *sdk.CallToolResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("a call panicked", "tool", tool, "cause", cause)
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if tool == chartTool {
		return s.draw(ctx, arguments)
	}
	answer, err := s.engine.Ask(ctx, tool, arguments)
	if err != nil {
		return nil, err
	}
	text, err := result.Encode(answer)
	// Some clients show a model only the text, and others only the structured content.
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}, StructuredContent: json.RawMessage(text)}, err
}
