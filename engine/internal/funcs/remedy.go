package funcs

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// orConvert continues a remedy with the conversion that would serve, if there is one.
func orConvert(v *ir.Value, needs string) string {
	name := conversionFor(v.Kind(), needs)
	if name == "" || Yields(v) {
		return ""
	}
	if len(v.KeptAsText()) > 0 && (name == "toDate" || name == "toTimestamp") {
		name = "parseDate" // had the text been ISO, it would have been loaded as a date
	}
	return ", or convert it with " + name + "(…) in a formula"
}

// conversionFor names the function that makes a kind of value into what something needs, or returns "".
func conversionFor(kind catalog.Kind, needs string) string {
	asks := func(word string) bool { return strings.Contains(needs, word) }
	switch {
	case asks("string") && kind != catalog.String:
		return "toText"
	case asks("integer") && (kind == catalog.String || kind.Numeric()):
		return "toInteger"
	case kind != catalog.String:
		return ""
	case asks("number") || asks("decimal"):
		return "toDecimal"
	case asks("float"):
		return "toFloat"
	case asks("date"):
		return "toDate"
	case asks("timestamp"):
		return "toTimestamp"
	}
	return ""
}
