package mcp

import (
	"bytes"
	"encoding/json"
	"image/png"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (c client) chart(arguments string) *sdk.CallToolResult {
	c.t.Helper()
	answer, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: chartTool, Arguments: json.RawMessage(arguments)})
	check(c.t, err)
	return answer
}

// checkPicture checks the form of a chart's result.
func (c client) checkPicture(answer *sdk.CallToolResult) {
	c.t.Helper()
	image, _ := answer.Content[len(answer.Content)-1].(*sdk.ImageContent)
	if image == nil || image.MIMEType != "image/png" || answer.StructuredContent != nil || answer.Meta[pageKey] == nil {
		c.t.Fatalf("got %+v", answer)
	}
	_, err := png.Decode(bytes.NewReader(image.Data))
	check(c.t, err)
}

func TestAChartTakesARequestOfEitherTool(t *testing.T) {
	c := newClient(t, "").withDemo()
	const byStatus = `{"entity":"orders","groupBy":["status"],"measures":[{"as":"revenue","formula":"sum(total)"},"count()"]}`
	quoted, err := json.Marshal(byStatus)
	check(t, err)
	for arguments, fragment := range map[string]string{
		`{"request":` + byStatus + `,"title":"Sales"}`:                                          `"notices":[],"chart":{"title":"Sales","caveats":[]}`,
		`{"request":` + string(quoted) + `,"y":"revenue"}`:                                      `"truncated":false`,
		`{"request":` + byStatus + `,"y":["revenue","nothing"]}`:                                `y names \"nothing\"`,
		`{"request":` + byStatus + `,"kind":"pie"}`:                                             `kind can't be`,
		`{"request":{"entity":"orders","fields":["total","rating"]},"kind":"scatter"}`:          `"chart":{"title"`,
		`{"request":{"entity":"orders","fields":["status"]}}`:                                   `"code":"invalidRequest"`,
		`{"request":{"entity":"orders","groupBy":["statsu"]}}`:                                  `"code":"unknownField","path":"request.groupBy[0]`,
		`{"request":{"entity":"orders","group":["status"]}}`:                                    `"path":"request.group"`,
		`{"request":{"entity":"orders","groupBy":["status"],"fields":["total"]}}`:               `"path":"request.fields"`,
		`{"request":{"entity":"orders","groupBy":["status"],"pageToken":"x"}}`:                  `"path":"request.pageToken"`,
		`{"request":{"entity":"customers","groupBy":["email"]}}`:                                `"code":"redactedField"`,
		`{"request":{"entity":"orders","groupBy":["status"],"pivot":"status"},"series":"x"}`:    `"allowed":["count","status"]`,
		`{"request":{"entity":"orders","groupBy":["startOf(orderedAt, 'day')"]},"kind":"line"}`: `"truncated":false`,
		`{"request":{"entity":"orders","filter":"status = 'open'","groupBy":["status"]}}`:       `"didYouMean":["Open"]`,
		`{}`: `"path":"request.entity"`,
	} {
		c.expect(chartTool, arguments, fragment)
	}
}

func TestAPageHoldsNothingThatIsWithheld(t *testing.T) {
	c := newClient(t, "")
	c.load("people", "name,email,age\nAda,ada@example.com,36\nBo,bo@example.com,41\n")
	page, _ := c.chart(`{"request":{"entity":"people"}}`).Meta[pageKey].(string)
	if !strings.Contains(page, "Ada") || strings.Contains(page, "example.com") || !strings.Contains(page, "email") {
		t.Errorf("got %s", page)
	}
}
