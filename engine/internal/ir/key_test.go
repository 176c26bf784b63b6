package ir_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/internal/ir"
)

// "given a b -> c" records that a and b determine c together, and "ask a -> b c" asks whether a determines both.
func TestKeysDetermineOthers(t *testing.T) {
	graph := map[string]*ir.Key{}
	keys := func(names string) []*ir.Key {
		var found []*ir.Key
		for name := range strings.FieldsSeq(names) {
			if graph[name] == nil {
				graph[name] = new(ir.Key)
			}
			found = append(found, graph[name])
		}
		return found
	}
	golden.Run(t, "testdata/keys.txt", func(command, arguments string) string {
		left, right, _ := strings.Cut(arguments, "->")
		if command == "ask" {
			return strconv.FormatBool(ir.Determine(keys(left), keys(right)...))
		}
		for _, k := range keys(right) {
			k.FollowsFrom(keys(left)...)
		}
		return "noted"
	})
}
