package engine

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/result"
)

// addFunctions lists the functions in a description that has no fields yet, if that leaves room for them.
// While the list is a small part of the budget it may push fields to the next page, but never the first.
func addFunctions(d *result.Description, fields []*catalog.Field, budget int) {
	d.Functions = map[string][]string{}
	for _, f := range funcs.All() {
		d.Functions[string(f.Group)] = append(d.Functions[string(f.Group)], f.Signature())
	}
	if pager.Size(d.Functions) <= budget/4 {
		fields = fields[:min(len(fields), 1)]
	}
	room := budget - pager.Size(d)
	if room < 0 || pager.Fit(room, len(fields), func(i int) int { return pager.Size(describeField(fields[i], d.Rows)) }) < len(fields) {
		d.Functions = nil
	}
}
