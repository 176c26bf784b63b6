package engine

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// sourcePatience is how long an answer waits to learn the state of its sources,
// which may be on a slow or dead network mount.
const sourcePatience = 250 * time.Millisecond

// sourceWatch looks at source files. A look that hangs is shared by the calls
// that come after it, so hung looks don't pile up.
type sourceWatch struct {
	looks singleflight.Group
}

// states returns the state of each entity's source, or NotChecked where the file
// system gave no answer in time.
func (w *sourceWatch) states(entities []*catalog.Entity) []result.SourceState {
	looks := make([]<-chan singleflight.Result, len(entities))
	for i, e := range entities {
		looks[i] = w.looks.DoChan(e.Stamp.ID, func() (any, error) { return sourceState(e.Stamp.Source), nil })
	}
	late := make(chan struct{})
	defer time.AfterFunc(sourcePatience, func() { close(late) }).Stop()
	states := make([]result.SourceState, len(entities))
	for i, look := range looks {
		states[i] = result.NotChecked
		select {
		case seen := <-look:
			states[i], _ = seen.Val.(result.SourceState)
		case <-late:
			if len(look) > 0 {
				states[i], _ = (<-look).Val.(result.SourceState)
			}
		}
	}
	return states
}

// sourceState returns the most pressing state of any of a source's loads.
func sourceState(source catalog.Source) result.SourceState {
	order := []result.SourceState{result.NotApplicable, result.Unchanged, result.NotChecked, result.Missing, result.Changed}
	worst := 0
	for _, load := range source.Watched() {
		worst = max(worst, slices.Index(order, loadState(load)))
	}
	return order[worst]
}

func loadState(source catalog.Source) result.SourceState {
	switch listing, err := datasets.FindAgain(source); {
	case errors.Is(err, fs.ErrNotExist):
		return result.Missing
	case err != nil:
		return result.NotChecked
	case listing.Matches(source.Files):
		return result.Unchanged
	}
	return result.Changed
}

// freshness says how old the reading of each entity is.
func (c *call) freshness(ctx context.Context, entities ...*catalog.Entity) (_ []result.Freshness, err error) {
	list := make([]result.Freshness, len(entities))
	for i, state := range c.sources.states(entities) {
		e, stamp := entities[i], entities[i].Stamp
		list[i] = result.Freshness{
			Entity: stamp.Entity, SnapshotID: stamp.ID, SnapshotAt: stamp.SnapshotAt.UTC(), Basis: stamp.Basis,
			AgeSeconds: c.now.Unix() - stamp.SnapshotAt.Unix(), IngestedAt: stamp.IngestedAt.UTC(),
			Source: state, Staleness: result.NoLimitSet,
		}
		if e.MaxAge > 0 {
			if list[i].Staleness = result.Fresh; c.now.Sub(stamp.SnapshotAt) > e.MaxAge {
				list[i].Staleness = result.Stale
			}
		}
		if e.TimeField != nil {
			if list[i].DataFrom, list[i].DataThrough, err = c.timeSpan(ctx, e); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

// noticeNewer says if a snapshot that is read is not its entity's current one. in names the entry that reads it, if one does.
func noticeNewer(to *result.Noticed, in string, e *catalog.Entity) {
	if e.NewerSnapshot != "" {
		to.Notify(result.Notice{
			Code: result.NewerSnapshot, In: in, Entity: e.Name, SnapshotID: e.NewerSnapshot,
			Parts: message.Fact("This reads an older snapshot of %s", catalog.Quote(e.Name)).
				Fix("for the current one, ask again without %s or %s", message.PageToken, message.AsOf),
		})
	}
}
