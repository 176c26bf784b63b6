package main

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A pairing is some commands, and then the request that the last of them stands for.
var pairing = regexp.MustCompile("(?s)```sh\n(.*?)\n```\n```json (\\w+)\n(.*?)```")

// substance is all of an answer that does not depend on how it was asked.
type substance struct {
	Total        int64
	ResultsFinal bool
	Items        []map[string]any
	Totals       map[string]any
	Population   map[string]any
	Notices      []struct{ Code string }
}

func (a substance) equals(b substance) bool {
	same := func(x, y map[string]any) bool { return len(x) == len(y) && holds(x, y) }
	return a.Total == b.Total && a.ResultsFinal == b.ResultsFinal && slices.Equal(a.Notices, b.Notices) &&
		slices.EqualFunc(a.Items, b.Items, same) && same(a.Totals, b.Totals) && same(a.Population, b.Population)
}

func TestEachCommandOfTheCookbookAnswersAsItsRequest(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../docs/queries.md")
	check(t, err)
	pairs := pairing.FindAllStringSubmatch(string(text), -1)
	if recipes := len(recipe.FindAll(text, -1)); len(pairs) != recipes || recipes == 0 {
		t.Fatalf("%d of %d recipes have a command", len(pairs), recipes)
	}
	s := newShell(t)
	check(t, s.command("candor", "demo", "--store", s.store).Run())
	server := s.serve()
	for _, pair := range pairs {
		commands, tool, request := pair[1], pair[2], pair[3]
		if strings.Contains(commands, "--request") {
			t.Errorf("%s needs JSON", commands)
		}
		answer := server.text(tool, request)
		out, err := s.command("sh", "-ec", commands+" --format json").CombinedOutput()
		lines := strings.Split(strings.TrimSpace(string(out)), "\n")
		var got, want substance
		if err != nil || json.Unmarshal([]byte(lines[len(lines)-1]), &got) != nil || json.Unmarshal([]byte(answer), &want) != nil || !got.equals(want) || want.Total == 0 {
			t.Errorf("%s: %v\ngave %s\nwant %s", commands, err, out, answer)
		}
	}
}
