package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
)

// View is one generation of a history, as the configuration lets it be seen. It
// serves one request, and is not safe for concurrent use.
type View struct {
	config     *Config
	generation int64
	manifest   func(Entry) (*Snapshot, error)
	// entries holds each visible entity's snapshots, oldest first.
	entries  map[string][]Entry
	entities map[string]*Entity
}

// NewView returns the view of a history at a generation no later than its own.
// Whatever the generation, the configuration is today's.
func NewView(h *History, generation int64, c *Config) (*View, error) {
	v := &View{config: c, generation: generation, manifest: h.Manifest, entries: map[string][]Entry{}, entities: map[string]*Entity{}}
	for _, e := range h.Entries {
		v.entries[e.Entity] = append(v.entries[e.Entity], e)
	}
	return v, nil
}

// Generation returns the commit that the view reads.
func (v *View) Generation() int64 { return v.generation }

// Limits returns the configured limits.
func (v *View) Limits() Limits { return v.config.Limits }

// Policy returns a digest of the settings that decide what a request may see.
// Descriptions and limits are not among them.
func (v *View) Policy() [sha256.Size]byte {
	rules := map[string][]string{}
	for name, e := range v.config.Entities {
		if e.Operators != nil {
			rules[name] = e.Operators
		}
	}
	text, _ := json.Marshal(rules) // plain data always encodes
	return sha256.Sum256(text)
}

// Names lists the entities of this generation, sorted.
func (v *View) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.entries)), func(name string) bool {
		return v.entries[name][0].From > v.generation
	})
}

// Entity returns the entity that a request's name means.
func (v *View) Entity(name string) (*Entity, error) {
	if name == "" {
		return nil, Errorf(InvalidRequest, "entity is required; name one of the allowed entities.").At("entity").Suggest(name, v.Names())
	}
	if _, exact := v.entries[name]; !exact {
		names := slices.Sorted(maps.Keys(v.entries))
		i := Match(names, func(n string) string { return n }, name)
		if i < 0 {
			return nil, unknownEntity(name, names)
		}
		name = names[i]
	}
	if e := v.entities[name]; e != nil {
		return e, nil
	}
	entry, err := v.pick(name)
	if err != nil {
		return nil, err
	}
	e, err := v.Snapshot(entry)
	if err == nil {
		v.entities[name] = e
	}
	return e, err
}

func unknownEntity(name string, names []string) error {
	if len(names) == 0 {
		return Errorf(UnknownEntity, "There is no entity %s, nor any other; data is loaded with candor ingest.", Quote(name)).At("entity")
	}
	return Errorf(UnknownEntity, "There is no entity %s; use one of the allowed names.", Quote(name)).At("entity").Suggest(name, names)
}

// pick chooses the snapshot through which the view reads an entity.
func (v *View) pick(name string) (Entry, error) {
	for _, e := range v.entries[name] {
		if e.From <= v.generation && (e.Current() || v.generation < e.Until) {
			return e, nil
		}
	}
	return Entry{}, Errorf(SnapshotExpired, "The snapshot of %s that this page needs has been removed; start again without pageToken.", Quote(name))
}

// Snapshots lists an entity's snapshots up to this generation, newest first.
func (v *View) Snapshots(e *Entity) []Entry {
	entries := slices.DeleteFunc(slices.Clone(v.entries[e.Name]), func(s Entry) bool { return s.From > v.generation })
	slices.Reverse(entries)
	return entries
}

// Snapshot returns an entity as it was in one of its [View.Snapshots].
func (v *View) Snapshot(entry Entry) (*Entity, error) {
	snap, err := v.manifest(entry)
	if err != nil {
		return nil, err
	}
	all := v.entries[entry.Entity]
	return newEntity(snap, all[len(all)-1].ID, v.config), nil
}
