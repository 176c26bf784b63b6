package document

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/candor/candor/internal/render"
)

// Prose can start a block or end a heading, as a table's cell can't.
var proseEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, ">", `\>`, "&", `\&`, "[", `\[`, "*", `\*`, "_", `\_`, "`", "\\`", "~", `\~`, "#", `\#`)

// WriteMarkdown writes a report, which has tables but no charts.
func WriteMarkdown(w io.Writer, title string, answers ...*Answer) error {
	var b strings.Builder
	line := func(start, text string) { fmt.Fprintln(&b, start+proseEscapes.Replace(render.Safe(text))) }
	line("# ", title)
	for _, a := range answers {
		line("\n## ", a.Title())
		if a.Failure != "" {
			line("\n> **Not answered.** ", a.Failure)
			continue
		}
		d := displayOf(a)
		said := accountOf(a.Question, a.Page.Envelope, d.table)
		for _, text := range slices.Concat(said.Summary, said.Scope) {
			line("\n", text)
		}
		for _, c := range said.Caveats {
			line("\n> **Note.** ", strings.Join(append([]string{c.Text}, c.Remedies...), " "))
		}
		t, rounded := d.plain()
		if rounded {
			said.Details = append(said.Details, "Some numbers are rounded.")
		}
		if len(t.Rows) > 0 {
			b.WriteString("\n")
			render.Screen{Writer: &b}.Markdown(t)
		}
		b.WriteString("\n")
		for _, d := range said.Definitions {
			line("- ", d.Name+": "+d.Text)
		}
		for _, text := range said.Details {
			line("- ", text)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// plain returns the table as text, and whether any number in it is rounded.
func (d *display) plain() (t render.Table, rounded bool) {
	for _, c := range d.columns {
		t.Headers, t.Numeric = append(t.Headers, c.heading()), append(t.Numeric, c.Kind.Numeric())
	}
	if d.noted {
		t.Headers = append(t.Headers, d.unusedName("note"))
	}
	for _, r := range d.rows {
		var texts []string
		for i := range d.columns {
			text, short := d.text(r.cells[i], i)
			texts, rounded = append(texts, text), rounded || short
		}
		if d.noted {
			texts = append(texts, r.note)
		}
		t.Rows = append(t.Rows, texts)
	}
	return t, rounded
}
