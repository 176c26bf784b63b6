package literal

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/lazy"
)

// pathStep is a key in quotes, a bare key, or an index in brackets.
var pathStep = lazy.Regexp(`^(?:\."((?:[^"]|"")*)"|\.([^."\[][^.\[]*)|\.?\[(\d+)\])`)

// JSONPath reads a path such as a.b[0]."c.d" as a JSON pointer, in which no key has a meaning of its own.
func JSONPath(path string) (ir.Const, error) {
	rest := "." + path
	if path == "" || path == "$" || strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "$[") {
		rest = strings.TrimPrefix(path, "$")
	}
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	var pointer strings.Builder
	for rest != "" {
		step := pathStep().FindStringSubmatch(rest)
		if step == nil || step[2] == "*" {
			return ir.Const{}, catalog.Errorf(catalog.InvalidValue, "%s is not a path to one value", catalog.Quote(path)).
				Fix(`join keys, and indexes from 0, with dots, and put an odd key in double quotes, as in 'items.0."a.b"'`)
		}
		pointer.WriteString("/" + escape.Replace(strings.ReplaceAll(step[1], `""`, `"`)+step[2]+step[3]))
		rest = rest[len(step[0]):]
	}
	return Text(pointer.String()), nil
}
