package filepolicy

import (
	"cmp"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// kin is an entity whose policy a file comes under.
type kin struct {
	entity string
	// loads are its snapshots that were loaded from the file.
	loads []*catalog.Snapshot
}

// kinOf returns the entities that were loaded from a file or from a copy of it. With none, it returns those
// that have just its fields, and the one that ingest would load it into, which need not exist.
func (p Policy) kinOf(f File) (all []kin) {
	loads, alike := map[string][]*catalog.Snapshot{}, map[string]bool{}
	for _, entry := range p.History.Entries {
		snap, err := p.History.Manifest(entry)
		if err != nil {
			continue // a damaged snapshot is still known by its name
		}
		if f.wasLoadedAs(snap) {
			loads[entry.Entity] = append(loads[entry.Entity], snap)
		} else if sameFields(f.Snapshot, snap) {
			alike[entry.Entity] = true
		}
	}
	if len(loads) == 0 {
		alike[p.spelling(f.entityName())] = true
		for _, entity := range slices.Sorted(maps.Keys(alike)) {
			all = append(all, kin{entity: entity})
		}
	}
	for _, entity := range slices.Sorted(maps.Keys(loads)) {
		all = append(all, kin{entity, loads[entity]})
	}
	return all
}

// spelling returns a name as the store has it.
func (p Policy) spelling(name string) string {
	current := slices.DeleteFunc(slices.Clone(p.History.Entries), func(e catalog.Entry) bool { return !e.Current() })
	if i := catalog.Match(current, func(e catalog.Entry) string { return e.Entity }, name); i >= 0 {
		return current[i].Entity
	}
	return name
}

// entityName returns the name that ingest would give the file's rows.
func (f File) entityName() string {
	paths, opts := f.Snapshot.Source.Paths, options(f.Snapshot.Source)
	if len(paths) == 0 {
		return f.Snapshot.Entity
	}
	return cmp.Or(opts.Table, datasets.EntityName(cmp.Or(opts.Member, paths[0])))
}

// wasLoadedAs reports whether a snapshot has rows from the file: by its place, or by its contents.
func (f File) wasLoadedAs(snap *catalog.Snapshot) bool {
	asked := options(f.Snapshot.Source)
	differ := func(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
	contents := map[catalog.Fingerprint]bool{f.Stream: true}
	for _, file := range f.Snapshot.Source.Files {
		contents[file.Fingerprint] = true
	}
	return slices.ContainsFunc(snap.Source.Loads(), func(load catalog.Batch) bool {
		if was := options(load.Source); differ(was.Table, asked.Table) || differ(was.Sheet, asked.Sheet) || differ(was.Member, asked.Member) {
			return false
		}
		for _, path := range load.Paths {
			if slices.ContainsFunc(f.Snapshot.Source.Paths, func(own string) bool { return overlap(own, path) }) {
				return true
			}
		}
		return slices.ContainsFunc(load.Files, func(file catalog.SourceFile) bool { return file.SHA256 != "" && contents[file.Fingerprint] })
	})
}

// overlap reports whether two paths are one, or one is a folder that holds the other.
func overlap(a, b string) bool {
	a, b = resolved(a)+string(filepath.Separator), resolved(b)+string(filepath.Separator)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func sameFields(a, b *catalog.Snapshot) bool {
	return slices.EqualFunc(a.Fields, b.Fields, func(a, b catalog.StoredField) bool { return strings.EqualFold(a.Name, b.Name) })
}

// readAlike reports whether two loads of one file give its fields the same names.
func readAlike(a, b catalog.Source) bool {
	layout := func(source catalog.Source) datasets.Options {
		o := options(source)
		o.Table, o.Sheet, o.Member, o.DateOrder, o.Decimal, o.OnBadRow = "", "", "", "", "", ""
		o.Drop, o.Nulls, o.Types, o.NullsIn, o.DateFormats = nil, nil, nil, nil, nil
		return o
	}
	return reflect.DeepEqual(layout(a), layout(b))
}

func options(source catalog.Source) datasets.Options {
	opts, _ := datasets.Recorded(source) // options that can't be read chose nothing that is known
	return opts
}
