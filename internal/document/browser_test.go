package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/browsertest"
)

func columnShown(tab *browsertest.Tab, n int) []string {
	return browsertest.Eval[[]string](tab, fmt.Sprintf(`[...document.querySelectorAll('tbody tr')].map(r => r.cells[%d].textContent)`, n))
}

func holds(t *testing.T, tab *browsertest.Tab, claims ...string) {
	t.Helper()
	for _, claim := range claims {
		if !browsertest.Eval[bool](tab, "Boolean("+claim+")") {
			t.Errorf("false: %s", claim)
		}
	}
}

func TestThePageInABrowser(t *testing.T) {
	tab := browsertest.Start(t)
	tab.Resize(1100, 800)
	textStaysText(t, tab)
	sorting(t, tab)
	everyMedium(t, tab)
	if problems := tab.Problems(); problems != nil {
		t.Errorf("the browser reported %q", problems)
	}
	requests := tab.Requests()
	if len(requests) == 0 || slices.ContainsFunc(requests, func(url string) bool { return !strings.HasSuffix(url, "/page.html") }) {
		t.Errorf("the pages asked for %q", requests)
	}
}

func textStaysText(t *testing.T, tab *browsertest.Tab) {
	texts := []string{`</td></table><script>window.ran=1</script>`, `<img src=x onerror="window.ran=1">`, `"'&amp; %s $0`, "</svg></style><b>", "שלום עולם", "مرحبا"}
	var rows [][]string
	for i, text := range texts {
		rows = append(rows, []string{text, fmt.Sprint(i + 1)})
	}
	req, p := groupsOf(1, []string{"string " + texts[1], "integer " + texts[0]}, append(rows, []string{"a\u202eb", "9"})...)
	req.Filter = query.Filter{Formula: texts[0]}
	p.Units, p.Definitions = map[string]string{texts[0]: texts[3]}, map[string]string{texts[1]: texts[0]}
	p.Notify(result.Notice{Message: texts[1] + " שלום 12 rows", Fix: &result.Fix{Filter: texts[0]}})
	tab.Show(written(t, "</title>"+texts[0], ask(t, req, p, 10), Failed(texts[1], texts[0])))
	tab.Screenshot("markup")
	if got, want := columnShown(tab, 0), append(slices.Clone(texts), `a\u202eb`); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	holds(t, tab, `!window.ran`, `document.scripts.length == 1`, `!document.querySelector('img, b')`, `document.querySelector('figure svg')`,
		`document.title.startsWith('</title></td>')`,
		// The number that follows a Hebrew word is still to its right.
		`(word => { const r = new Range; r.setStart(word.nextSibling, 1); r.setEnd(word.nextSibling, 3);
			return r.getBoundingClientRect().left >= word.getBoundingClientRect().right })(document.querySelector('.caveats bdi'))`)
}

func sorting(t *testing.T, tab *browsertest.Tab) {
	req, p := groupsOf(2, []string{"string region", "string item", "integer n", "timestamptz last"},
		[]string{"EU", "item 10", "9007199254740993", "2025-10-26T02:30:00+02:00"},
		[]string{"EU", "item 9", "9007199254740992", "2025-10-26T02:10:00+01:00"},
		[]string{"EU", "none", null, null},
		[]string{"EU", "item 2", "-5", "2025-10-25T23:00:00+02:00"},
		[]string{"EU", "*", "7", null},
		[]string{"US", "a", "1000", null},
		[]string{"US", "b", "200", null},
		[]string{"US", "*", "1200", null},
		[]string{"*", "*", "1", null})
	// The body comes after the script has run, as it does in an app.
	body, _ := result.Encode(ask(t, req, p, 20).HTML())
	tab.Show("<!doctype html><meta charset=utf-8><style>" + Style + "</style><main></main><script>" + Script + "</script>")
	browsertest.Eval[string](tab, "document.querySelector('main').innerHTML = "+string(body))
	for _, step := range []struct {
		column int
		want   string
	}{
		{3, "item 2,item 9,item 10,none,(all),b,a,(all),(all)"},
		{3, "item 10,item 9,item 2,none,(all),a,b,(all),(all)"},
		{3, "item 10,item 9,none,item 2,(all),a,b,(all),(all)"},
		{4, "item 2,item 10,item 9,none,(all),a,b,(all),(all)"},
		{2, "item 2,item 9,item 10,none,(all),a,b,(all),(all)"},
	} {
		tab.Click(fmt.Sprintf("th:nth-child(%d) button", step.column))
		if got := strings.Join(columnShown(tab, 1), ","); got != step.want {
			t.Errorf("after a click on column %d: %s, want %s", step.column, got, step.want)
		}
	}
}

func everyMedium(t *testing.T, tab *browsertest.Tab) {
	columns, rows := []string{"string region"}, make([][]string, 60)
	for i := range 12 {
		columns = append(columns, fmt.Sprint("decimal revenue", i))
	}
	for i := range rows {
		rows[i] = append([]string{fmt.Sprint("region ", i)}, slices.Repeat([]string{"1234567.50"}, 12)...)
	}
	req, p := groupsOf(1, columns, rows...)
	p.Notify(result.Notice{Message: strings.Repeat("unbroken", 30)})
	tab.Show(written(t, "", ask(t, req, p, 50)))
	const (
		fits  = `document.documentElement.scrollWidth <= document.documentElement.clientWidth`
		light = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) > 200 && parseInt(getComputedStyle(document.body).color.slice(4)) < 60`
		dark  = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 60 && parseInt(getComputedStyle(document.body).color.slice(4)) > 200`
		told  = `document.querySelector('.caveats').innerText.includes('Only the first 50 of 60 groups')`
		once  = `[...document.querySelectorAll('figure > div')].filter(d => d.checkVisibility()).length == 1`
	)
	holds(t, tab, fits, light, told, once)
	tab.Resize(360, 700)
	tab.Emulate("screen", "dark")
	tab.Screenshot("phone")
	holds(t, tab, fits, dark, told, once)
	tab.Resize(700, 1000)
	tab.Emulate("print", "dark")
	tab.Screenshot("print")
	holds(t, tab, fits, light, told, once, `(s => s.scrollHeight <= s.clientHeight && s.scrollWidth <= s.clientWidth)(document.querySelector('.scroll'))`)
}
