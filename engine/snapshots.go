package engine

import (
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// Snapshots lists all of an entity's snapshots, newest first.
func (e *Engine) Snapshots(ctx context.Context, entity string) (*result.History, error) {
	return answer(ctx, e, question{tool: "snapshots", entity: entity}, func(ctx context.Context, c *call) (*result.History, error) {
		name, err := c.view.Name(entity)
		if c.view.SavedView(entity) != "" {
			_, err = c.stored(ctx, entity, "snapshots")
		}
		if err != nil {
			return nil, err
		}
		return &result.History{Entity: name, Snapshots: c.snapshots(ctx, c.view.Snapshots(name))}, ctx.Err()
	})
}

func (c *call) snapshots(ctx context.Context, entries []catalog.Entry) (list []result.ListedSnapshot) {
	for _, entry := range entries {
		listed := result.ListedSnapshot{SnapshotID: entry.ID, SnapshotAt: entry.SnapshotAt.UTC()}
		then, err := c.view.Snapshot(entry)
		var rows int64
		if err == nil {
			rows, err = c.rowCount(ctx, then)
		}
		if err == nil {
			listed.Rows, listed.IngestedAt = &rows, then.Stamp.IngestedAt
		} else {
			listed.NullBecause = map[string]result.Reason{"rows": result.Reason(catalog.AsError(err).Code)}
		}
		list = append(list, listed)
	}
	return list
}
