package mcp

import (
	"context"
	_ "embed"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/candor/candor/internal/document"
)

// The MCP App is a page that a client shows to the person, so that they see the caveats whatever the model says.
const (
	appExtension = "io.modelcontextprotocol/ui"
	appURI       = "ui://candor/answer.html"
	appType      = "text/html;profile=mcp-app"
	// pageKey, in a result's _meta, holds the body that the App shows. Clients keep _meta from the model.
	pageKey = "candor/page"
)

//go:embed app.js
var appScript string

func appPage() string {
	return fmt.Sprintf(`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>Candor</title>
<style>%s main { padding: 16px } .scroll { max-height: 420px } img { max-width: 100%% }</style></head>
<body><main><p class="summary">Drawing…</p></main><script>%s%s</script></body></html>
`, document.Style, document.Script, appScript)
}

func addApp(host *sdk.Server) {
	resource := &sdk.Resource{URI: appURI, Name: "answer", Title: "A chart with its table and caveats", MIMEType: appType}
	host.AddResource(resource, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		page := &sdk.ResourceContents{URI: appURI, MIMEType: appType, Text: appPage(), Meta: sdk.Meta{"ui": map[string]bool{"prefersBorder": true}}}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{page}}, nil
	})
}
