package yamledit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The parser says where a node starts. These find where it ends, as offsets into the text.

var (
	spaces       = regexp.MustCompile(`^[ \t]*`)
	filler       = regexp.MustCompile(`^(\s|#.*)*`)
	word         = regexp.MustCompile(`^[^\s,\]}]*`)
	restOfLine   = regexp.MustCompile(`^[ \t]*(#[^\r\n]*)?(\r?\n|$)`)
	properties   = regexp.MustCompile(`^([&!][^\s,\[\]{}]*(\s|#.*)*)*`)
	singleQuoted = regexp.MustCompile(`^'([^']|'')*'`)
	doubleQuoted = regexp.MustCompile(`(?s)^"([^"\\]|\\.)*"`)
)

// past returns the end of what a pattern matches at an offset, or that offset.
func (d *document) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(d.text[at:]))
}

// next returns the offset of a mark if only spaces and comments come before it, or else -1.
func (d *document) next(mark string, from int) int {
	if at := d.past(filler, from); strings.HasPrefix(d.text[at:], mark) {
		return at
	}
	return -1
}

func (d *document) lineStart(at int) int {
	i, exact := slices.BinarySearch(d.lines, at)
	if exact {
		return at
	}
	return d.lines[i-1]
}

// nextLine returns the start of the line after that of an offset, or the end of the text.
func (d *document) nextLine(at int) int {
	if i, _ := slices.BinarySearch(d.lines, at+1); i < len(d.lines) {
		return d.lines[i]
	}
	return len(d.text)
}

// startsLine reports whether only indentation comes before an offset.
func (d *document) startsLine(at int) bool { return d.past(spaces, d.lineStart(at)) == at }

func (d *document) start(n *yaml.Node) int {
	if n.Line > len(d.lines) { // an empty node, after a last line that has no break
		return len(d.text)
	}
	at := d.lines[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(d.text[at:])
		at += size
	}
	return at
}

// body is where a node starts, after any anchor and tag.
func (d *document) body(n *yaml.Node) int { return d.past(properties, d.start(n)) }

// unwritten reports whether a node is a null that has no text.
func unwritten(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}

// afterKey is the end of an entry's colon, or of its key if it has none.
func (d *document) afterKey(e entry) int {
	end := d.end(e.key())
	return max(end, d.next(":", end)+1)
}

func (d *document) entryEnd(e entry) int {
	if unwritten(e.value()) {
		return d.afterKey(e)
	}
	return d.end(e.value())
}

func (d *document) end(n *yaml.Node) int {
	switch n.Kind {
	case yaml.AliasNode:
		return d.start(n) + len("*"+n.Value)
	case yaml.ScalarNode:
		return d.scalarEnd(n)
	}
	end := d.body(n) + 1
	switch {
	case len(n.Content) == 0:
	case n.Kind == yaml.MappingNode:
		end = d.entryEnd(lastEntry(n))
	default:
		end = d.end(n.Content[len(n.Content)-1])
	}
	if !isFlow(n) || n.Kind == yaml.MappingNode && d.text[d.body(n)] != '{' { // a list's item can be a pair with no braces
		return end
	}
	return min(d.past(filler, max(end, d.next(",", end)+1))+1, len(d.text))
}

func isBlockScalar(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func (d *document) scalarEnd(n *yaml.Node) int {
	at := d.body(n)
	switch {
	case n.Style&yaml.SingleQuotedStyle != 0:
		return d.past(singleQuoted, at)
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return d.past(doubleQuoted, at)
	case strings.TrimSpace(n.Value) == "":
		return d.past(word, d.start(n))
	case isBlockScalar(n):
		at = d.nextLine(at)
	}
	// With no escapes, the text differs from the value only in its white space.
	for _, piece := range strings.FieldsFunc(n.Value, unicode.IsSpace) {
		at += max(strings.Index(d.text[at:], piece), 0) + len(piece)
	}
	return min(at, len(d.text))
}
