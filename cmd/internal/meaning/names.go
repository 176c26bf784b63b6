package meaning

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
)

// longestName keeps a name within what YAML allows a key on one line.
const longestName = 100

func checkName(name string) error {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	if name == "" || name[0] == '_' || len(name) > longestName || name != strings.TrimSpace(name) || !utf8.ValidString(name) || strings.ContainsFunc(name, unprintable) {
		return refusal("%s can't be a name", catalog.Quote(name)).Fix("give one of up to %d printable characters, that does not start with _", longestName)
	}
	return nil
}

// spelledAs returns the key that a name means, or else the name.
func spelledAs[T any](settings map[string]T, name string) string {
	keys := slices.Sorted(maps.Keys(settings))
	if i := catalog.Match(keys, func(key string) string { return key }, name); i >= 0 {
		return keys[i]
	}
	return name
}
