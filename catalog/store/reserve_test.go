package store

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

// withoutRoom makes each write of a new catalog fail while full is true, and calls before ahead of every step.
func withoutRoom(t *testing.T, s *Store, full func() bool, before func(step string)) context.Context {
	return WithSteps(t.Context(), func(step string) {
		if before(step); step == "write "+nextIndexName && full() {
			check(t, os.Mkdir(s.path(nextIndexName), privateDir))
		}
	})
}

func TestARemovalWithoutRoomUsesTheReserve(t *testing.T) {
	s := newStore(t)
	commit(t.Context(), t, s, "a", "b")
	commit(t.Context(), t, s, "b")
	var steps []string
	ctx := withoutRoom(t, s, func() bool { return true }, func(step string) {
		// A crash here must find a whole store.
		report, err := s.Check(t.Context(), func(string) bool { return true })
		if check(t, err); len(report.Problems) > 0 {
			t.Errorf("before %s: %v", step, report.Problems)
		}
		steps = append(steps, strings.Split(step, "/")[0])
	})
	_, err := s.Drop(ctx, "a")
	check(t, err)
	_, err = s.Collect(ctx, catalog.Retention{}, false)
	check(t, err)
	each := []string{"write catalog.json.next", "write reserve", "sync reserve", "rename reserve catalog.json", "sync .", "remove snapshots"}
	if !slices.Equal(steps, slices.Concat(each, each)) || len(s.ids(snapshotsDir)) != 1 {
		t.Errorf("%q left %v", steps, s.ids(snapshotsDir))
	}
}

func TestARemovalWithoutRoomOrReserveClearsDebrisFirst(t *testing.T) {
	s := newStore(t)
	commit(t.Context(), t, s, "a", "b")
	check(t, os.Remove(s.path(reserveName)))
	if _, err := s.Drop(withoutRoom(t, s, func() bool { return true }, func(string) {}), "a"); err == nil || len(s.ids(snapshotsDir)) != 2 {
		t.Fatalf("with no room at all: %v, and %v are left", err, s.ids(snapshotsDir))
	}
	check(t, os.MkdirAll(s.path(tmpDir, newID()), privateDir))
	r, err := s.Drop(withoutRoom(t, s, func() bool { return len(s.ids(tmpDir)) > 0 }, func(string) {}), "a")
	if check(t, err); len(r.Snapshots) != 1 || len(r.Debris) != 1 {
		t.Errorf("removed %+v", r)
	}
	_, err = os.Stat(s.path(reserveName))
	check(t, err)
}
