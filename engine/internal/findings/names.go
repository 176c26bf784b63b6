package findings

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

func names(fields []*Field) []string {
	list := make([]string, len(fields))
	for i, f := range fields {
		list[i] = f.Name
	}
	return list
}

func (f *Field) words() []string {
	if f.nameWords == nil {
		f.nameWords = catalog.Words(f.Name)
	}
	return f.nameWords
}

// vocabulary is a set of words.
type vocabulary string

func (v vocabulary) has(word string) bool {
	for known := range strings.FieldsSeq(string(v)) {
		if known == word {
			return true
		}
	}
	return false
}

// says reports whether the field's name has one of some words.
func (f *Field) says(v vocabulary) bool { return slices.ContainsFunc(f.words(), v.has) }

// endsIn reports whether the field's name ends in one of some words.
func (f *Field) endsIn(v vocabulary) bool {
	words := f.words()
	return len(words) > 0 && v.has(words[len(words)-1])
}

// labelWords end the names of numbers that place or identify a row, and that nobody adds up.
const labelWords vocabulary = "id key code uuid no nr zip rank year yr quarter month week day hour minute lat latitude lon lng longitude"

// isAmount reports whether a field holds numbers that a sum could be wanted of.
func (f *Field) isAmount() bool {
	if !f.Type.Kind.Numeric() || f.Min == nil {
		return false
	}
	per := f.says("per") // as in costPerDay
	return per || !f.endsIn(labelWords)
}

func (f *Field) isText() bool { return f.Type.Kind == catalog.String && f.Min != nil }
