package configschema

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets/demo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryKeyIsDescribed(t *testing.T) {
	root := must(New())
	root.Definitions["Config"] = root
	for name, object := range root.Definitions {
		if len(object.Properties) == 0 {
			t.Errorf("%s has no keys; give it a case in special", name)
		}
		for key, s := range object.Properties {
			if s.Description == "" {
				t.Errorf("the key %s of %s needs a line in descriptions.yaml", key, name)
			}
		}
	}
}

// validator checks YAML against the schema as it is printed.
func validator() func(text string) error {
	var printed schema
	must(0, json.Unmarshal(must(json.Marshal(must(New()))), &printed))
	resolved := must(printed.Resolve(nil))
	return func(text string) error {
		var file yaml.Node
		must(0, yaml.Unmarshal([]byte(text), &file))
		var value any
		must(0, asEditorsRead(&file).Decode(&value))
		return resolved.Validate(value)
	}
}

// asEditorsRead takes keys and dates as text.
func asEditorsRead(n *yaml.Node) *yaml.Node {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 || child.Tag == "!!timestamp" {
			child.Tag = "!!str"
		}
		asEditorsRead(child)
	}
	return n
}

func TestTheDemoAndTheDocsFit(t *testing.T) {
	examples, validate := []string{demo.ConfigWithMeaning()}, validator()
	for _, doc := range append(must(filepath.Glob("../../../docs/*.md")), "../../../README.md") {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(must(os.ReadFile(doc)), -1) {
			examples = append(examples, string(block[1]))
		}
	}
	for _, text := range examples {
		_, refused := catalog.ParseConfig([]byte(text))
		if err := validate(text); err != nil || refused != nil {
			t.Errorf("%s\nschema: %v\nCandor: %v", text, err, refused)
		}
	}
	if len(examples) < 3 {
		t.Errorf("only %d examples were found", len(examples))
	}
}

func TestTheSchemaAgreesWithCandor(t *testing.T) {
	validate := validator()
	for text, valid := range map[string]bool{
		"# nothing":         true,
		"entities:\nroles:": true,
		"entities: {a: {key: [2024], maxAge: 1h30m, expect: [totalRows], exclude: x > 1, caveats: [{text: t}]}}":             true,
		"entities: {a: {fields: {b: {nulls: -999, additive: false, recode: {1: one}}, c: {nulls: [x], additive: [b]}}}}":     true,
		"views: {v: {description: d, union: [a, b], groupBy: x, measures: [sum(y), {formula: m}], having: m > 1, limit: 3}}": true,
		"questions: [{question: q, request: {entity: a, filter: {any: [x, {field: y, operator: isNull}]}, pageSize: 3}}]":    true,
		"roles: {r: {rowFilters: {a: x = 1}, probe: true}}":                                                                  true,
		"{limits: {memory: 4 GiB}, retention: {grace: 0}, calendar: {weekStart: sunday, fiscalYearStart: 4}}":                true,

		"roles: {r: }":                                         false,
		"roles: {r: {entities: }}":                             false,
		"roles: {r: {rowFilters: }}":                           false,
		"entities: {a: {operators: }}":                         false,
		"entities: {a: {exclude: }}":                           false,
		"entites: {}":                                          false,
		"entities: {a: {key: b}}":                              false,
		"entities: {a: {maxAge: 7}}":                           false,
		"entities: {a: {maxAge: a week}}":                      false,
		"entities: {a: {expect: [nothing]}}":                   false,
		"entities: {a: {fields: {b: {sensitivity: private}}}}": false,
		"entities: {a: {fields: {b: {recode: {x: null}}}}}":    false,
		"entities: {a: {measures: {m: {unit: EUR}}}}":          false,
		"entities: {a: {relationships: {r: {to: b}}}}":         false,
		"questions: [{question: q, request: {}}]":              false,
		"limits: {maxResponseBytes: 999}":                      false,
		"limits: {memory: lots}":                               false,
		"retention: {keep: 0}":                                 false,
	} {
		_, refused := catalog.ParseConfig([]byte(text))
		if err := validate(text); (err == nil) != valid || (refused == nil) != valid {
			t.Errorf("%s\nschema: %v\nCandor: %v", text, err, refused)
		}
	}
}
