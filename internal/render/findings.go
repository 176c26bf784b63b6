package render

import (
	"fmt"
	"maps"
	"slices"

	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
	"github.com/candor/candor/internal/shell"
)

// Findings writes some findings, each with its code, by which expect knows it. count is that of all, if there are more.
func (s Screen) Findings(shown []result.Notice, count int) {
	for _, n := range shown {
		s.Warn("%s: %s", n.Code, Flags.Reword(n.Message, n.Parts))
		s.fix(n.Fix)
	}
	if count > len(shown) && s.Unstored {
		s.Warn("There are %d more; after candor ingest, candor check --data lists them all.", count-len(shown))
	} else if count > len(shown) {
		s.Warn("There are %d more; candor check --data lists them all.", count-len(shown))
	}
}

// ExpectedFindings is [Screen.Findings] for those that the configuration expects.
func (s Screen) ExpectedFindings(shown []result.Notice, count int) {
	for _, n := range shown {
		s.line(faint, "", fmt.Sprintf("Expected %s: %s", n.Code, Flags.Word(message.Message{Fact: n.Parts.Fact})))
	}
	if count > len(shown) {
		s.line(faint, "", fmt.Sprintf("%d more are expected.", count-len(shown)))
	}
}

func (s Screen) fix(fix *result.Fix) {
	if fix != nil && fix.Filter != "" {
		s.Command("--filter %s", shell.Words(fix.Filter))
	}
	if fix != nil && fix.Config != "" {
		s.Command("in candor.yaml: %s", fix.Config)
	}
}

// named writes each entry of a map, in the order of their names.
func (s Screen) named(texts map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		s.Line("%s: %s", name, texts[name])
	}
}
