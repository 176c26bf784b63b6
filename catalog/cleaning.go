package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Cleaning is what is done to a field's stored values before anything else sees them.
type Cleaning struct {
	// Stored is their type, which a recode may change.
	Stored Type
	// Nulls become null, and then the keys of Recode become its values. All are as they were written.
	Nulls  []string
	Recode map[string]string
}

// String spells it as candor.yaml does.
func (c *Cleaning) String() string {
	var parts, pairs []string
	if len(c.Nulls) > 0 {
		parts = append(parts, "nulls: ["+strings.Join(c.Nulls, ", ")+"]")
	}
	for _, from := range slices.Sorted(maps.Keys(c.Recode)) {
		pairs = append(pairs, from+": "+c.Recode[from])
	}
	if pairs != nil {
		parts = append(parts, "recode: {"+strings.Join(pairs, ", ")+"}")
	}
	return strings.Join(parts, ", ")
}

// Texts is a list of scalars, each as it was written: only a field's type says what 01 or null means.
type Texts []string

// UnmarshalYAML reads a list, or one scalar.
func (t *Texts) UnmarshalYAML(node *yaml.Node) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		if item = cmp.Or(item.Alias, item); item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: a list of plain values is needed here", item.Line)
		}
		*t = append(*t, item.Value)
	}
	return nil
}

// Recoding maps stored values to others, each as it was written.
type Recoding map[string]string

// UnmarshalYAML reads a mapping of scalars.
func (r *Recoding) UnmarshalYAML(node *yaml.Node) error {
	var texts Texts
	if node.Kind != yaml.MappingNode || texts.UnmarshalYAML(&yaml.Node{Kind: yaml.SequenceNode, Content: node.Content}) != nil {
		return fmt.Errorf("line %d: recode maps values to others, as in {UK: United Kingdom}", node.Line)
	}
	*r = Recoding{}
	for i := 0; i < len(texts); i += 2 {
		if _, twice := (*r)[texts[i]]; twice || node.Content[i+1].Tag == "!!null" {
			return fmt.Errorf("line %d: recode gives each value one other; to make it null, list it in nulls", node.Content[i].Line)
		}
		(*r)[texts[i]] = texts[i+1]
	}
	return nil
}

// clean gives a field its cleaning, if it has one. If its type can't hold what it is recoded to, it becomes a wider number, or else text.
func (f *Field) clean(conf FieldConfig) {
	c := &Cleaning{Stored: f.Type}
	if conf.Nulls != nil {
		c.Nulls = *conf.Nulls
	}
	if conf.Recode != nil {
		c.Recode = *conf.Recode
	}
	if len(c.Nulls)+len(c.Recode) == 0 || f.Type.Kind == JSON || f.Type.Kind == Binary {
		return
	}
	f.Cleaning = c
	for _, to := range c.Recode {
		if !holds(f.Type, to) {
			f.Type = widened(f.Type, to)
		}
	}
}

func widened(t Type, text string) Type {
	if number := plainNumber.FindStringSubmatch(text); number != nil && t.Kind.Exact() {
		whole, scale := max(t.WholeDigits(), len(number[1])), max(t.Scale, len(number[2]))
		if wider := (Type{Kind: Decimal, Precision: whole + scale, Scale: scale}); wider.Precision <= MaxDigits && holds(wider, text) {
			return wider
		}
	}
	return Type{Kind: String}
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(?:\.(\d+))?$`)

func holds(t Type, text string) bool {
	number := plainNumber.FindStringSubmatch(text)
	switch t.Kind {
	case Float:
		return number != nil
	case Integer, Decimal:
		return number != nil && len(strings.TrimPrefix(number[1], "0")) <= min(t.WholeDigits(), 18) && len(number[2]) <= t.Scale
	case Date:
		_, err := time.Parse(time.DateOnly, text)
		return err == nil
	case Boolean:
		return text == "true" || text == "false"
	default:
		return t.Kind == String
	}
}

func (e *Entity) cleans(name string) bool {
	f, err := e.Field(name)
	return err == nil && f.Cleaning != nil
}

// Altered reports whether the rows in scope, or their values, may be other than the snapshot's.
func (e *Entity) Altered() bool {
	return e.Narrowed() || slices.ContainsFunc(e.Fields, func(f *Field) bool { return f.Cleaning != nil })
}
