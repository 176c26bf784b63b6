package duck

import (
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
)

// Verify returns the error for the first of some snapshots whose data does not match
// its checksum, or nil. It reads every byte, so it is for explaining a failure:
// DuckDB does not say which file it found corrupt.
func Verify(ctx context.Context, s *store.Store, snaps ...*catalog.Snapshot) error {
	for _, snap := range snaps {
		path, err := s.DataFile(snap)
		if err != nil {
			return err
		}
		now, err := store.Fingerprint(ctx, path)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil || now != snap.Data {
			return s.UnreadableData(snap)
		}
	}
	return nil
}
