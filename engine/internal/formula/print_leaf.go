package formula

import (
	"slices"
	"strings"
)

func spellConstant(n *Constant) string {
	switch n.Form {
	case Null:
		return "null"
	case Text:
		return enclose("'", n.Text, "'")
	case DoubleQuoted:
		return enclose(`"`, n.Text, `"`)
	}
	return n.Text
}

// spellName brackets a keyword even where the parser would not need it, so a name has one spelling.
func spellName(name string) string {
	steps := strings.Split(name, ".")
	// The dots of "No. of items" are hardly those of a path, and the tree is the same either way.
	punctuated := slices.ContainsFunc(steps, func(step string) bool { return step == "" || step[0] == ' ' })
	if punctuated || isKeyword(strings.ToLower(name)) {
		return enclose("[", name, "]")
	}
	for i, step := range steps {
		if !isWord(step) {
			steps[i] = enclose("[", step, "]")
		}
	}
	return strings.Join(steps, ".")
}

func isWord(text string) bool {
	return strings.IndexFunc(text, startsWord) == 0 && strings.TrimFunc(text, inWord) == ""
}

func enclose(opener, text, closer string) string {
	return opener + strings.ReplaceAll(text, closer, closer+closer) + closer
}
