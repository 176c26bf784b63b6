package engine

import (
	"context"
	"fmt"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
)

// exclusions returns the definition of each exclude that applies to some rows, and the count of those that it leaves out, by snapshot.
func exclusions(ctx context.Context, pg *pager.Pager, in bind.Input) (definitions map[string]string, counts map[string]int64, err error) {
	if len(in.Exclusions) == 0 {
		return nil, nil, nil
	}
	definitions, counts = map[string]string{}, map[string]int64{}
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
		if name := x.Entity.Name + ".exclude"; definitions[name] == "" {
			definitions[name] = fmt.Sprintf("%s (leaves out %d %s)", text, n, rows)
		}
	}
	return definitions, counts, nil
}

// longDefinition is the most characters of a formula that an answer repeats.
const longDefinition = 500

// excluded is [exclusions] for the reading of one whole entity.
func (c *call) excluded(ctx context.Context, e *catalog.Entity) (definitions map[string]string, count int64, err error) {
	if e.Exclude == "" {
		return nil, 0, nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return nil, 0, err
	}
	definitions, counts, err := exclusions(ctx, pg, s.Input)
	return definitions, counts[e.Stamp.ID], err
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
