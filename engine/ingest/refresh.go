package ingest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
)

// Status is what a refresh made of one entity.
type Status string

// The statuses. With any but Refreshed, the entity's snapshot is as it was.
const (
	Refreshed Status = "refreshed"
	Unchanged Status = "unchanged"
	// NoSource means that it was loaded from a stream.
	NoSource Status = "notApplicable"
	Missing  Status = "missing"
	Failed   Status = "failed"
)

// Outcome is what a refresh did about one entity.
type Outcome struct {
	Name   string
	Status Status
	// Snapshot is the entity's current one afterwards, if that can be read.
	Snapshot *catalog.Snapshot
	Err      *catalog.Error
}

// Refresh loads again, in one commit and with their recorded options, those of the
// named entities whose sources have changed. With no names it looks at them all.
// A source that is missing or can't be read is reported, and holds up no other.
func Refresh(ctx context.Context, storeDir string, names []string, progress func(entity, phase string, share float64)) ([]Outcome, error) {
	s, err := store.At(storeDir)
	if err != nil {
		return nil, err
	}
	history, err := s.History()
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	var l *loader
	var snaps []*catalog.Snapshot
	for _, entry := range history.Entries {
		if !entry.Current() || len(names) > 0 && !slices.Contains(names, entry.Entity) {
			continue
		}
		o, j := examine(s, history, entry)
		if j != nil {
			if l == nil {
				if l, err = begin(ctx, storeDir); err != nil {
					return nil, err
				}
				defer l.close()
			}
			l.bases[entry.Entity] = entry.ID
			if progress != nil {
				j.Progress = func(phase string, share float64) { progress(entry.Entity, phase, share) }
			}
			switch snap, err := l.build(ctx, j); {
			case err == nil:
				o.Status, o.Snapshot, snaps = Refreshed, snap, append(snaps, snap)
			case catalog.AsError(err).Code == catalog.Internal: // the store's fault or an interruption, and not the source's
				return nil, err
			default:
				o.Status, o.Err = Failed, catalog.AsError(err)
			}
		}
		outcomes = append(outcomes, o)
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(a.Name, b.Name) })
	if len(snaps) > 0 {
		err = l.commit(ctx, snaps)
	}
	return outcomes, err
}

func (o Outcome) failed(err error) Outcome {
	if o.Status, o.Err = Failed, catalog.AsError(err); errors.Is(err, fs.ErrNotExist) {
		o.Status = Missing
	}
	return o
}

// examine looks at an entity's source, without reading it. It returns a job if there is one to do.
func examine(s *store.Store, history *catalog.History, entry catalog.Entry) (Outcome, *job) {
	o := Outcome{Name: entry.Entity, Status: NoSource}
	var err error
	var opts datasets.Options
	var j *job
	if o.Snapshot, err = history.Manifest(entry); err == nil {
		if len(o.Snapshot.Source.Watched()) == 0 {
			return o, nil
		}
		if len(o.Snapshot.Source.Batches) > 0 {
			return examineBatches(s, o)
		}
		opts, err = datasets.Recorded(o.Snapshot.Source)
	}
	if err == nil {
		j, err = newJob(Source{Name: entry.Entity, Paths: o.Snapshot.Source.Paths, Options: opts})
	}
	if err != nil {
		return o.failed(err), nil
	}
	if _, damage := s.DataFile(o.Snapshot); damage == nil && j.Matches(o.Snapshot.Source.Files) {
		o.Status, j = Unchanged, nil
	}
	return o, j
}
