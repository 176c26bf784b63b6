package query

import (
	"reflect"
	"strings"
)

// takesFormula reports whether a formula alone can stand for a type, or for a list of it.
// A rollup is not among them: it needs its relationship too.
func takesFormula(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[Filter](), reflect.TypeFor[Group](), reflect.TypeFor[Measure](), reflect.TypeFor[Compute](), reflect.TypeFor[Derive]():
		return true
	}
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer) && takesFormula(t.Elem())
}

// holdsJSON reports whether a string that was sent for a type is an object or a list, written out.
func holdsJSON(text string, t reflect.Type) bool {
	text = strings.TrimSpace(text)
	if t.Kind() == reflect.String || strings.IndexAny(text, "[{") != 0 {
		return false
	}
	if text[0] == '{' || !takesFormula(t) {
		return true
	}
	// A formula can start with a name in brackets. A list of entries goes on with an object, a string or its end.
	return strings.IndexAny(strings.TrimSpace(text[1:]), `{"]`) == 0
}
