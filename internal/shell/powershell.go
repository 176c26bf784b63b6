package shell

import (
	"strings"

	"github.com/candor/candor/internal/lazy"
)

// PowerShell makes a list at a comma, splats after @, splits -a.b and -a:b in two, and keeps -- from a script.
// A backslash is nothing to it, but is quoted for whoever pastes into Git Bash.
var plainInPowerShell = lazy.Regexp(`^(-\w+|(--)?[\w./][\w+=:./-]*)$`)

// PowerShell takes typographic quotes for plain ones.
var singleQuote = lazy.Regexp(`['‘’‚‛]`)

const typographicDoubleQuotes = "“”„"

func powerShellWord(word string) string {
	switch {
	case plainInPowerShell().MatchString(word):
		return word
	case readsBetterInDoubleQuotes(word) && !strings.ContainsAny(word, typographicDoubleQuotes):
		return `"` + word + `"`
	}
	return verbatim(word)
}

func verbatim(text string) string { return "'" + singleQuote().ReplaceAllString(text, "$0$0") + "'" }

func powerShellSet(name, value string) string { return "$env:" + name + " = " + verbatim(value) }

func powerShellUnset(name string) string { return "Remove-Item Env:" + name }
