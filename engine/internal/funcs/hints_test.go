package funcs

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachNameHasOneMeaning(t *testing.T) {
	var names []string
	for _, f := range All() {
		names = append(append(names, f.Name), f.Aliases...)
	}
	for hinted := range hints {
		names = append(names, strings.Fields(hinted)...)
	}
	seen := map[string]bool{}
	for _, name := range names {
		if seen[key(name)] {
			t.Errorf("%s is more than one function, alias or hint", name)
		}
		seen[key(name)] = true
	}
}

func TestHintsNameOnlyFunctionsThatExist(t *testing.T) {
	called := regexp.MustCompile(`(\w+)\(`)
	for hinted, remedy := range hints {
		for _, match := range called.FindAllStringSubmatch(remedy, -1) {
			if Named(match[1]) == nil {
				t.Errorf("the hint for %s names %s", hinted, match[1])
			}
		}
	}
}
