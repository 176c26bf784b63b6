package yamledit

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Each of these returns the document's text with one change.

func (d *document) spliced(from, to int, with string) string {
	return d.text[:from] + with + d.text[to:]
}

func (d *document) replace(e entry, v Value) string {
	old, with := e.value(), spell(v)
	switch {
	case isBlockScalar(old): // a comment can follow its header
		header := d.past(word, d.body(old))
		with += strings.TrimRight(d.text[header:d.nextLine(header)], "\r\n")
	case unwritten(old), old.Kind != yaml.ScalarNode && !isFlow(old):
		return d.spliced(d.end(e.key()), d.entryEnd(e), ": "+with)
	}
	return d.spliced(d.start(old), d.end(old), with)
}

func (d *document) addAtTop(path []string, v Value) string {
	switch {
	case d.root == nil || unwritten(d.root):
		return withLines(d.text, len(d.text), d.inBlock(0, path, v), d.newline)
	case d.root.Kind == yaml.MappingNode:
		return d.addTo(d.root, path, v)
	}
	return d.spliced(d.start(d.root), d.end(d.root), strings.TrimSuffix(d.inBlock(0, path, v), d.newline))
}

// addUnder adds to an entry's value, which is a mapping or null.
func (d *document) addUnder(e entry, path []string, v Value) string {
	switch value := e.value(); {
	case value.Kind == yaml.MappingNode && len(value.Content) > 0:
		return d.addTo(value, path, v)
	case isFlow(e.in):
		return d.replace(e, nested(path, v))
	case strings.Contains(d.text[d.afterKey(e):d.entryEnd(e)], "#") && value.Kind == yaml.MappingNode:
		return d.addTo(value, path, v)
	}
	indent := e.key().Column - 1
	text := withLines(d.text, d.below(e), d.inBlock(indent+d.indentStep(), path, v), d.newline)
	return text[:d.afterKey(e)] + text[d.entryEnd(e):]
}

func (d *document) addTo(mapping *yaml.Node, path []string, v Value) string {
	if len(mapping.Content) == 0 {
		inside := d.body(mapping) + 1
		return d.spliced(inside, inside, inFlow(path, v))
	}
	last := lastEntry(mapping)
	indent, end := last.key().Column-1, d.entryEnd(last)
	if !isFlow(mapping) {
		return withLines(d.text, d.below(last), d.inBlock(indent, path, v), d.newline)
	}
	line, comma := strings.Repeat(" ", indent)+inFlow(path, v), d.next(",", end)
	switch {
	case !d.startsLine(d.start(last.key())) || !restOfLine.MatchString(d.text[max(end, comma+1):]):
		return d.spliced(end, end, ", "+inFlow(path, v))
	case comma >= 0:
		return withLines(d.text, d.nextLine(comma), line+","+d.newline, d.newline)
	}
	text := withLines(d.text, d.nextLine(end), line+d.newline, d.newline)
	return text[:end] + "," + text[end:]
}

// below returns the start of the line after an entry, and after the comments that are indented under it.
func (d *document) below(e entry) int {
	at := d.nextLine(d.entryEnd(e))
	for {
		first := d.past(spaces, at)
		if first-at < e.key().Column || !strings.HasPrefix(d.text[first:], "#") {
			return at
		}
		at = d.nextLine(at)
	}
}

// withLines inserts whole lines at the start of a line, or at the end of the text.
func withLines(text string, at int, lines, newline string) string {
	if before := strings.TrimPrefix(text[:at], byteOrderMark); before != "" && !strings.HasSuffix(before, "\n") {
		lines = newline + lines
	}
	return text[:at] + lines + text[at:]
}

// holdsOnly reports whether an entry has nothing but another in it: not even a comment.
func (d *document) holdsOnly(outer, inner entry) bool {
	if outer.in.Kind == yaml.SequenceNode { // a list's item has no key, and stays
		return false
	}
	around := d.text[d.afterKey(outer):d.start(inner.key())]
	if isFlow(inner.in) {
		around += d.text[d.entryEnd(inner):d.entryEnd(outer)]
	}
	commented := !isFlow(outer.in) && d.below(outer) != d.nextLine(d.entryEnd(outer))
	return len(inner.in.Content) == 2 && !commented && !strings.ContainsAny(around, "#&")
}

func (d *document) remove(e entry) string {
	from, to := d.start(e.key()), d.entryEnd(e)
	if !isFlow(e.in) {
		return d.spliced(d.lineStart(from), d.nextLine(to), "")
	}
	// One comma goes too: that after it, or else that before it.
	before := -1
	if after := d.next(",", to); after >= 0 {
		to = d.past(spaces, after+1)
	} else if e.at > 0 {
		before = d.next(",", d.entryEnd(e.previous()))
	}
	switch {
	case d.startsLine(from) && restOfLine.MatchString(d.text[to:]):
		from, to = d.lineStart(from), d.nextLine(to)
	case before >= 0 && d.past(spaces, before+1) == from:
		from = before + 1
	}
	text := d.spliced(from, to, "")
	if before >= 0 {
		return text[:before] + text[before+1:]
	}
	return text
}
