package store

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStore returns a store that must pass its check when the test ends.
func newStore(t *testing.T) *Store {
	s, err := At(filepath.Join(t.TempDir(), "store"))
	check(t, err)
	t.Cleanup(func() {
		report, err := s.Check(context.Background(), func(string) bool { return true })
		if check(t, err); len(report.Problems) > 0 {
			t.Error(report.Problems[0])
		}
	})
	return s
}

func commit(ctx context.Context, t *testing.T, s *Store, entities ...string) {
	scratch, err := s.Scratch()
	check(t, err)
	defer scratch.Close()
	var snaps []*catalog.Snapshot
	for _, entity := range entities {
		id, path, err := scratch.Stage()
		check(t, err)
		check(t, os.WriteFile(path, []byte(entity), 0o600))
		snaps = append(snaps, &catalog.Snapshot{ID: id, Entity: entity})
	}
	check(t, s.Commit(ctx, scratch, snaps, func(*catalog.History) error { return nil }))
}

// A kill can't find a missing sync, so the order is pinned here: each file is
// durable before anything names it, and unnamed before it is removed.
const trace = `sync tmp/ID/ID/data.duckdb
sync tmp/ID/ID/data.duckdb
mkdir snapshots
sync .
write catalog.json.next
sync catalog.json.next
rename catalog.json.next catalog.json
sync .
write tmp/ID/ID/manifest.json
sync tmp/ID/ID/manifest.json
sync tmp/ID/ID
write tmp/ID/ID/manifest.json
sync tmp/ID/ID/manifest.json
sync tmp/ID/ID
rename tmp/ID/ID snapshots/ID
rename tmp/ID/ID snapshots/ID
sync snapshots
write catalog.json.next
sync catalog.json.next
rename catalog.json.next catalog.json
sync .
-- drop
write catalog.json.next
sync catalog.json.next
rename catalog.json.next catalog.json
sync .
remove snapshots/ID
`

func TestTheOrderOfWrites(t *testing.T) {
	var steps strings.Builder
	s, ctx := newStore(t), WithSteps(t.Context(), func(step string) { steps.WriteString(step + "\n") })
	commit(ctx, t, s, "a", "b")
	steps.WriteString("-- drop\n")
	_, err := s.Drop(ctx, "a")
	check(t, err)
	if got := regexp.MustCompile(`[0-9a-f]{12}`).ReplaceAllString(steps.String(), "ID"); got != trace {
		t.Errorf("got\n%s", got)
	}
}

func TestRetentionSparesTheCurrentTheRecentAndTheLiving(t *testing.T) {
	s := newStore(t)
	for range 4 {
		commit(t.Context(), t, s, "a")
	}
	living, err := s.Scratch()
	check(t, err)
	defer living.Close()
	for _, c := range []struct {
		keep    catalog.Retention
		dryRun  bool
		removed int
	}{{catalog.Retention{Keep: 1, Grace: catalog.Duration(time.Hour)}, false, 0}, {catalog.Retention{Keep: 1}, true, 3}, {catalog.Retention{Keep: 3}, false, 1}, {catalog.Retention{}, false, 2}} {
		r, err := s.Collect(t.Context(), c.keep, c.dryRun)
		if check(t, err); len(r.Snapshots) != c.removed || len(r.Debris) > 0 {
			t.Errorf("%+v removed %+v", c, r)
		}
	}
	if left := s.ids(snapshotsDir); len(left) != 1 {
		t.Errorf("%v are left", left)
	}
}

func TestALostCatalogIsRebuilt(t *testing.T) {
	s := newStore(t)
	commit(t.Context(), t, s, "a", "b")
	commit(t.Context(), t, s, "a")
	before, err := s.History()
	check(t, err)
	check(t, os.Remove(s.path(indexName)))
	if _, err := s.Collect(t.Context(), catalog.Retention{}, false); catalog.AsError(err).Code != catalog.StoreDamaged {
		t.Fatalf("gc without a catalog gave %v", err)
	}
	_, _, err = s.Repair(t.Context())
	check(t, err)
	after, err := s.History()
	check(t, err)
	for _, was := range before.Entries {
		if !slices.ContainsFunc(after.Entries, func(e catalog.Entry) bool { return e.ID == was.ID && e.From == was.From && e.Until == was.Until }) {
			t.Errorf("%+v is not in %+v", was, after.Entries)
		}
	}
}
