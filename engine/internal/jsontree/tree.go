// Package jsontree holds JSON as it was written: keys in order, numbers as
// text. Decoding into maps and floats would lose both.
package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
)

// Form is the JSON type of a node.
type Form int

// The forms.
const (
	Null Form = iota
	Boolean
	Number
	String
	List
	Object
)

func (f Form) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[f]
}

// Node is a JSON value.
type Node struct {
	Form Form
	// Key is the node's name in the object that holds it.
	Key string
	// Text is a scalar's value.
	Text     string
	Children []Node
}

// maxDepth is far beyond any valid request, and keeps recursion shallow.
const maxDepth = 64

// ErrTooDeep reports nesting past any use.
var ErrTooDeep = errors.New("it is nested too deeply")

// Parse reads exactly one JSON value.
func Parse(text []byte) (Node, error) {
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	node, err := parse(dec, 0)
	if errors.Is(err, io.EOF) {
		return node, io.ErrUnexpectedEOF
	}
	if err == nil && len(bytes.TrimSpace(text[dec.InputOffset():])) > 0 {
		return node, errors.New("more text follows the value")
	}
	return node, err
}

func parse(dec *json.Decoder, depth int) (Node, error) {
	token, err := dec.Token()
	switch token := token.(type) {
	case bool:
		return Node{Form: Boolean, Text: strconv.FormatBool(token)}, nil
	case json.Number:
		return Node{Form: Number, Text: token.String()}, nil
	case string:
		return Node{Form: String, Text: token}, nil
	case json.Delim:
		if depth == maxDepth {
			return Node{}, ErrTooDeep
		}
		if token == '[' {
			return parseChildren(dec, List, depth)
		}
		return parseChildren(dec, Object, depth)
	default:
		return Node{}, err
	}
}

func parseChildren(dec *json.Decoder, form Form, depth int) (Node, error) {
	node := Node{Form: form}
	for dec.More() {
		var key string
		if form == Object {
			token, err := dec.Token()
			if err != nil {
				return node, err
			}
			key = fmt.Sprint(token)
		}
		child, err := parse(dec, depth+1)
		if err != nil {
			return node, err
		}
		child.Key = key
		node.Children = append(node.Children, child)
	}
	_, err := dec.Token()
	return node, err
}

// Blank reports whether the node is null, "", [] or {}.
func (n Node) Blank() bool { return n.Text == "" && len(n.Children) == 0 }

// Abridge returns the node with each list cut to entries, and each string to
// characters. A cut list gains a sibling, its key plus Count, with its full length.
func (n Node) Abridge(entries, characters int) Node {
	if n.Form == String {
		n.Text = catalog.Shorten(n.Text, characters)
	}
	children := n.Children
	if n.Form == List {
		children = children[:min(len(children), entries)]
	}
	n.Children = nil
	for _, child := range children {
		n.Children = append(n.Children, child.Abridge(entries, characters))
		if n.Form == Object && child.Form == List && len(child.Children) > entries {
			n.Children = append(n.Children, Node{Form: Number, Key: child.Key + "Count", Text: strconv.Itoa(len(child.Children))})
		}
	}
	n.Children = slices.Clip(n.Children)
	return n
}

// Append appends the node as compact JSON.
func (n Node) Append(out []byte) []byte {
	switch n.Form {
	case Null:
		return append(out, "null"...)
	case String:
		return catalog.AppendString(out, n.Text)
	case List, Object:
		brackets := "[]"
		if n.Form == Object {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, child := range n.Children {
			if i > 0 {
				out = append(out, ',')
			}
			if n.Form == Object {
				out = append(catalog.AppendString(out, child.Key), ':')
			}
			out = child.Append(out)
		}
		return append(out, brackets[1])
	default:
		return append(out, n.Text...)
	}
}
