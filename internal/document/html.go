package document

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/lazy"
	"github.com/candor/candor/internal/render"
)

// Style and Script are the fixed shell of a page. They serve any [Answer.HTML] within a main element, whenever it is put there.
// Dark mode follows the system, unless the root has data-theme="light" or "dark".
var (
	//go:embed page.css
	Style string
	//go:embed page.js
	Script string
)

// PageRows and PageCells are the most that an exported page shows of one answer.
const (
	PageRows  = 5000
	PageCells = 250_000
)

// withinCells cuts a wide result to the rows that a browser can lay out.
func withinCells(p *result.Page) *result.Page {
	if n := max(1, PageCells/max(len(p.Columns), len(p.Types), 1)); n < len(p.Rows) {
		p.Rows, p.Returned, p.Truncated, p.TruncatedBy, p.TiedWithNext = p.Rows[:n], n, true, new(result.ByPageSize), false
	}
	return p
}

// The widths in pixels for which a chart is laid out.
const wideChart, narrowChart = 880, 360

// WritePage writes one file that needs nothing else. With a title it is a report, with a list of its answers.
func WritePage(w io.Writer, title string, answers ...*Answer) error {
	var b markup
	digest := sha256.Sum256([]byte(Script))
	b.raw(`<!doctype html>` + "\n" + `<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	b.raw(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%s'">`,
		base64.StdEncoding.EncodeToString(digest[:]))
	b.raw("<title>%s</title>\n<style>%s</style></head>\n<body><main>\n", html.EscapeString(cmp.Or(render.Safe(title), answers[0].Title())), Style)
	heading := "h1"
	if title != "" {
		heading = "h2"
		b.contents(title, answers)
	}
	for i, a := range answers {
		b.raw(`<section id="q%d">`, i+1)
		b.answer(a, heading)
		b.raw("</section>\n")
	}
	b.raw("</main><script>%s</script></body></html>\n", Script)
	_, err := io.WriteString(w, b.String())
	return err
}

// HTML returns the body for one answer: its title, caveats, chart and table.
func (a *Answer) HTML() string {
	var b markup
	b.raw("<section>")
	b.answer(a, "h1")
	b.raw("</section>")
	return b.String()
}

// markup builds HTML. Only raw takes anything that is not escaped.
type markup struct{ strings.Builder }

func (b *markup) raw(format string, args ...any) { fmt.Fprintf(b, format, args...) }

var rightToLeft = lazy.Regexp(`[` + rtlScripts + `](?:[` + rtlScripts + `\p{M} ]*[` + rtlScripts + `\p{M}])?`)

const rtlScripts = `\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}\p{Adlam}`

// prose writes an element that holds a sentence. Right-to-left words are isolated, so that they can't draw in the numbers beside them.
func (b *markup) prose(tag, attributes, text string) {
	b.raw("<%s%s>%s</%[1]s>", tag, attributes, rightToLeft().ReplaceAllString(html.EscapeString(text), "<bdi>$0</bdi>"))
}

func (b *markup) contents(title string, answers []*Answer) {
	b.raw("<header>")
	b.prose("h1", "", render.Safe(title))
	b.raw("<nav><ol>")
	for i, a := range answers {
		b.raw("<li>")
		b.prose("a", fmt.Sprintf(` href="#q%d"`, i+1), a.Title())
		if a.Failure != "" {
			b.raw(" <strong>not answered</strong>")
		}
		b.raw("</li>")
	}
	b.raw("</ol></nav></header>\n")
}

func (b *markup) answer(a *Answer, heading string) {
	b.prose(heading, "", a.Title())
	if a.Failure != "" {
		b.caveats("Not answered", []caveat{{Text: render.Safe(a.Failure)}})
		return
	}
	d := displayOf(a)
	said := accountOf(a.Question, a.Page.Envelope, d.table)
	for _, text := range slices.Concat(said.Summary, said.Scope) {
		b.prose("p", ` class="summary"`, text)
	}
	b.caveats("Before you rely on this", said.Caveats)
	if c := a.Drawing; c != nil {
		b.raw("\n"+`<figure><div class="wide">%s</div><div class="narrow">%s</div>`, c.InlineSVG(wideChart), c.InlineSVG(narrowChart))
		if len(c.Caveats) > 0 {
			b.prose("figcaption", "", render.Safe(strings.Join(c.Caveats, " ")))
		}
		b.raw("</figure>\n")
	}
	if len(d.rows) > 0 {
		if rounded := b.table(d); rounded {
			said.Details = append(said.Details, "Some numbers are rounded; point at one to see all its digits.")
		}
	}
	if a.Page.Truncated {
		b.prose("p", ` class="cut"`, "The table ends here, but the result does not: "+isAre(a.Page.Total-int64(a.Page.Returned))+" left out. Sorting orders only the rows shown.")
	}
	b.about(said)
}

func (b *markup) caveats(heading string, caveats []caveat) {
	if len(caveats) == 0 {
		return
	}
	b.raw(`<aside class="caveats"><strong>%s</strong><ul>`, heading)
	for _, c := range caveats {
		b.raw("<li>")
		b.prose("span", "", c.Text)
		for _, remedy := range c.Remedies {
			b.prose("code", "", remedy)
		}
		b.raw("</li>")
	}
	b.raw("</ul></aside>")
}

func (b *markup) about(said *account) {
	b.raw("<footer>")
	if len(said.Definitions) > 0 {
		b.raw("<dl>")
		for _, d := range said.Definitions {
			b.prose("dt", "", d.Name)
			b.prose("dd", "", d.Text)
		}
		b.raw("</dl>")
	}
	for _, text := range said.Details {
		b.prose("p", "", text)
	}
	b.raw("<details><summary>The request</summary>")
	b.prose("code", "", said.Request)
	b.raw("</details></footer>")
}
