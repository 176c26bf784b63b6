package search

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// longText is the most characters that a match shows of a value or a description.
const longText = 300

const inDescription = "description"

// Hit is a match, and what ranks it.
type Hit struct {
	result.Match
	grade grade
	// bytes is the length of the whole value or name.
	bytes int
}

var closeness = [none]result.Closeness{
	exact: result.ExactMatch, wholeWords: result.WordMatch, everyWord: result.PartMatch, typo: result.TypoMatch, typoInside: result.TypoMatch,
}

// Named is something that has a name, and perhaps a description.
type Named struct {
	Kind result.MatchKind
	// Field is "" for an entity or a view.
	Entity, Field string
	// StoredName is what a renamed field is also called.
	StoredName, Description string
}

// InName returns the best way in which the text matches something named, if it does.
func (t *Text) InName(n Named) (Hit, bool) {
	name := cmp.Or(n.Field, n.Entity)
	h := Hit{grade: t.gradeName(name), bytes: len(name)}
	if g := t.gradeName(n.StoredName); g < h.grade {
		h.grade, h.In = g, "storedName"
	}
	if g := t.grade(n.Description); g < h.grade && (h.grade > everyWord || g == exact) {
		h.grade, h.In = g, inDescription
	}
	if h.grade == none {
		return Hit{}, false
	}
	h.Kind, h.Entity, h.Field, h.Description = n.Kind, n.Entity, n.Field, catalog.Shorten(n.Description, longText)
	h.Match.Match = closeness[h.grade]
	return h, true
}

// InProfile returns the matches among the values that a field's profile lists.
func (t *Text) InProfile(entity string, f *catalog.Field) []Hit {
	var hits []Hit
	for _, top := range f.Profile.Top {
		if g := t.grade(top.Value); g != none {
			hits = append(hits, valueHit(entity, f.Name, top, g, len(top.Value)))
		}
	}
	return hits
}

func valueHit(entity, field string, found catalog.Frequency, g grade, bytes int) Hit {
	m := result.Match{Kind: result.ValueMatch, Entity: entity, Field: field, Value: found.Value, Rows: found.Count, Match: closeness[g]}
	return Hit{Match: Cut(m, longText), grade: g, bytes: bytes}
}

// Cut shortens a match's texts to some characters. A value gets no mark, so that it can be given to startsWith.
func Cut(m result.Match, limit int) result.Match {
	if letters := []rune(m.Value); len(letters) > limit {
		m.Value, m.ValueCut = string(letters[:limit]), true
	}
	m.Description = catalog.Shorten(m.Description, limit)
	return m
}

// kinds is in order of rank.
var kinds = []result.MatchKind{result.EntityMatch, result.ViewMatch, result.MeasureMatch, result.FilterMatch, result.FieldMatch, result.ValueMatch}

// band sets exact matches before the rest, and those before slips. Within one, the few
// names come before the values, which may be many. A slip in a description is the weakest of all.
func (h Hit) band() int {
	band := [none]int{exact: 0, wholeWords: 2, everyWord: 2, typo: 4, typoInside: 4}[h.grade]
	switch {
	case h.Kind == result.ValueMatch:
		return band + 1
	case h.In == inDescription && h.grade >= typo:
		return band + 2
	}
	return band
}

// Rank puts the best hits first. Among values it agrees with the order of a [Scan].
func Rank(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(
			a.band()-b.band(), cmp.Compare(a.In, b.In), int(a.grade-b.grade), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
			cmp.Compare(b.Rows, a.Rows), a.bytes-b.bytes, cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Value, b.Value),
		)
	})
}
