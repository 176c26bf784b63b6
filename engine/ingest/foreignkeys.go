package ingest

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// withForeignKeys adds to some pairings the foreign keys between entities of one
// database. A key overrules whatever else was inferred for its fields.
func withForeignKeys(found []pairing, all, fresh []*catalog.Snapshot) []pairing {
	origins := map[origin][]*catalog.Snapshot{}
	for _, snap := range all {
		at := originOf(snap)
		origins[at] = append(origins[at], snap)
	}
	for _, from := range all {
		for _, key := range from.ForeignKeys {
			target := originOf(from)
			target.table = strings.ToLower(key.Table)
			for _, to := range origins[target] {
				if target.paths == "" && to != from { // two streams are not known to be one database
					continue
				}
				p, alike := foreignPairing(from, to, key)
				switch {
				case p.own == nil:
				case alike:
					found = overrule(found, p)
				case slices.Contains(fresh, from):
					noticeUnusedKey(from, from.Fields[p.own[len(p.own)-1]].Name)
				}
			}
		}
	}
	return found
}

// foreignPairing binds a key as far as its first field that can't be compared. It has no fields if one was dropped.
func foreignPairing(from, to *catalog.Snapshot, key catalog.ForeignKey) (_ pairing, ok bool) {
	p := pairing{from: from, to: to, foreignKey: true}
	for i, name := range key.Fields {
		a, b := fieldIndex(from, name), fieldIndex(to, key.Columns[i])
		if a < 0 || b < 0 {
			return pairing{}, false
		}
		p.own, p.theirs = append(p.own, a), append(p.theirs, b)
		if x, y := from.Fields[a].Type, to.Fields[b].Type; x != y && (!x.Kind.Exact() || !y.Kind.Exact()) {
			return p, false
		}
	}
	return p, true
}

func overrule(found []pairing, key pairing) []pairing {
	found = slices.DeleteFunc(found, func(p pairing) bool {
		if p.from != key.from || !slices.Equal(p.own, key.own) {
			return false
		}
		same := p.to == key.to && slices.Equal(p.theirs, key.theirs)
		key.inferred = key.inferred || same && p.inferred
		return same || !p.declared && !p.foreignKey
	})
	return append(found, key)
}

func noticeUnusedKey(snap *catalog.Snapshot, field string) {
	snap.Notices = append(snap.Notices, catalog.Notice{
		Code: catalog.Assumed, Kind: assumed.ForeignKeyUnused, Field: field, Flag: "--type",
		Message: message.Fact("%s is a foreign key, but differs in type from what it refers to, so it is not a relationship", catalog.Quote(field)).
			Fix("give both one type with --type").String(),
	})
}
