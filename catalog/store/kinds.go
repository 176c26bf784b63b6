package store

import (
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
)

// The first release stored its assumptions with no kind, but each in fixed words.
// These are those words. They must not follow a change to what ingest says now.
var (
	// afterField holds what followed the quoted name of the field.
	afterField = map[string]catalog.NoticeKind{
		" was read with decimal commas;":               assumed.DecimalCommas,
		" was read with decimal points in every part,": assumed.DecimalPoints,
		" was read with commas as thousands marks;":    assumed.ThousandsCommas,
		" was read as numbers without their sign of ":  assumed.UnitDropped,
		" has two-digit years,":                        assumed.TwoDigitYears,
		" has times with no offset,":                   assumed.ReadAsUTC,
		" is missing from some parts,":                 assumed.MissingFromParts,
		" was dropped from the last load,":             assumed.NoLongerDropped,
	}
	// endings holds how the others ended.
	endings = map[string]catalog.NoticeKind{
		"if that is wrong, set --delimiter.":                   assumed.SeparatorChosen,
		"if it is a row, load again with --no-header.":         assumed.HeaderLikeData,
		"ordinary text, load again with --no-quotes.":          assumed.QuoteJoinsLines,
		"if it is a total, load again with --skip-footer.":     assumed.LastRowKept,
		"or a sum will count twice.":                           assumed.SubtotalsKept,
		"with no name and no values.":                          assumed.EmptyColumns,
		"export those as an array of objects.":                 assumed.SingleObject,
		"not objects, load again with --on-bad-row skip.":      assumed.SkipIgnored,
		"in a spreadsheet, save it, and load it again.":        assumed.UnsavedFormulas,
		"unmerge, fill down, and load it again.":               assumed.MergedCells,
		"if they are parts, give --input-format.":              assumed.FilesPassedOver,
		"if the date is wrong, load again with --snapshot-at.": assumed.Backdated,
	}
)

// supplyKinds gives a kind to each assumption that was stored without one, if its words tell.
func supplyKinds(notices []catalog.Notice) {
	for i, n := range notices {
		if n.Code == catalog.Assumed && n.Kind == "" {
			notices[i].Kind = kindOf(n)
		}
	}
}

// kindOf looks only where no name of a field or a file can stand, so none can mislead it.
func kindOf(n catalog.Notice) catalog.NoticeKind {
	if n.Field == "" {
		for ending, kind := range endings {
			if strings.HasSuffix(n.Message, ending) {
				return kind
			}
		}
		return ""
	}
	if n.Rows > 0 { // no other assumption about a field has a count
		return assumed.NullMarkers
	}
	name, _ := strconv.QuotedPrefix(n.Message) // with no name, no words match
	for words, kind := range afterField {
		if strings.HasPrefix(n.Message[len(name):], words) {
			return kind
		}
	}
	return ""
}
