package yamledit

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const byteOrderMark = "\uFEFF"

// document is a text and its tree.
type document struct {
	text string
	// root is nil if the text has only comments.
	root *yaml.Node
	// lines holds the offset of each line, as the parser counts them.
	lines   []int
	newline string
}

func parse(text string) (*document, error) {
	if !utf8.ValidString(text) {
		return nil, ErrEncoding
	}
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	d := &document{text: text, newline: "\n", lines: []int{len(text) - len(strings.TrimPrefix(text, byteOrderMark))}}
	if len(file.Content) > 0 {
		d.root = file.Content[0]
		if err := d.root.Decode(new(any)); err != nil { // finds a key that is given twice, and an alias within its own anchor
			return nil, err
		}
	}
	for i, r := range text {
		if strings.ContainsRune("\r\n\u0085\u2028\u2029", r) && !strings.HasPrefix(text[i:], "\r\n") {
			d.lines = append(d.lines, i+utf8.RuneLen(r))
		}
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		d.newline = "\r\n"
	}
	return d, nil
}

// entry is a key of a mapping, by its place in the mapping's content. An item of a list is its own key.
type entry struct {
	in *yaml.Node
	at int
}

func (e entry) key() *yaml.Node   { return e.in.Content[e.at] }
func (e entry) value() *yaml.Node { return e.in.Content[e.at+e.width()-1] }
func (e entry) previous() entry   { return entry{e.in, e.at - e.width()} }

// width counts the entry's nodes.
func (e entry) width() int {
	if e.in.Kind == yaml.SequenceNode {
		return 1
	}
	return 2
}

func lastEntry(mapping *yaml.Node) entry { return entry{mapping, len(mapping.Content) - 2} }

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// find returns the entries along a path, as far as they are written out.
func (d *document) find(path []string) (found []entry) {
	node := d.root
	for depth, key := range path {
		for i := 0; node != nil && node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				found = append(found, entry{node, i})
			}
		}
		if i, err := strconv.Atoi(key); err == nil && node != nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			found = append(found, entry{node, i})
		}
		if len(found) == depth {
			break
		}
		node = found[depth].value()
	}
	return found
}

// indentStep returns how far the document indents a mapping.
func (d *document) indentStep() int {
	for i := 1; d.root != nil && i < len(d.root.Content); i += 2 {
		if inner := d.root.Content[i]; inner.Kind == yaml.MappingNode && !isFlow(inner) {
			return max(inner.Content[0].Column-d.root.Content[0].Column, 1)
		}
	}
	return 2
}
