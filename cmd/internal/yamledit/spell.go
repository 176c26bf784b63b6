package yamledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func nodeOf(v Value) *yaml.Node {
	n := new(yaml.Node)
	switch v := v.(type) {
	case Mapping:
		n.Kind, n.Style = yaml.MappingNode, yaml.FlowStyle
		for _, e := range v {
			n.Content = append(n.Content, nodeOf(Text(e.Key)), nodeOf(e.Value))
		}
	case list:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, item := range v {
			n.Content = append(n.Content, nodeOf(item))
		}
	case literal:
		n.Kind, n.Value = yaml.ScalarNode, string(v)
	case Text:
		n.SetString(string(v))
		if !needsNoQuotes(string(v)) {
			n.Style = yaml.DoubleQuotedStyle // the one style that holds anything on one line
		}
	}
	return n
}

// needsNoQuotes asks the encoder, both of a string alone and of one between brackets.
func needsNoQuotes(text string) bool {
	both, _ := yaml.Marshal(struct { // strings always encode
		A string
		B []string `yaml:",flow"`
	}{text, []string{text}})
	return string(both) == "a: "+text+"\nb: ["+text+"]\n" && text != "<<"
}

// spell writes a value on one line, so that it can stand in a block or between braces.
func spell(v Value) string {
	text, _ := yaml.Marshal(nodeOf(v)) // strings and mappings always encode
	return strings.TrimSuffix(string(text), "\n")
}

// nested returns a value within a mapping for each key of a path.
func nested(path []string, v Value) Value {
	for _, key := range slices.Backward(path) {
		v = Mapping{{key, v}}
	}
	return v
}

// inFlow writes an entry for a path as it stands between braces.
func inFlow(path []string, v Value) string {
	return spell(Text(path[0])) + ": " + spell(nested(path[1:], v))
}

// inBlock writes an entry for a path with a line for each key.
func (d *document) inBlock(indent int, path []string, v Value) string {
	lines := make([]string, len(path))
	for i, key := range path {
		lines[i] = strings.Repeat(" ", indent+i*d.indentStep()) + spell(Text(key)) + ":"
	}
	return strings.Join(lines, d.newline) + " " + spell(v) + d.newline
}
