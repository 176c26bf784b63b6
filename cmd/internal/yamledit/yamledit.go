// Package yamledit sets and removes entries of a YAML document, and leaves every
// other byte as it was. The YAML library reads the document and spells new values,
// but its encoder drops blank lines and moves comments, so edits are spliced into
// the text. Each result is read back, and refused if anything else has changed.
package yamledit

import (
	"errors"
)

var (
	// ErrEntangled means that an entry can't be changed alone, as when an alias shares it.
	ErrEntangled = errors.New("the entry can't be changed alone")
	// ErrEncoding means that the text is not UTF-8.
	ErrEncoding = errors.New("the text is not UTF-8")
)

// Value is a [Text], a [Mapping], or what [FromJSON] returns.
type Value interface{ value() }

// Text is a string, whatever it looks like.
type Text string

// Mapping keeps its order, and is written on one line.
type Mapping []Entry

// Entry is a key and its value.
type Entry struct {
	Key   string
	Value Value
}

// list is written on one line.
type list []Value

// literal is a number, a boolean or null, as JSON spells it.
type literal string

func (Text) value()    {}
func (Mapping) value() {}
func (list) value()    {}
func (literal) value() {}

// Source returns an entry as it is written, with the comments on its lines, or "" if there is none.
func Source(text string, path []string) string {
	d, err := parse(text)
	if err != nil {
		return ""
	}
	found := d.find(path)
	if len(found) < len(path) {
		return ""
	}
	e := found[len(found)-1]
	if isFlow(e.in) {
		return text[d.start(e.key()):d.entryEnd(e)]
	}
	return text[d.lineStart(d.start(e.key())):d.nextLine(d.entryEnd(e))]
}

// Set gives a value to the last key of a path. Missing keys are added at the end of their mappings.
// On the way, the key of a list's item is its index.
func Set(text string, path []string, value Value) (string, error) {
	d, err := parse(text)
	if err != nil {
		return "", err
	}
	want := d.leavesBeside(path)
	want.add(path, nodeOf(value))
	switch found := d.find(path); {
	case len(found) == len(path):
		text = d.replace(found[len(found)-1], value)
	case len(found) > 0:
		text = d.addUnder(found[len(found)-1], path[len(found):], value)
	default:
		text = d.addAtTop(path, value)
	}
	return verified(text, path, want)
}

// Delete removes an entry with the comments on its lines, and then any mappings around it that hold nothing else.
func Delete(text string, path []string) (string, error) {
	d, err := parse(text)
	if err != nil {
		return "", err
	}
	want := d.leavesBeside(path)
	if found := d.find(path); len(found) == len(path) {
		last := len(found) - 1
		for last > 0 && d.holdsOnly(found[last-1], found[last]) {
			last--
		}
		text = d.remove(found[last])
	}
	return verified(text, path, want)
}
