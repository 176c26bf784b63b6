// Package configschema describes candor.yaml as a JSON Schema, for editors. The keys
// come from the types that the file is decoded into, and their words from descriptions.yaml.
package configschema

import (
	"cmp"
	_ "embed"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/candor/candor/catalog"
)

//go:embed descriptions.yaml
var descriptionsText []byte

type schema = jsonschema.Schema

// builder gathers a definition for each struct, by the name of its type.
type builder struct {
	descriptions map[string]map[string]string
	definitions  map[string]*schema
}

// New returns the schema, in draft 7, which editors support best.
func New() (*jsonschema.Schema, error) {
	b := builder{definitions: map[string]*schema{}}
	if err := yaml.Unmarshal(descriptionsText, &b.descriptions); err != nil {
		return nil, err
	}
	root := b.object(reflect.TypeFor[catalog.Config]())
	root.Schema, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", "candor.yaml", b.definitions
	root.Description = "The configuration of a Candor store: what its data means, and who may see it."
	return root, nil
}

// of returns the schema of a type. As in the file, a mapping or list may be left empty, unless it limits access.
func (b builder) of(t reflect.Type) *schema {
	if s := b.special(t); s != nil {
		return s
	}
	switch t.Kind() {
	case reflect.Pointer:
		return b.of(t.Elem())
	case reflect.Struct:
		return b.reference(t)
	case reflect.Map:
		return &schema{Types: []string{"object", "null"}, AdditionalProperties: b.of(t.Elem())}
	case reflect.Slice:
		return list(b.of(t.Elem()))
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	default:
		return &schema{Types: []string{"string", "number"}} // a name such as 2024 needs no quotes
	}
}

func (b builder) reference(t reflect.Type) *schema {
	if _, begun := b.definitions[t.Name()]; !begun {
		b.definitions[t.Name()] = nil // it may hold itself
		b.definitions[t.Name()] = b.object(t)
	}
	// Draft 7 ignores whatever stands beside a reference, a description included.
	return &schema{AllOf: []*schema{{Ref: "#/definitions/" + t.Name()}}}
}

func (b builder) object(t reflect.Type) *schema {
	s := &schema{Types: []string{"object", "null"}, Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: &schema{}}, Required: required[t.Name()]}
	if s.Required != nil || t == reflect.TypeFor[catalog.Role]() {
		s.Type, s.Types = "object", nil
	}
	b.addKeys(s, t, omitted[t.Name()])
	return s
}

func (b builder) addKeys(to *schema, t reflect.Type, omit []string) {
	for field := range t.Fields() {
		key, _, _ := strings.Cut(cmp.Or(field.Tag.Get("yaml"), field.Tag.Get("json")), ",")
		switch {
		case field.Anonymous:
			b.addKeys(to, field.Type, omit)
		case key != "" && !slices.Contains(omit, key):
			s := narrowed(t.Name() + "." + key)
			if s == nil {
				s = b.of(field.Type)
			}
			if t == reflect.TypeFor[catalog.Role]() && (key == "entities" || key == "rowFilters") {
				s.Type, s.Types = s.Types[0], nil
			}
			s.Description = b.descriptions[t.Name()][key]
			to.Properties[key], to.PropertyOrder = s, append(to.PropertyOrder, key)
		}
	}
}
