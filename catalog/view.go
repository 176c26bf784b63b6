package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"

	"github.com/candor/candor/internal/message"
)

// View is one generation of a history, as one role may see it. It serves one
// request, and is not safe for concurrent use.
type View struct {
	config     *Config
	role       Role
	history    *History
	generation int64
	// asOf, if not nil, chooses among an entity's snapshots in place of the generation.
	asOf func(name string, entries []Entry) (Entry, error)
	// entries holds each visible entity's snapshots, oldest first.
	entries  map[string][]Entry
	loaded   map[string]bool
	entities map[string]*Entity
	related  map[*Entity][]*Relationship
}

// NewView returns a role's view of a history, at a generation no later than its
// own. Whatever the generation, the configuration is today's.
func NewView(h *History, generation int64, c *Config, roleName string) (*View, error) {
	role, err := c.Role(roleName)
	if err != nil {
		return nil, err
	}
	if err := c.checkSensitivities(h); err != nil {
		return nil, err
	}
	return newView(h, generation, c, role), nil
}

func newView(h *History, generation int64, c *Config, role Role) *View {
	v := &View{
		config: c, role: role, history: h, generation: generation,
		entries: map[string][]Entry{}, loaded: map[string]bool{}, entities: map[string]*Entity{}, related: map[*Entity][]*Relationship{},
	}
	for _, e := range h.Entries {
		v.loaded[e.Entity] = true
	}
	for _, e := range h.Entries {
		if role.Entities == nil || slices.ContainsFunc(role.Entities, func(key string) bool { return v.means(key, e.Entity) }) {
			v.entries[e.Entity] = append(v.entries[e.Entity], e)
		}
	}
	return v
}

// Unbound returns the same snapshots with no policy. It is only for binding a row
// filter, which may test what its role can't see.
func (v *View) Unbound() *View {
	unbound := newView(v.history, v.generation, v.config, Role{unbound: true})
	unbound.asOf = v.asOf
	return unbound
}

// Fork returns a view that is the same until [View.ReadAsOf] is called on it.
func (v *View) Fork() *View {
	fork := newView(v.history, v.generation, v.config, v.role)
	fork.asOf = v.asOf
	return fork
}

// Restricted reports whether the role hides some entity.
func (v *View) Restricted() bool { return len(v.entries) < len(v.loaded) }

// MayProbe reports whether the role may read source files.
func (v *View) MayProbe() bool { return v.role.Probe }

// Generation returns the commit that the view reads.
func (v *View) Generation() int64 { return v.generation }

// Limits returns the configured limits.
func (v *View) Limits() Limits { return v.config.Limits }

// Policy returns a digest of the settings that decide what a request may see.
// Descriptions and limits are not among them.
func (v *View) Policy() [sha256.Size]byte {
	type rule struct {
		Operators     []string                      `json:",omitzero"`
		Classes       map[string]Sensitivity        `json:",omitempty"`
		Relationships map[string]RelationshipConfig `json:",omitempty"`
		Exclude       string                        `json:",omitempty"`
	}
	rules := map[string]rule{}
	for name, e := range v.config.Entities {
		r := rule{e.Operators, map[string]Sensitivity{}, e.Relationships, e.Exclude.Text}
		for field, f := range e.Fields {
			if f.Sensitivity != "" {
				r.Classes[field] = f.Sensitivity
			}
		}
		if r.Operators != nil || len(r.Classes)+len(r.Relationships)+len(r.Exclude) > 0 {
			rules[name] = r
		}
	}
	text, _ := json.Marshal([]any{v.role.name, v.role, rules}) // plain data always encodes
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
	name, err := v.Name(name)
	if err != nil {
		return nil, err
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

// Name returns the spelling of the entity that a request's name means.
func (v *View) Name(name string) (string, error) {
	if name == "" {
		return "", Errorf(InvalidRequest, "entity is required").
			Fix("name one of the allowed entities").At("entity").Suggest(name, v.Names())
	}
	if _, exact := v.entries[name]; exact {
		return name, nil
	}
	names := slices.Sorted(maps.Keys(v.entries))
	if i := Match(names, func(n string) string { return n }, name); i >= 0 {
		return names[i], nil
	}
	return "", unknownEntity(name, names)
}

func unknownEntity(name string, names []string) error {
	if len(names) == 0 {
		return Errorf(UnknownEntity, "There is no entity %s, nor any other", Quote(name)).
			Fix("data is loaded with candor ingest").At("entity")
	}
	return Errorf(UnknownEntity, "There is no entity %s", Quote(name)).At("entity").Suggest(name, names)
}

// pick chooses the snapshot through which the view reads an entity.
func (v *View) pick(name string) (Entry, error) {
	if v.asOf != nil {
		return v.asOf(name, v.entries[name])
	}
	if e, ok := currentAt(v.entries[name], v.generation); ok {
		return e, nil
	}
	return Entry{}, Errorf(SnapshotExpired, "The snapshot of %s that this page needs has been removed", Quote(name)).
		Fix("start again without %s", message.PageToken)
}

func currentAt(entries []Entry, generation int64) (Entry, bool) {
	for _, e := range entries {
		if e.From <= generation && (e.Current() || generation < e.Until) {
			return e, true
		}
	}
	return Entry{}, false
}

// Snapshots lists an entity's snapshots up to this generation, newest first.
func (v *View) Snapshots(name string) []Entry {
	entries := slices.DeleteFunc(slices.Clone(v.entries[name]), func(s Entry) bool { return s.From > v.generation })
	slices.Reverse(entries)
	return entries
}

// Snapshot returns an entity as it was in one of its [View.Snapshots].
func (v *View) Snapshot(entry Entry) (*Entity, error) {
	snap, err := v.history.Manifest(entry)
	if err != nil {
		return nil, err
	}
	all := v.entries[entry.Entity]
	latest, err := v.history.Manifest(all[len(all)-1]) // it holds the strictest classes
	if err != nil {
		return nil, err
	}
	return v.newEntity(entry, snap, latest), nil
}
