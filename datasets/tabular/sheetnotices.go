package tabular

import (
	"math"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// noticeGaps tells where the table differs from what a person sees in the sheet.
func (s *sheet) noticeGaps(g *grid) error {
	if g.header != nil {
		s.markup.tableFrom = g.header.lastLine + 1
	}
	err := s.markup.reach(math.MaxInt) // merges are listed after the rows
	tell := func(kind catalog.NoticeKind, n int64, noun, fact, fix string) {
		if n > 0 {
			g.notify(catalog.Notice{Code: catalog.Assumed, Kind: kind, Message: message.Fact(fact, plural(n, noun), g.of()).Fix("%s", fix).String()})
		}
	}
	const recalculate = "open the workbook in a spreadsheet, recalculate it, save it, and load it again"
	tell(assumed.UnsavedFormulas, s.uncalculated, "formula", "%s with no saved result became null%s", recalculate)
	tell(assumed.StaleFormulas, s.doubtfulResults(), "formula", "The saved result of %s was loaded%s, but may be out of date or never calculated", recalculate)
	tell(assumed.MergedCells, s.markup.mergedDown, "place", "A cell that is merged over rows fills only the first, which leaves nulls in %s%s",
		"unmerge, fill down, and load it again")
	hidden := slices.DeleteFunc(s.hiddenLines, func(line int) bool { return line < s.markup.tableFrom || line > g.rowsEnd })
	tell(assumed.HiddenRows, int64(len(hidden)), "row", "Loaded %s that the sheet hides or filters out%s",
		"to load only what is in sight, copy the visible cells to a new sheet")
	tell(assumed.HiddenColumns, s.hiddenColumns(g.pass), "column", "Loaded %s that the sheet hides%s", "to leave one out, load again with --drop")
	return err
}

// doubtfulResults counts the saved results that the workbook gives cause to doubt.
func (s *sheet) doubtfulResults() int64 {
	switch calculation := s.book.about.Calculation; {
	case calculation.Mode == "manual":
		return s.results
	case calculation.OnLoad, s.zeroResults == s.results && s.results > 1 && s.book.partFor("calcChain", "xl/calcChain.xml") == "":
		return s.zeroResults // Excel lists what it has calculated in a chain
	}
	return 0
}

func (s *sheet) hiddenColumns(p *pass) (n int64) {
	for i := range p.places {
		hides := func(r columnRange) bool { return r.From <= i+1 && i+1 <= r.To }
		if p.column(i).seen() > 0 && slices.ContainsFunc(s.markup.hiddenColumns, hides) {
			n++
		}
	}
	return n
}
