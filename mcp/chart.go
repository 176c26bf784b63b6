package mcp

import (
	"bytes"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/document"
	"github.com/candor/candor/internal/render"
)

const chartTool = "chart_entity"

// appRows is the most rows in the App's table. A client keeps each result for as long as the conversation.
const appRows = 500

// chartArguments are those of the tool. Y is a list of names, or one.
type chartArguments[Y []string | string] struct {
	Request eitherRequest `json:"request"`
	Kind    string        `json:"kind"`
	X       string        `json:"x"`
	Y       Y             `json:"y"`
	Series  string        `json:"series"`
	Title   string        `json:"title"`
}

// eitherRequest has the keys of both query tools.
type eitherRequest struct {
	query.Groups
	Fields []string `json:"fields"`
}

func (r eitherRequest) paged() (query.Paged, error) {
	grouped := len(r.GroupBy)+len(r.Measures)+len(r.Derive)+len(r.Having) > 0 || r.FillGaps || r.Totals || r.Subtotals || r.Pivot != ""
	switch {
	case r.Entity == "":
		return nil, catalog.Errorf(catalog.InvalidRequest, "The request names no entity").
			Fix("give request the arguments of aggregate_entity or query_entity").At("request.entity")
	case r.PageToken != "":
		return nil, catalog.Errorf(catalog.InvalidRequest, "A chart starts at the first row").Fix("leave out pageToken").At("request.pageToken")
	case grouped && len(r.Fields) > 0:
		return nil, catalog.Errorf(catalog.InvalidRequest, "The request has fields, which list rows, and also asks for groups").
			Fix("leave out fields, or all that only aggregate_entity takes").At("request.fields")
	case grouped:
		return r.Groups, nil
	}
	return query.Rows{Selection: r.Selection, Fields: r.Fields, Paging: r.Paging}, nil
}

func chartQuestion(text []byte) (document.Question, error) {
	args, err := query.Decode[chartArguments[[]string]](text)
	if err != nil && catalog.AsError(err).Path == "y" {
		var one chartArguments[string]
		one, err = query.Decode[chartArguments[string]](text)
		args = chartArguments[[]string]{one.Request, one.Kind, one.X, []string{one.Y}, one.Series, one.Title}
	}
	if err != nil {
		return document.Question{}, err
	}
	request, err := args.Request.paged()
	return document.Question{Request: request, Chart: chart.Options{Kind: args.Kind, X: args.X, Y: args.Y, Series: args.Series, Title: args.Title}}, err
}

// charted is the text beside a picture: the answer's envelope, and what the picture itself leaves out or marks.
type charted struct {
	*result.Envelope
	Chart struct {
		Title   string   `json:"title"`
		Caveats []string `json:"caveats"`
	} `json:"chart"`
}

// draw answers with no structured content, since some clients would then drop the picture.
func (s *server) draw(ctx context.Context, arguments []byte) (*sdk.CallToolResult, error) {
	question, err := chartQuestion(arguments)
	if err != nil {
		return nil, err
	}
	answer, err := document.Draw(ctx, s.engine, question, appRows)
	if err != nil {
		return nil, withinRequest(err)
	}
	drawing := answer.Drawing
	var picture bytes.Buffer
	unlettered, err := drawing.PNG(&picture, drawing.Disclosure(render.AskedBy(question.Request, nil)))
	if err != nil {
		return nil, err
	}
	said := charted{Envelope: drawing.Envelope}
	said.Chart.Title, said.Chart.Caveats = drawing.Title, append(append([]string{}, drawing.Caveats...), unlettered...)
	text, err := result.Encode(said)
	if err != nil {
		return nil, err
	}
	return &sdk.CallToolResult{
		Meta:    sdk.Meta{pageKey: answer.HTML()},
		Content: []sdk.Content{&sdk.TextContent{Text: string(text)}, &sdk.ImageContent{MIMEType: "image/png", Data: picture.Bytes()}},
	}, nil
}

// withinRequest makes an error's path start at the tool's arguments. One about an option has none: its message names that.
func withinRequest(err error) error {
	if failure := *catalog.AsError(err); failure.Path != "" {
		return failure.At("request." + failure.Path)
	}
	return err
}
