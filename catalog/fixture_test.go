package catalog

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// shelf is a history with no store behind it.
type shelf struct {
	History
	snapshots map[string]*Snapshot
}

func newShelf() *shelf {
	s := &shelf{snapshots: map[string]*Snapshot{}}
	s.Manifest = func(e Entry) (*Snapshot, error) { return s.snapshots[e.ID], nil }
	return s
}

// load commits a snapshot whose id is its entity's name and the generation, and
// which is as of noon on that day of March 2025. A field is a name, or name:class.
func (s *shelf) load(entity string, fields ...string) *Snapshot {
	s.Generation++
	snap := &Snapshot{
		ID: fmt.Sprint(entity, s.Generation), Entity: entity, Generation: s.Generation, Rows: 10,
		SnapshotAt: time.Date(2025, 3, int(s.Generation), 12, 0, 0, 0, time.UTC), Classes: map[string]Sensitivity{},
	}
	for _, field := range fields {
		name, class, _ := strings.Cut(field, ":")
		snap.Fields = append(snap.Fields, StoredField{Name: name, Type: Type{Kind: String}, Profile: &Profile{Unique: name == "id"}})
		snap.Classes[name] = Strictest(Sensitivity(class))
	}
	for i, e := range s.Entries {
		if e.Entity == entity && e.Current() {
			s.Entries[i].Until = s.Generation
		}
	}
	s.Entries = append(s.Entries, Entry{ID: snap.ID, Entity: entity, SnapshotAt: snap.SnapshotAt, From: s.Generation})
	s.snapshots[snap.ID] = snap
	return snap
}

// infer records, with the later snapshot, that a field of from holds the ids of to.
func infer(from *Snapshot, field string, to *Snapshot) {
	later := from
	if to.Generation > from.Generation {
		later = to
	}
	later.Links = append(later.Links, Link{
		From:     LinkEnd{Entity: from.Entity, SnapshotID: from.ID, Fields: []string{field}},
		To:       LinkEnd{Entity: to.Entity, SnapshotID: to.ID, Fields: []string{"id"}},
		Inferred: true, LinkFacts: LinkFacts{Unique: true},
	})
}

func (s *shelf) tryView(t *testing.T, config, role string) (*View, error) {
	t.Helper()
	c, err := ParseConfig([]byte(config))
	if err != nil {
		t.Fatal(err)
	}
	return NewView(&s.History, s.Generation, c, role)
}

func (s *shelf) view(t *testing.T, config, role string) *View {
	t.Helper()
	v, err := s.tryView(t, config, role)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func entityOf(t *testing.T, v *View, name string) *Entity {
	t.Helper()
	e, err := v.Entity(name)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// refusal gives an error's code, path and choices.
func refusal(err error) string {
	e := AsError(err)
	return strings.Join(strings.Fields(fmt.Sprint(e.Code, " ", e.Path, " ", strings.Join(e.Allowed, ","))), " ")
}
