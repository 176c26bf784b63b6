package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// A recipe is a request in a block that names its tool, then part of its answer.
	recipe = regexp.MustCompile("(?s)```json (\\w+)\n(.*?)```\n+(?:→ `([^\n]*?)`|```json\n(.*?)```)")
	// A session is commands after $, each followed by some of what it prints.
	session = regexp.MustCompile("(?s)```console\n\\$ (.*?)```")
)

// shows reports whether output has the pieces of want in order, where … and line breaks part them.
func shows(output, want string) bool {
	for _, piece := range strings.FieldsFunc(want, func(r rune) bool { return r == '…' || r == '\n' }) {
		var found bool
		if _, output, found = strings.Cut(output, strings.TrimSpace(piece)); !found {
			return false
		}
	}
	return true
}

func TestTheExamplesInTheDocsRun(t *testing.T) {
	s := newShell(t)
	check(t, s.command("candor", "demo", "--store", s.store).Run())
	server, recipes, commands := s.serve(), 0, 0
	docs, _ := filepath.Glob("../../docs/*.md")
	for _, doc := range append(docs, "../../README.md") {
		text, err := os.ReadFile(doc)
		check(t, err)
		for _, r := range recipe.FindAllStringSubmatch(string(text), -1) {
			if recipes++; !shows(server.text(r[1], r[2]), r[3]+r[4]) {
				t.Errorf("%s: %s gave %s", doc, r[2], regexp.MustCompile(`"freshness".*"notices"`).ReplaceAllString(server.text(r[1], r[2]), "…"))
			}
		}
		for _, block := range session.FindAllStringSubmatch(string(text), -1) {
			for example := range strings.SplitSeq(block[1], "\n$ ") {
				command, want, _ := strings.Cut(example, "\n")
				out, err := s.command("sh", "-c", command).CombinedOutput()
				if commands++; err != nil || !shows(string(out), want) {
					t.Errorf("%s: %s: %v\n%s", doc, command, err, out)
				}
			}
		}
	}
	if recipes < 20 || commands < 5 {
		t.Errorf("only %d recipes and %d commands were found", recipes, commands)
	}
}
