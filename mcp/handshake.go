package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lateHandshake lets a client initialize after it has probed with server/discover, which is how the specification
// has it fall back to an earlier revision. The SDK counts the probe as the handshake, so a spare session answers.
func lateHandshake(host *sdk.Server) sdk.Middleware {
	shaken := false // the SDK takes initialize calls one at a time
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			hello, ok := req.(*sdk.ServerRequest[*sdk.InitializeParams])
			if !ok || shaken {
				return next(ctx, method, req)
			}
			if hello.Session.InitializeParams() != nil {
				unused, _ := sdk.NewInMemoryTransports()
				spare, err := host.Connect(ctx, unused, nil)
				if err != nil {
					return nil, err
				}
				defer spare.Close()
				hello.Session = spare
			}
			answer, err := next(ctx, method, hello)
			shaken = err == nil
			return answer, err
		}
	}
}
