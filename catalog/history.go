package catalog

import (
	"slices"
	"time"
)

// History is a store's list of snapshots as of one commit.
type History struct {
	// Generation counts commits.
	Generation int64
	// Entries are in the order of their commits.
	Entries []Entry
	// Manifest reads an entry's snapshot. The result is shared: never change it.
	Manifest func(Entry) (*Snapshot, error)
}

// Entry is a snapshot's place in a history. Its JSON is a stored format.
type Entry struct {
	ID         string    `json:"id"`
	Entity     string    `json:"entity"`
	SnapshotAt time.Time `json:"snapshotAt"`
	// The snapshot was current from generation From up to, but not in,
	// generation Until. Until is 0 while it still is.
	From         int64     `json:"from"`
	Until        int64     `json:"until,omitempty"`
	SupersededAt time.Time `json:"supersededAt,omitzero"`
	// ManifestSHA256 vouches for the manifest, which vouches for the data.
	ManifestSHA256 string `json:"manifestSha256"`
}

// Current reports whether no later snapshot has replaced this one.
func (e Entry) Current() bool { return e.Until == 0 }

// Current returns the entry of the entity's last committed snapshot.
func (h *History) Current(entity string) (Entry, bool) {
	for _, e := range h.Entries {
		if e.Entity == entity && e.Current() {
			return e, true
		}
	}
	return Entry{}, false
}

// Has reports whether the snapshot with that id is listed.
func (h *History) Has(id string) bool {
	return slices.ContainsFunc(h.Entries, func(e Entry) bool { return e.ID == id })
}
