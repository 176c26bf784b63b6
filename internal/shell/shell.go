// Package shell spells what a message tells a person to type.
package shell

import (
	"slices"
	"strings"

	"github.com/candor/candor/internal/lazy"
)

var needsNoQuotes = lazy.Regexp(`^[\w@%+=:,./-]+$`)

// Words joins words so that a POSIX shell reads each back as it is.
func Words(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case needsNoQuotes().MatchString(word):
		case strings.Contains(word, "'") && !strings.ContainsAny(strings.ReplaceAll(word, "!=", ""), "\"$`\\!"):
			// Easier to read, as for a formula with text in it. No shell takes != for its history.
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
