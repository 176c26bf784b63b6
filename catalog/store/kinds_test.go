package store

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/candor/candor/catalog"
)

// readBack commits a snapshot with some notices, and returns them as a reader sees them.
func readBack(t *testing.T, notices []catalog.Notice) []catalog.Notice {
	s := newStore(t)
	scratch, err := s.Scratch()
	check(t, err)
	defer scratch.Close()
	id, path, err := scratch.Stage()
	check(t, err)
	check(t, os.WriteFile(path, nil, 0o600))
	snaps := []*catalog.Snapshot{{ID: id, Entity: "t", Notices: notices}}
	check(t, s.Commit(t.Context(), scratch, snaps, func(*catalog.History) error { return nil }))
	history, err := s.History()
	check(t, err)
	snap, err := history.Manifest(history.Entries[0])
	check(t, err)
	return snap.Notices
}

// testdata/kindless.json holds a notice of each kind, as the first release stored it. Never regenerate it.
func TestANoticeStoredWithoutAKindShowsIt(t *testing.T) {
	text, err := os.ReadFile("testdata/kindless.json")
	check(t, err)
	var kindless map[catalog.NoticeKind]catalog.Notice
	check(t, json.Unmarshal(text, &kindless))
	var stored, want []catalog.Notice
	add := func(n catalog.Notice, kind catalog.NoticeKind) {
		stored = append(stored, n)
		n.Kind = kind
		want = append(want, n)
	}
	for kind, n := range kindless {
		add(n, kind)
	}
	const misleading = `x" has two-digit years, so`
	add(catalog.Notice{
		Code: catalog.Assumed, Field: misleading, Message: catalog.Quote(misleading) + " is missing from some parts, and so on.",
	}, "missingFromParts")
	add(catalog.Notice{Code: catalog.Assumed, Message: "These words are unknown."}, "")
	add(catalog.Notice{Code: catalog.Assumed, Kind: "later", Message: kindless["backdated"].Message}, "later")
	add(catalog.Notice{Code: catalog.LinesSkipped, Message: kindless["backdated"].Message}, "")

	got := readBack(t, stored)
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("got %+v, want %+v", got[i], want[i])
		}
	}
}
