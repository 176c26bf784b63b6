package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/pager"
)

// definitions returns those that a plan relies on, and the count of the rows that each exclude leaves out, by snapshot.
func definitions(ctx context.Context, pg *pager.Pager, in bind.Input) (texts map[string]string, counts map[string]int64, err error) {
	texts, counts = map[string]string{}, map[string]int64{}
	for name, text := range in.Definitions {
		texts[name] = catalog.Shorten(text, longDefinition)
	}
	for _, x := range in.Exclusions {
		n, err := recallCount(ctx, pg, x.Count)
		if err != nil {
			return nil, nil, err
		}
		text, rows := catalog.Shorten(x.Entity.Exclude, longDefinition), "rows"
		if x.Withheld {
			text = "a withheld formula"
		}
		if n == 1 {
			rows = "row"
		}
		counts[x.Entity.Stamp.ID] = n
		if name := x.Entity.Name + ".exclude"; texts[name] == "" {
			texts[name] = fmt.Sprintf("%s (leaves out %d %s)", text, n, rows)
		}
	}
	return texts, counts, nil
}

// abridged returns the definitions that fit some room, each exclude first, and their full count if that is not all.
func abridged(texts map[string]string, room int) (shown map[string]string, count int) {
	names := slices.Sorted(maps.Keys(texts))
	isOther := func(name string) bool { return !strings.HasSuffix(name, ".exclude") }
	names = slices.Concat(slices.DeleteFunc(slices.Clone(names), isOther), slices.DeleteFunc(names, func(name string) bool { return !isOther(name) }))
	shown = map[string]string{}
	for _, name := range names[:pager.Fit(room, len(names), func(i int) int { return len(names[i]) + pager.Size(texts[names[i]]) })] {
		shown[name] = texts[name]
	}
	if len(shown) < len(texts) {
		return shown, len(texts)
	}
	return shown, 0
}

// unitsOf returns the unit of each output that has one.
func unitsOf(outputs []*ir.Value) map[string]string {
	units := map[string]string{}
	for _, v := range outputs {
		if v.Unit != "" {
			units[v.Name] = v.Unit
		}
	}
	return units
}

// longDefinition is the most characters of a formula that an answer repeats.
const longDefinition = 500

// excluded returns the definition of an entity's exclude, if it has one, and counts the rows that it leaves out.
func (c *call) excluded(ctx context.Context, e *catalog.Entity) (texts map[string]string, count int64, err error) {
	if e.Exclude == "" {
		return nil, 0, nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return nil, 0, err
	}
	texts, counts, err := definitions(ctx, pg, s.Input)
	return texts, counts[e.Stamp.ID], err
}

// fieldNotes returns the descriptions of the first fields that a request measures, cut to share some room.
func fieldNotes(r *bind.Request, room int) map[string]string {
	notes := map[string]string{}
	for _, source := range r.Measured() {
		if source.Field.Description != "" && len(notes) < catalog.ListLimit {
			notes[source.Label] = source.Field.Description
		}
	}
	for label, text := range notes {
		notes[label] = catalog.Shorten(text, max(room/len(notes), 40))
	}
	return notes
}
