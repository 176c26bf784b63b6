package tabular

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
)

// form is how a file wrote a value.
type form uint8

const (
	// bare is unquoted text. It is null if empty.
	bare form = iota
	quoted
	// numeric is a number by the file's own types, always with a decimal point.
	numeric
	// textual is a JSON string: it may spell a date, but is a number only if --type says so.
	textual
	// nested is a JSON array.
	nested
)

type cell struct {
	text []byte
	form form
	// padded means that spaces have been trimmed from around it.
	padded bool
	unit   unit
}

// record is one line of a file, or several if a value holds line breaks. It is
// valid until the next is read, unless it is cloned.
type record struct {
	cells []cell
	// line and lastLine count from 1.
	line, lastLine int
	// fault says why the record can't be read, if it can't.
	fault string
	// unended means that the file ends in it, with no line end.
	unended bool
	// computedFrom is the first line that a sheet's formula in it sums up, in the formula's own column.
	computedFrom int
}

// records is a file as rows of cells. next returns nil at the end.
type records interface {
	next() (*record, error)
}

func (r *record) clone() *record {
	c := *r
	c.cells = slices.Clone(r.cells)
	for i := range c.cells {
		c.cells[i].text = bytes.Clone(c.cells[i].text)
	}
	return &c
}

// at returns a cell, which is empty if the record is too short to have it.
func (r *record) at(i int) cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return cell{}
}

// used counts the cells up to the last that has text.
func (r *record) used() int {
	n := len(r.cells)
	for n > 0 && len(r.cells[n-1].text) == 0 {
		n--
	}
	return n
}

// filled counts the cells that have text.
func (r *record) filled() (n int) {
	for _, c := range r.cells {
		n += min(len(c.text), 1)
	}
	return n
}

// label returns the first text in the record.
func (r *record) label() []byte {
	for _, c := range r.cells {
		if len(c.text) > 0 {
			return c.text
		}
	}
	return nil
}

// blank reports whether the record is an empty line, or nothing but separators.
func (r *record) blank() bool {
	return r.fault == "" && r.used() == 0 && (len(r.cells) != 1 || r.cells[0].form == bare)
}

func badLine(label string, line int, fault string) *catalog.Error {
	return catalog.Errorf(catalog.BadInput, "In %s, line %d %s", catalog.Quote(label), line, fault)
}

func tooLong(label string, line int) error {
	return catalog.Errorf(catalog.LimitExceeded, "In %s, the record at line %d is longer than 16 MB", catalog.Quote(label), line).
		Fix("look there for a quote or bracket that is never closed")
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
