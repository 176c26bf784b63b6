package configschema

import (
	"reflect"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// These are the rules that the types alone do not tell.

// view and request are the two shapes of a [catalog.Request].
type (
	view struct {
		Description string `json:"description"`
		query.Entry
	}
	request struct{ query.Entry }
)

var (
	required = map[string][]string{
		"RelationshipConfig": {"to", "keys"}, "DefinitionConfig": {"formula"}, "Caveat": {"text"}, "Question": {"question", "request"},
		"request": {"entity"}, "Entry": {"as"}, "Join": {"to"}, "Expansion": {"over"}, "Rollup": {"relationship"}, "Order": {"field"},
	}
	omitted = map[string][]string{
		"view":    {"as", "pageSize", "pageToken", "shape"},
		"Entry":   {"pageSize", "pageToken", "shape"},
		"request": {"as", "union", "label", "limit", "pageToken"},
	}
)

func scalar() *schema             { return &schema{Types: []string{"string", "number", "boolean", "null"}} }
func list(of *schema) *schema     { return &schema{Types: []string{"array", "null"}, Items: of} }
func either(s ...*schema) *schema { return &schema{AnyOf: s} }
func atLeast(n float64) *schema   { return &schema{Type: "integer", Minimum: &n} }

func choice[W ~string](words ...W) *schema {
	s := &schema{Type: "string"}
	for _, word := range words {
		s.Enum = append(s.Enum, string(word))
	}
	return s
}

// special returns the schema of a type that has its own way of being read, or nil.
func (b builder) special(t reflect.Type) *schema {
	switch value := reflect.Zero(t).Interface(); value.(type) {
	case catalog.Formula, query.Literal:
		return scalar()
	case catalog.Duration:
		return &schema{Types: []string{"string", "integer"}, Pattern: `^(0|\d{1,5}d|(\d*\.?\d+(ns|us|µs|ms|s|m|h))+)$`, Maximum: new(0.0)}
	case catalog.Size:
		return &schema{Types: []string{"string", "number"}, Pattern: `^[\d.,]+ *([KkMmGgTtPpEe][Ii]?)?[Bb]?$`}
	case catalog.Additive:
		return either(&schema{Type: "boolean"}, b.of(reflect.TypeFor[[]string]()))
	case catalog.Texts:
		return either(list(scalar()), scalar())
	case catalog.Recoding:
		return &schema{Types: []string{"object", "null"}, AdditionalProperties: &schema{Types: []string{"string", "number", "boolean"}}}
	case catalog.Sensitivity:
		return choice(catalog.Public, catalog.Sensitive, catalog.Secret)
	case catalog.NoticeCode:
		return choice(catalog.FindingCodes()...)
	case catalog.RowFilter:
		return b.of(reflect.TypeFor[query.Filter]())
	case catalog.Request:
		return b.reference(reflect.TypeFor[request]())
	case map[string]catalog.Request:
		return b.of(reflect.TypeFor[map[string]view]())
	case query.Filter, query.Group, query.Measure, query.Compute, query.Derive: // a formula alone stands for one
		return either(b.reference(t), &schema{Type: "string"})
	case []query.Filter:
		return either(list(b.of(t.Elem())), b.of(t.Elem()))
	case []query.Group, []query.Measure, []query.Compute, []query.Derive:
		return either(list(b.of(t.Elem())), &schema{Type: "string"})
	case query.Arg:
		return either(scalar(), &schema{Type: "object", Required: []string{"value"}})
	case query.Operator:
		return choice(query.OperatorNames(nil, catalog.Kinds()...)...)
	case query.Direction:
		return choice(query.Ascending, query.Descending)
	case query.Shape:
		return choice(query.Objects, query.Arrays)
	}
	return nil
}

// narrowed returns the schema of a key that takes less than its type can hold, or nil.
func narrowed(key string) *schema {
	switch key {
	case "EntityConfig.operators":
		return &schema{Type: "array", Items: choice(query.OperatorNames(nil, catalog.Kinds()...)...)}
	case "EntityConfig.exclude":
		return &schema{Types: []string{"string", "number", "boolean"}, Pattern: `\S`}
	case "Limits.defaultPageSize", "Limits.maxPageSize", "Retention.keep":
		return atLeast(1)
	case "EntityConfig.maxPageSize":
		return atLeast(0)
	case "Limits.maxResponseBytes":
		return atLeast(1000)
	case "Calendar.fiscalYearStart":
		return &schema{Type: "integer", Minimum: new(1.0), Maximum: new(12.0)}
	case "Calendar.weekStart":
		return choice("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
	case "Group.grain":
		return choice(query.Grains()...)
	case "Measure.function":
		return choice(query.Functions()...)
	case "TopPer.ties":
		return choice("keep", "drop")
	}
	return nil
}
