// Package infer proposes relationships from names and profiles. Ingest keeps a
// proposal only if the values bear it out.
package infer

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// Candidate is a field whose name points to a unique field of some snapshot.
type Candidate struct {
	From, To           *catalog.Snapshot
	FromField, ToField int
}

// generic names say nothing of which entity they belong to.
var generic = strings.Fields("id key code uuid name title label type kind status value index number no row rank level year quarter month week day hour minute date time count n")

type target struct {
	snap  *catalog.Snapshot
	field int
	// own means that the name under which it is listed includes its entity's.
	own bool
	// numbered means that the name includes the entity's period too, as zone1_id does, and so leaves no doubt.
	numbered bool
}

// Candidates lists the proposals among some snapshots.
func Candidates(snaps []*catalog.Snapshot) (found []Candidate) {
	targets, all := map[string][]target{}, exportsOf(snaps)
	for _, snap := range snaps {
		names := plainNames(snap)
		for i, f := range snap.Fields {
			if !joinable(f) || !f.Profile.Unique {
				continue
			}
			entity := all.names[snap]
			for name, own := range aliases(entity, strings.Join(names[i], ""), catalog.IDLike(f.Name), i == 0) {
				targets[name] = append(targets[name], target{snap, i, own, entity.period != "" && strings.HasPrefix(name, entity.whole)})
			}
		}
	}
	for _, snap := range snaps {
		for i, words := range plainNames(snap) {
			for _, t := range all.targetsOf(snap, i, words, targets) {
				found = append(found, Candidate{snap, t.snap, i, t.field})
			}
		}
	}
	return found
}

// aliases returns the names that point to a unique field, and whether each includes its entity's, with or without its period.
func aliases(of exportName, field string, idLike, first bool) map[string]bool {
	found := map[string]bool{}
	for _, entity := range []string{of.whole, of.stem} {
		if !first && !idLike && !strings.HasSuffix(field, "key") && field != entity {
			continue
		}
		if slices.Contains(generic, field) {
			found[entity+field] = true
		} else {
			found[field] = found[field] || refersTo(field, entity)
		}
		if first && field != entity && !slices.Contains(generic, entity) {
			found[entity] = true
		}
	}
	return found
}

// targetsOf matches a whole name, or an ending such as that of billing_customer_id.
func (e exports) targetsOf(snap *catalog.Snapshot, field int, words []string, targets map[string][]target) []target {
	f := snap.Fields[field]
	for start := 0; joinable(f) && (start == 0 || start < len(words)-1); start++ {
		matches := slices.DeleteFunc(slices.Clone(targets[strings.Join(words[start:], "")]), func(t target) bool {
			// Two unique fields of one name are as likely two exports of the same table.
			twins := f.Profile.Unique && (!t.own || e.names[t.snap].stem == e.names[snap].stem && start == 0)
			return twins || t.snap == snap && t.field == field || t.snap.Fields[t.field].Type.Kind != f.Type.Kind
		})
		matches = e.ofSamePeriod(snap, matches)
		if slices.ContainsFunc(matches, func(t target) bool { return t.own }) {
			return slices.DeleteFunc(matches, func(t target) bool { return !t.own })
		}
		if len(matches) > 0 && start == 0 {
			return matches
		}
	}
	return nil
}

func joinable(f catalog.StoredField) bool {
	return (f.Type.Kind == catalog.Integer || f.Type.Kind == catalog.String) && f.Profile.Distinct > 0
}

// refersTo reports whether a name such as customerid or custkey is an entity's own.
func refersTo(name, entity string) bool {
	for _, ending := range []string{"id", "key", "code", "uuid", "number", "no", ""} {
		if stem, ok := strings.CutSuffix(name, ending); ok && (stem == entity || len(stem) > 3 && (strings.HasSuffix(entity, stem) || ending == "key" && strings.HasPrefix(entity, stem))) {
			return true
		}
	}
	return false
}

// plainNames splits each field's name into words, without a tag that they all start with, as in l_orderkey.
func plainNames(snap *catalog.Snapshot) [][]string {
	names, tagged := make([][]string, len(snap.Fields)), len(snap.Fields) > 1
	for i, f := range snap.Fields {
		names[i] = catalog.Words(f.Name)
		tagged = tagged && len(names[i]) > 1 && len(names[i][0]) <= 2 && names[i][0] == names[0][0]
	}
	for i := 0; tagged && i < len(names); i++ {
		names[i] = names[i][1:]
	}
	return names
}

func singular(words []string) string {
	name := strings.Join(words, "")
	for _, rule := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"uses", "us"}, {"ches", "ch"}, {"xes", "x"}, {"people", "person"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(name, rule[0]); ok {
			return stem + rule[1]
		}
	}
	return name
}
