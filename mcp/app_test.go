package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/candor/candor/internal/browsertest"
)

// hostPage plays a client. Its frame inherits the policy that the specification gives an App which declares none.
const hostPage = `<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'">
<iframe sandbox="allow-scripts allow-same-origin" style="width: 720px; border: 0"></iframe>
<script>
const frame = document.querySelector('iframe'), waiting = new Map();
const post = message => frame.contentWindow.postMessage({jsonrpc: '2.0', ...message}, '*');
const next = key => new Promise(resolve => waiting.set(key, resolve));
const ready = next('ui/notifications/initialized');
addEventListener('message', ({data}) => {
  if (data.method === 'ui/initialize') post({id: data.id, result: {protocolVersion: data.params.protocolVersion, hostContext: {theme: 'dark'}}});
  if (data.method === 'ui/notifications/size-changed') frame.style.height = data.params.height + 'px';
  waiting.get(data.method ?? data.id)?.(data);
});
const app = () => frame.contentDocument;
async function notify(method, params) {
  await ready;
  post({method, params});
  post({id: 'done', method: 'ping'});
  await next('done');
  return app().querySelector('main').textContent;
}
frame.srcdoc = %s;
</script>`

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	check(t, err)
	return string(text)
}

// declaredApp follows the tool's declaration to its page.
func (c client) declaredApp() string {
	listed, err := c.ListTools(c.t.Context(), nil)
	check(c.t, err)
	var uri string
	for _, tool := range listed.Tools {
		if ui, ok := tool.Meta["ui"].(map[string]any); ok && tool.Name == chartTool {
			uri, _ = ui["resourceUri"].(string)
		}
	}
	read, err := c.ReadResource(c.t.Context(), &sdk.ReadResourceParams{URI: uri})
	if check(c.t, err); read.Contents[0].MIMEType != "text/html;profile=mcp-app" || c.InitializeResult().Capabilities.Extensions["io.modelcontextprotocol/ui"] == nil {
		c.t.Fatalf("got %+v", read.Contents[0])
	}
	return read.Contents[0].Text
}

func TestTheAppShowsAnAnswerAndItsCaveats(t *testing.T) {
	const markup, arabic = `</text><img src=x onerror='parent.broken=1'>`, "القاهرة"
	c := newClient(t, "")
	c.load("sales", `"<b>""city""</b>",amount`+"\n"+markup+",5\n"+arabic+",70\n"+arabic+",\nOslo,9\na,b,c\n")
	page := c.declaredApp()
	tab := browsertest.Start(t)
	tab.Show(fmt.Sprintf(hostPage, asJSON(t, page)))
	shows := func(result *sdk.CallToolResult, fragments ...string) {
		t.Helper()
		text := browsertest.Eval[string](tab, `notify('ui/notifications/tool-result', `+asJSON(t, result)+`)`)
		for _, fragment := range fragments {
			if !strings.Contains(text, fragment) {
				t.Errorf("the App lacks %s:\n%s", fragment, text)
			}
		}
	}
	holds := func(condition string) {
		t.Helper()
		if !browsertest.Eval[bool](tab, condition) {
			t.Errorf("it is not so that %s", condition)
		}
	}

	result := c.chart(`{"request":{"entity":"sales","groupBy":["[<b>\"city\"</b>]"],"measures":["sum(amount)"]},"title":"</script><i>'Sales'"}`)
	shows(result, `</script><i>'Sales'`, `<b>"city"</b>`, markup, arabic, "2025-06-15T06:00:00Z", "Before you rely on this", "1 null")
	holds(`app().querySelector('main svg') !== null && app().querySelector('main img, main b, main i') === null`)
	holds(`app().querySelectorAll('th')[1].click(), app().querySelectorAll('th')[1].click(), app().querySelector('tbody td').textContent === '` + arabic + `'`)
	holds(`getComputedStyle(app().documentElement).colorScheme === 'dark'`)
	holds(`(async () => { while (frame.clientHeight < 400) await next('ui/notifications/size-changed'); return true })()`)
	tab.Screenshot("app")
	holds(`notify('ui/notifications/host-context-changed', {theme: 'light'}).then(() => getComputedStyle(app().documentElement).colorScheme === 'light')`)

	result.Meta = nil
	shows(result, "2025-06-15T06:00:00Z", "Before you rely on this", "1 null")
	holds(`app().querySelector('main img').decode().then(() => true)`)

	shows(c.chart(`{"request":{"entity":"<u>"}}`), "Not answered", "<u>")
	holds(`window.broken === undefined`)
	if problems := tab.Problems(); len(problems) > 0 {
		t.Errorf("the browser reports %q", problems)
	}
}
