package meaning

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// compare refuses a change after which more is broken than before, and returns the settings that it leaves without effect.
func compare(ctx context.Context, before, after *draft) (warnings []string, err error) {
	broken, err := after.misfits(ctx)
	if err != nil {
		return nil, err
	}
	if len(broken) > 0 {
		already, err := before.misfits(ctx)
		if err != nil {
			return nil, err
		}
		broken = slices.DeleteFunc(broken, func(what string) bool { return slices.Contains(already, what) })
	}
	if more := len(broken) - catalog.ListLimit; more > 0 {
		broken = append(broken[:catalog.ListLimit], fmt.Sprint(more, " more"))
	}
	if len(broken) > 0 {
		return nil, refusal("This would break %s", strings.Join(broken, ", ")).Fix("change or remove what depends on it first")
	}
	history, err := after.store.History()
	if err != nil {
		return nil, err
	}
	known := before.config.Unheeded(history)
	return slices.DeleteFunc(after.config.Unheeded(history), func(warning string) bool { return slices.Contains(known, warning) }), nil
}

// misfits names all that does not bind, row filters included.
func (d *draft) misfits(ctx context.Context) ([]string, error) {
	found, err := d.owner.Misfits(ctx)
	if err != nil {
		return nil, err
	}
	for _, role := range d.config.RoleNames() {
		e, err := engine.Open(d.store.Dir(), engine.Options{Role: role, Config: d.config})
		if err != nil {
			return nil, err
		}
		for _, entity := range slices.Sorted(maps.Keys(d.config.Roles[role].RowFilters)) {
			if err := e.Validate(ctx, query.Rows{Selection: query.Selection{Entity: entity}}); err != nil && catalog.AsError(err).Code == catalog.Forbidden {
				found = append(found, fmt.Sprintf("the row filter of the role %s on %s", catalog.Quote(role), catalog.Quote(entity)))
			}
		}
		if err := e.Close(); err != nil {
			return nil, err
		}
	}
	return found, ctx.Err()
}
