package store

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
)

// Report is the outcome of checking a store.
type Report struct {
	// Snapshots counts those that were checked.
	Snapshots int              `json:"snapshots"`
	Problems  []*catalog.Error `json:"problems"`
}

// Check verifies the checksum of catalog.json, and of every file of the entities for which wanted is true.
func (s *Store) Check(ctx context.Context, wanted func(entity string) bool) (*Report, error) {
	history, err := s.History()
	if err != nil {
		return nil, err
	}
	report := &Report{Problems: []*catalog.Error{}}
	for _, entry := range history.Entries {
		if !wanted(entry.Entity) {
			continue
		}
		snap, err := s.readManifest(entry)
		if err == nil {
			err = s.checkData(ctx, snap)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
		case catalog.AsError(err).Code == catalog.SnapshotExpired:
			continue
		default:
			report.Problems = append(report.Problems, catalog.AsError(err))
		}
		report.Snapshots++
	}
	return report, nil
}

func (s *Store) checkData(ctx context.Context, snap *catalog.Snapshot) error {
	path, err := s.DataFile(snap)
	if err != nil {
		return err
	}
	if now, err := Fingerprint(ctx, path); err != nil || now != snap.Data {
		return s.lost(snap.ID, snap.Entity, dataName, "does not match its checksum")
	}
	return nil
}

// Repair rebuilds a lost or damaged catalog.json from the manifests, and reports
// whether it had to. A folder whose manifest can't be read is moved to lost/, and listed.
func (s *Store) Repair(ctx context.Context) (rebuilt bool, lost []string, err error) {
	damaged := func() (bool, error) {
		_, err := s.History()
		if err != nil && catalog.AsError(err).Code == catalog.StoreDamaged {
			return true, nil
		}
		return false, err
	}
	if rebuilt, err = damaged(); !rebuilt {
		return false, nil, err
	}
	err = s.locked(ctx, func() (err error) {
		if rebuilt, err = damaged(); rebuilt {
			lost, err = s.writer(ctx).rebuild()
		}
		return err
	})
	return rebuilt, lost, err
}

func (w writer) rebuild() (lost []string, err error) {
	var snaps []*catalog.Snapshot
	sums := map[string]string{}
	for _, id := range w.ids(snapshotsDir) {
		snap := new(catalog.Snapshot)
		if text, err := os.ReadFile(w.path(snapshotsDir, id, manifestName)); err == nil && json.Unmarshal(text, snap) == nil && snap.ID == id && snap.Generation > 0 {
			snaps, sums[id] = append(snaps, snap), checksum(text)
			continue
		}
		if err := cmp.Or(w.mkdir(w.path(lostDir)), w.rename(w.path(snapshotsDir, id), w.path(lostDir, id))); err != nil {
			return nil, err
		}
		lost = append(lost, lostDir+"/"+id)
	}
	slices.SortFunc(snaps, func(a, b *catalog.Snapshot) int {
		return cmp.Or(cmp.Compare(a.Generation, b.Generation), a.IngestedAt.Compare(b.IngestedAt))
	})
	var entries []catalog.Entry
	var generation int64
	for _, snap := range snaps {
		entries, generation = supersede(entries, snap, sums[snap.ID], time.Now().UTC()), snap.Generation
	}
	return lost, w.writeIndex(generation+1, entries)
}
