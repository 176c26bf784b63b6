package render

import (
	"io"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Remark is one line of a disclosure, for a document to lay out.
type Remark struct {
	Tone Tone
	Text string
}

// Tone is how much a remark stands out.
type Tone int

// The tones. A Remedy is something to type, and belongs to the warning before it.
const (
	Detail Tone = iota
	Statement
	Headline
	Warning
	Remedy
)

// Remarks returns the lines of [Screen.Disclosure], to be read later. Snapshots' times are in ISO form.
func Remarks(e *result.Envelope, asked Asked) (remarks []Remark) {
	Screen{Writer: io.Discard, Lasting: true, remarks: &remarks}.Disclosure(e, asked)
	return remarks
}

func (s Screen) remark(tone Tone, text string) {
	if s.remarks != nil {
		*s.remarks = append(*s.remarks, Remark{tone, Safe(text)})
	}
}

func toneOf(style ansi.Style) Tone {
	switch {
	case style == nil:
		return Statement
	case slices.Equal(style, bold):
		return Headline
	case slices.Equal(style, yellow):
		return Warning
	}
	return Detail
}

func (s Screen) stamp(t time.Time) string {
	if s.remarks != nil || s.Lasting {
		return t.UTC().Format(time.RFC3339)
	}
	return Stamp(t)
}

// AskedBy returns what is needed to word the answer to a request. If label is nil, conditions go by their paths.
func AskedBy(req query.Paged, label func(path string) string) Asked {
	asked := Asked{Label: label}
	if label == nil {
		asked.Label = func(path string) string { return path }
	}
	switch req := req.(type) {
	case query.Rows:
		asked.Noun, asked.Selection = "row", req.Selection
	case query.Groups:
		asked.Noun, asked.Groups = "group", req
	case query.Changes:
		asked.Noun, asked.Entity, asked.Filter = "change", req.Entity, req.Filter
	}
	return asked
}

// RowNote puts a row's notes into words.
func RowNote(p *result.Page, row result.Row) string { return remarks(p, row) }
