// Package filepolicy decides what a role sees of a file that is in no store. A file comes
// under the policy of each entity that it is known to be the data of, and the strictest wins.
package filepolicy

import (
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// Policy is a store's, for one role.
type Policy struct {
	History *catalog.History
	Config  *catalog.Config
	Role    string
}

// File is one that has been loaded outside the store.
type File struct {
	Snapshot *catalog.Snapshot
	// Stream identifies what was read, if it had no path.
	Stream catalog.Fingerprint
}

// For returns the configuration under which the role may ask about some files. It has the store's
// limits and calendar, and nothing of what the store's entities mean.
func (p Policy) For(files ...File) (*catalog.Config, error) {
	config := &catalog.Config{
		Entities: map[string]catalog.EntityConfig{}, Roles: map[string]catalog.Role{p.Role: {}},
		Limits: p.Config.Limits, Calendar: p.Config.Calendar,
	}
	for _, f := range files {
		conf, err := p.entityConfig(f)
		if err != nil {
			return nil, err
		}
		config.Entities[f.Snapshot.Entity] = conf
	}
	return config, nil
}

// entityConfig makes public the fields that the role sees under every policy, and the others secret.
func (p Policy) entityConfig(f File) (catalog.EntityConfig, error) {
	conf := catalog.EntityConfig{Fields: map[string]catalog.FieldConfig{}, MaxPageSize: p.Config.Limits.MaxPageSize}
	all, seenBy := p.kinOf(f), make([]int, len(f.Snapshot.Fields))
	for _, k := range all {
		e, err := p.seenAs(k.entity, f.Snapshot)
		if err == nil {
			err = p.checkReading(f, k)
		}
		if err != nil {
			return conf, err
		}
		for _, field := range e.Fields {
			seenBy[field.Index]++
		}
		conf.Operators, conf.MaxPageSize = bothAllow(conf.Operators, e.Operators), min(conf.MaxPageSize, e.MaxPageSize)
	}
	for i, field := range f.Snapshot.Fields {
		class := catalog.Secret
		if seenBy[i] == len(all) {
			class = catalog.Public
		}
		conf.Fields[field.Name] = catalog.FieldConfig{Sensitivity: class}
	}
	return conf, nil
}

// seenAs returns what the role would see of a snapshot, were it an entity's current one.
func (p Policy) seenAs(entity string, file *catalog.Snapshot) (*catalog.Entity, error) {
	snap := *file
	snap.Entity, snap.Classes = entity, p.classes(entity, file)
	history := &catalog.History{
		Entries: slices.DeleteFunc(slices.Clone(p.History.Entries), func(e catalog.Entry) bool { return e.Entity == entity }),
		Manifest: func(e catalog.Entry) (*catalog.Snapshot, error) {
			if e.Entity == entity {
				return &snap, nil
			}
			return p.History.Manifest(e)
		},
	}
	history.Entries = append(history.Entries, catalog.Entry{ID: snap.ID, Entity: entity})
	view, err := catalog.NewView(history, p.History.Generation, p.Config, p.Role)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(view.Names(), entity) {
		return nil, catalog.Errorf(catalog.Forbidden, "The role %s sees only the entities that candor.yaml lists for it, and %s may hold other data", catalog.Quote(p.Role), catalog.Quote(file.Entity)).
			Fix("give another --role")
	}
	e, err := view.Entity(entity)
	if err == nil && e.RowFilter != nil { // the flags that read a file could change which rows pass
		return nil, catalog.Errorf(catalog.Forbidden, "The role %s sees only some rows of %s, whose data %s may hold", catalog.Quote(p.Role), catalog.Quote(entity), catalog.Quote(file.Entity)).
			Fix("ask about that entity, or give another --role")
	}
	return e, err
}

// classes returns the strictest that each field has had, in the file or in an entity.
// It has every name that is configured too, as a file need not have the entity's fields.
func (p Policy) classes(entity string, file *catalog.Snapshot) map[string]catalog.Sensitivity {
	had := map[string]catalog.Sensitivity{}
	for name := range p.Config.Entity(entity).Fields {
		had[name] = catalog.Public
	}
	if entry, ok := p.History.Current(entity); ok {
		if latest, err := p.History.Manifest(entry); err == nil {
			maps.Copy(had, latest.Classes)
		}
	}
	classes, own := maps.Clone(file.Classes), map[string][]string{}
	for name := range classes {
		own[strings.ToLower(name)] = append(own[strings.ToLower(name)], name)
	}
	for name, class := range had {
		spellings := own[strings.ToLower(name)]
		if spellings == nil {
			classes[name] = class
		}
		for _, spelling := range spellings {
			classes[spelling] = catalog.Strictest(class, classes[spelling])
		}
	}
	return classes
}

// checkReading refuses flags under which a withheld field would have another name, as --no-header gives it.
func (p Policy) checkReading(f File, k kin) error {
	asked := options(f.Snapshot.Source)
	found := map[string]bool{}
	for _, field := range f.Snapshot.Fields {
		found[strings.ToLower(field.Name)] = field.Name != asked.SourceField
	}
	for _, name := range asked.Drop {
		found[strings.ToLower(name)] = true
	}
	for _, load := range k.loads {
		if readAlike(load.Source, f.Snapshot.Source) {
			continue
		}
		e, err := p.seenAs(k.entity, load)
		if err != nil {
			return err
		}
		seen := map[int]bool{}
		for _, field := range e.Fields {
			seen[field.Index] = true
		}
		for i, field := range load.Fields {
			if !seen[i] && !found[strings.ToLower(field.Name)] {
				return catalog.Errorf(catalog.Forbidden, "%s was loaded as %s with other flags, and with these its withheld field %s can't be told from the rest",
					catalog.Quote(f.Snapshot.Entity), catalog.Quote(k.entity), catalog.Quote(field.Name)).
					Fix("ask about that entity, or read the file with the flags that loaded it")
			}
		}
	}
	return nil
}

// bothAllow returns the operators in two lists, of which nil allows all.
func bothAllow(a, b []string) []string {
	if a == nil {
		return b
	}
	return slices.DeleteFunc(slices.Clone(a), func(operator string) bool { return b != nil && !slices.Contains(b, operator) })
}
