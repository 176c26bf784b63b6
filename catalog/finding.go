package catalog

import (
	"slices"

	"github.com/candor/candor/internal/assumed"
)

// The codes of findings. docs/findings.md says when each is found.
const (
	TotalRows         NoticeCode = "totalRows"
	DuplicateRows     NoticeCode = "duplicateRows"
	DuplicateKey      NoticeCode = "duplicateKey"
	SpellingVariants  NoticeCode = "spellingVariants"
	PlaceholderValues NoticeCode = "placeholderValues"
	MixedUnits        NoticeCode = "mixedUnits"
	GapInData         NoticeCode = "gapInData"
	SnapshotShrank    NoticeCode = "snapshotShrank"
	PossiblyCut       NoticeCode = "possiblyCut"
	DominantValue     NoticeCode = "dominantValue"
)

var findingCodes = []NoticeCode{
	TotalRows, DuplicateRows, DuplicateKey, SpellingVariants, PlaceholderValues, MixedUnits, GapInData, SnapshotShrank, PossiblyCut, DominantValue,
}

// FindingCodes lists the codes of all findings.
func FindingCodes() []NoticeCode { return slices.Clone(findingCodes) }

// Finding is a fact about some rows that could mislead. Its JSON is a stored format.
type Finding struct {
	Code NoticeCode `json:"code"`
	// Field holds the labels, spellings, placeholders, units, dates or outlier. For a key it is the first field.
	Field string `json:"field,omitempty"`
	// Fields are a key that repeats, a field that is unique but for repeated rows, or the amounts that have units.
	Fields []string `json:"fields,omitempty"`
	// Values are the labels of totals, the units, or the one placeholder or outlier, each whole.
	Values []Frequency `json:"values,omitempty"`
	// Spellings has an entry for each value that is written in several ways, with the commonest first.
	Spellings [][]Frequency `json:"spellings,omitempty"`
	// More means that Spellings or a list of units leaves some out.
	More bool `json:"more,omitempty"`
	// Rows counts the rows at fault: of repeats all but the first, and of spellings all but the commonest.
	Rows         int64 `json:"rows,omitempty"`
	PreviousRows int64 `json:"previousRows,omitempty"`
	// Position is the place in source order, from 1, of a total that has no label.
	Position int64 `json:"position,omitempty"`
	// Spans, if not nil, are ranges of places from 0, outside which no row has a repeat.
	Spans [][2]int64 `json:"spans,omitempty"`
	// Overlap means that the rows other than a total add up to more than it does.
	Overlap bool `json:"overlap,omitempty"`
	// From and To are the first and last days of a gap.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Step is how far apart a field's dates come.
type Step string

// The steps.
const (
	Yearly    Step = "year"
	Quarterly Step = "quarter"
	Monthly   Step = "month"
	Weekly    Step = "week"
	Weekdaily Step = "weekday"
	Daily     Step = "day"
)

// FieldFindings are what one field shows by itself. Its JSON is a stored format.
type FieldFindings struct {
	// Step is set for a date or timestamp.
	Step  Step      `json:"step,omitempty"`
	Found []Finding `json:"found,omitempty"`
}

// RowFindings are what the fields show together. They depend on which fields are
// seen, so they serve only a role that is denied the same ones. Its JSON is a stored format.
type RowFindings struct {
	// Without names the fields that were not looked at, and Key is the key that was declared.
	Without []string  `json:"without,omitempty"`
	Key     []string  `json:"key,omitempty"`
	Found   []Finding `json:"found,omitempty"`
}

// Expects reports whether the configuration says that a finding is as it should be.
func (e *Entity) Expects(found Finding) bool {
	if slices.Contains(e.expected, found.Code) {
		return true
	}
	return slices.ContainsFunc(e.Fields, func(f *Field) bool {
		about := f.Name == found.Field || found.Code == DuplicateKey && slices.Contains(found.Fields, f.Name)
		return about && f.ExpectsCode(found.Code)
	})
}

// ExpectsCode reports whether the configuration expects a kind of finding of this field.
func (f *Field) ExpectsCode(code NoticeCode) bool {
	return f.expected != nil && slices.Contains(*f.expected, code)
}

// SizeFindings returns what the number of rows loaded gives away. Under a row filter
// there is nothing, as that number counts rows out of scope.
func (e *Entity) SizeFindings() []Finding {
	const fewestRows, oldSheetRows, sheetRows = 20, 1 << 16, 1 << 20
	var found []Finding
	if e.replaced >= fewestRows && 2*e.loaded < e.replaced {
		found = append(found, Finding{Code: SnapshotShrank, Rows: e.loaded, PreviousRows: e.replaced})
	}
	if slices.Contains([]int64{oldSheetRows - 1, oldSheetRows, sheetRows - 1, sheetRows}, e.loaded) {
		found = append(found, Finding{Code: PossiblyCut, Rows: e.loaded})
	}
	return found
}

// previousRows counts the rows of the snapshot that one replaced, or returns 0. A
// snapshot stored without findings has no record of it, but the other may still be kept.
func (v *View) previousRows(entry Entry, snap *Snapshot) int64 {
	if snap.PreviousRows != nil {
		return *snap.PreviousRows
	}
	entries := v.entries[entry.Entity]
	i := slices.IndexFunc(entries, func(e Entry) bool { return !e.Current() && e.Until == entry.From })
	if i < 0 || snap.Findings != nil {
		return 0
	}
	previous, err := v.history.Manifest(entries[i])
	if err != nil {
		return 0 // its damage must not spread to its replacement
	}
	return previous.Rows
}

// keptTotals returns KeptTotals. A snapshot stored without findings has only the
// notice, which places the row if there was one part.
func (s *Snapshot) keptTotals() []int64 {
	noticed := slices.ContainsFunc(s.Notices, func(n Notice) bool { return n.Kind == assumed.LastRowKept })
	if noticed && s.Findings == nil && len(s.Source.Files) <= 1 {
		return []int64{s.Rows}
	}
	return s.KeptTotals
}

// Withheld names the fields of a snapshot that a role would not see if it were its entity's latest.
func (c *Config) Withheld(role Role, snap *Snapshot) []string {
	v := &View{config: c, role: role}
	conf := v.entityConfig(snap.Entity)
	var names []string
	for _, f := range snap.Fields {
		if !v.sees(snap, conf, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// rowFindings returns the stored findings that fit what is seen of an entity, or nil.
func (e *Entity) rowFindings(stored []RowFindings) *RowFindings {
	for i, found := range stored {
		if slices.Equal(found.Without, e.withheld) && slices.Equal(found.Key, e.DeclaredKey) {
			return &stored[i]
		}
	}
	return nil
}

func checkExpected(at string, codes []NoticeCode) error {
	for _, code := range codes {
		if !slices.Contains(findingCodes, code) {
			var names []string
			for _, known := range findingCodes {
				names = append(names, string(known))
			}
			return badConfig("%s.expect lists %s, which is no finding", at, Quote(string(code))).
				Fix("use only the allowed ones").Suggest(string(code), names)
		}
	}
	return nil
}
