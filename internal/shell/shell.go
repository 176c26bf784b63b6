// Package shell spells what a message tells a person to type: for PowerShell on Windows, and for a POSIX shell
// elsewhere. It also expands the wildcards that Windows leaves to a program.
package shell

import (
	"runtime"
	"strings"

	"github.com/candor/candor/internal/lazy"
)

const onWindows = runtime.GOOS == "windows"

// Words joins words so that the shell reads each back as it is.
func Words(words ...string) string {
	quote := posixWord
	if onWindows {
		quote = powerShellWord
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// Set returns the command that gives an environment variable a value.
func Set(name, value string) string {
	if onWindows {
		return powerShellSet(name, value)
	}
	return "export " + name + "=" + posixWord(value)
}

// Unset returns the command that undoes [Set].
func Unset(name string) string {
	if onWindows {
		return powerShellUnset(name)
	}
	return "unset " + name
}

var plainInPOSIX = lazy.Regexp(`^[\w@%+=:,./-]+$`)

func posixWord(word string) string {
	switch {
	case plainInPOSIX().MatchString(word):
		return word
	case readsBetterInDoubleQuotes(word):
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// readsBetterInDoubleQuotes holds of such as a formula with text in it. No shell takes != for its history.
func readsBetterInDoubleQuotes(word string) bool {
	return strings.Contains(word, "'") && !strings.ContainsAny(strings.ReplaceAll(word, "!=", ""), "\"$`\\!")
}
