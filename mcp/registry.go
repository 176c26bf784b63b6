package mcp

import (
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// safety is what a call can do beyond answering.
type safety string

const (
	// readOnly reads snapshots, and needs no grant.
	readOnly safety = "read-only"
	// liveProbe reads the contents of source files, and needs the role's probe grant.
	liveProbe safety = "live-probe"
)

const safetyKey = "candor/safety"

// tool is an entry of the registry. In its texts, backticks mark the fields of its response.
type tool struct {
	name, title string
	safety      safety
	// summary is one line on the question that it answers.
	summary, returns, caveats string
	// example is a request that works on the demo. So is staged, if it is given, in several stages.
	example, staged string
	input           schema
	// app, if it is given, is the page that shows its results.
	app string
}

func (t tool) description() string {
	text := fmt.Sprintf("%s\nReturns: %s\nCaveats: %s\nExample: %s", t.summary, t.returns, t.caveats, t.example)
	if t.staged != "" {
		text += "\nIn stages: " + t.staged
	}
	return text
}

// declare refuses a tool with no safety class. (The third class, state-changing, has no place here.)
func (t tool) declare() (*sdk.Tool, error) {
	if t.safety != readOnly && t.safety != liveProbe {
		return nil, fmt.Errorf("the tool %s has no safety class", t.name)
	}
	meta := sdk.Meta{safetyKey: string(t.safety)}
	if t.app != "" {
		meta["ui"] = map[string]string{"resourceUri": t.app}
	}
	return &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description(), InputSchema: t.input, Meta: meta,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(t.safety == liveProbe)},
	}, nil
}
