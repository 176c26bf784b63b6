package result

import (
	"encoding/json"
	"slices"

	"github.com/candor/candor/catalog"
)

// Page is one page of rows, behind its disclosure.
type Page struct {
	Envelope
	Columns []Column
	// Notes are the underscore keys that a row can have.
	Notes []string
	// Skipping names the columns that can pass over nulls.
	Skipping []string
	// Types, if not nil, is written in place of the columns' own.
	Types []Column
	Rows  []Row
	// Arrays writes columns and rows in place of items.
	Arrays bool
}

// Envelope is everything that a page says about itself.
type Envelope struct {
	Entity string `json:"entity"`
	Paging
	// TiedWithNext means that the first row after a sorted page equals its last in every sort key that was asked for.
	TiedWithNext bool `json:"tiedWithNext,omitempty"`
	// ResultsFinal is false when a notice says that the data is incomplete for
	// this question. It says nothing of paging.
	ResultsFinal bool        `json:"resultsFinal"`
	Population   Population  `json:"population"`
	Stages       []Stage     `json:"stages,omitempty"`
	Freshness    []Freshness `json:"freshness"`
	// Applied is the request as understood, with its defaults, and long lists cut.
	Applied  json.RawMessage `json:"applied"`
	Coverage []Coverage      `json:"coverage"`
	// Definitions holds each part of candor.yaml that the answer relies on, by name.
	Definitions map[string]string `json:"definitions,omitempty"`
	// DefinitionsCount is the full count, if there are too many to show.
	DefinitionsCount int `json:"definitionsCount,omitempty"`
	// Units holds that of each column that is certain to have one.
	Units map[string]string `json:"units,omitempty"`
	// FieldNotes repeats the description of each field that is measured.
	FieldNotes map[string]string `json:"fieldNotes,omitempty"`
	Redacted
	Noticed
	*Changes
	// Totals is an item with each measure over all the matching rows, if that was asked for.
	Totals json.RawMessage `json:"totals,omitempty"`
}

// Column names and types one value of each row.
type Column struct {
	Name string
	Kind catalog.Kind
}

// Row is one item.
type Row struct {
	// Values are in the order of the page's columns.
	Values []catalog.Value
	// Notes are in the order of the page's notes, and null where there is nothing to say.
	Notes []catalog.Value
	// Absent lists the positions of the keys that a subtotal rolls up, or that the rest of a top gathers.
	// An item leaves them out, so that they can't pass for nulls.
	Absent []int
}

// The notes.
const (
	RowsNote         = "_rows"
	SkippedNullsNote = "_skippedNulls"
	NullBecauseNote  = "_nullBecause"
	DataFromNote     = "_dataFrom"
	DataThroughNote  = "_dataThrough"
	SubtotalNote     = "_subtotal"
	OtherNote        = "_other"
)

// Names lists the columns, then the notes.
func (p *Page) Names() []string {
	names := make([]string, len(p.Columns))
	for i, column := range p.Columns {
		names[i] = column.Name
	}
	return append(names, p.Notes...)
}

// Object returns a json value with the given members, or null if there are none.
func Object(names []string, values []catalog.Value) catalog.Value {
	if len(names) == 0 {
		return catalog.Value{}
	}
	out := []byte("{")
	for i, name := range names {
		out = values[i].AppendJSON(appendKey(out, i, name))
	}
	return catalog.Value{Kind: catalog.JSON, Text: string(out) + "}"}
}

// MarshalJSON writes the envelope, then the types, then the rows.
func (p *Page) MarshalJSON() ([]byte, error) {
	out, err := Encode(p.Envelope)
	if err != nil {
		return nil, err
	}
	out = append(out[:len(out)-1], `,"types":{`...)
	types := p.Types
	if types == nil {
		types = p.Columns
	}
	for i, column := range types {
		out = catalog.AppendString(appendKey(out, i, column.Name), string(column.Kind))
	}
	if p.Arrays {
		out = append(out, `},"columns":[`...)
		for i, name := range p.Names() {
			out = catalog.AppendString(appendComma(out, i), name)
		}
		out = append(out, `],"rows":[`...)
	} else {
		out = append(out, `},"items":[`...)
	}
	for i, row := range p.Rows {
		out = p.AppendRow(appendComma(out, i), row)
	}
	return append(out, "]}"...), nil
}

// AppendRow appends a row as JSON, in the page's shape.
func (p *Page) AppendRow(out []byte, row Row) []byte {
	if p.Arrays {
		out = append(out, '[')
		for i, value := range slices.Concat(row.Values, row.Notes) {
			out = value.AppendJSON(appendComma(out, i))
		}
		return append(out, ']')
	}
	out = append(out, '{')
	written := 0
	for i, value := range row.Values {
		if !slices.Contains(row.Absent, i) {
			out, written = value.AppendJSON(appendKey(out, written, p.Columns[i].Name)), written+1
		}
	}
	for i, note := range row.Notes {
		if !note.IsNull() {
			out, written = note.AppendJSON(appendKey(out, written, p.Notes[i])), written+1
		}
	}
	return append(out, '}')
}

func appendComma(out []byte, position int) []byte {
	if position > 0 {
		return append(out, ',')
	}
	return out
}

func appendKey(out []byte, position int, key string) []byte {
	return append(catalog.AppendString(appendComma(out, position), key), ':')
}
