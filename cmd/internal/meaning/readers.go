package meaning

import (
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// readersOf names the views and questions that read a view, or read one that does.
func (d *draft) readersOf(view string) (readers []string) {
	for _, name := range slices.Sorted(maps.Keys(d.config.Views)) {
		if name != view && d.reads(d.config.Views[name], view) {
			readers = append(readers, "the view "+catalog.Quote(name))
		}
	}
	for _, q := range d.config.Questions {
		if d.reads(q.Request, view) {
			readers = append(readers, "the question "+catalog.Quote(q.Question))
		}
	}
	return readers
}

// reads reports whether a request leads to a view, through any others.
func (d *draft) reads(request catalog.Request, view string) bool {
	met := map[string]bool{}
	for next := []catalog.Request{request}; len(next) > 0 && !met[view]; next = next[1:] {
		for name, saved := range d.config.Views {
			if !met[name] && mentions(next[0], name) {
				met[name], next = true, append(next, saved)
			}
		}
	}
	return met[view]
}

// mentions reports whether a request reads, joins or stacks a name, or has it before a dot, as in: x in name.field.
func mentions(request catalog.Request, name string) bool {
	entry, _ := query.Decode[query.Entry](request.JSON) // a broken one reads nothing
	var names []string
	for _, e := range append(entry.With, entry) {
		names = slices.Concat(names, e.Union, []string{e.Entity})
		for _, join := range e.Joins {
			names = append(names, join.To)
		}
	}
	text, name := strings.ToLower(string(request.JSON)), strings.ToLower(name)
	return slices.ContainsFunc(names, func(have string) bool { return strings.EqualFold(have, name) }) ||
		strings.Contains(text, " in "+name+".") || strings.Contains(text, " in ["+name+"].")
}
