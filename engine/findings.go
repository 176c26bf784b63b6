package engine

import (
	"cmp"
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/engine/result"
)

// Findings lists all that could mislead in an entity's current snapshot, as the role sees it.
// It is free of byte and time limits, and nothing is logged.
func (e *Engine) Findings(ctx context.Context, entity string) (found *result.Findings, err error) {
	c := e.newCall(ctx)
	err = guarded(func() error {
		if err := c.begin(pager.Digest{}, ""); err != nil {
			return err
		}
		seen, err := c.view.Entity(entity)
		if err != nil {
			return err
		}
		if seen, err = c.examineFields(ctx, seen, seen.Fields); err != nil {
			return err
		}
		found = findingsOf(seen)
		return nil
	})()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), e.explain(err))
	}
	return found, nil
}

// examineFields returns a copy of an entity with the findings of its rows, and of just some of its fields.
func (c *call) examineFields(ctx context.Context, e *catalog.Entity, fields []*catalog.Field) (*catalog.Entity, error) {
	chosen := map[*catalog.Field]bool{}
	for _, f := range fields {
		chosen[f] = true
	}
	var positions []int
	narrow := withOwnFields(e)
	for i, f := range e.Fields {
		if chosen[f] {
			positions = append(positions, i)
		} else {
			narrow.Fields[i].Findings = nil
		}
	}
	return c.examine(ctx, narrow, positions, true)
}

func findingsOf(e *catalog.Entity) *result.Findings {
	all := &result.Findings{Entity: e.Name, Findings: []result.Notice{}}
	for _, found := range traps.Found(e) {
		if e.Expects(found) {
			all.Expected = append(all.Expected, traps.Describe(e, found))
		} else {
			all.Findings = append(all.Findings, traps.Describe(e, found))
		}
	}
	return all
}

// addFindings lists as many findings as some room allows, and then the expected ones.
func addFindings(d *result.Description, all *result.Findings, room int) {
	if d.Findings = fitting(all.Findings, room); len(d.Findings) < len(all.Findings) {
		d.FindingsCount = len(all.Findings)
	}
	if d.ExpectedFindings = fitting(all.Expected, room-pager.Size(d.Findings)); len(d.ExpectedFindings) < len(all.Expected) {
		d.ExpectedFindingsCount = len(all.Expected)
	}
}

// fitting returns the notices that fit, with the first of each code before the second of any.
func fitting(notices []result.Notice, room int) []result.Notice {
	first, rest, seen := []result.Notice{}, []result.Notice{}, map[catalog.NoticeCode]bool{}
	for _, n := range notices {
		if seen[n.Code] {
			rest = append(rest, n)
		} else {
			first, seen[n.Code] = append(first, n), true
		}
	}
	first = append(first, rest...)
	return first[:pager.Fit(room, min(len(first), catalog.ListLimit), func(i int) int { return pager.Size(first[i]) })]
}
