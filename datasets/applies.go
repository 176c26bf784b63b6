package datasets

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// Ignored tells of each flag that was given, but has no meaning for a format. One
// command may load files of several formats, so that is a notice and not an error.
// judged means that Candor works out the types of some values: of any but a typed file's own.
func (o Options) Ignored(format Format, judged bool) (notices []catalog.Notice) {
	delimited, json := format == CSV || format == TSV, format == JSON || format == JSONLines
	grid, rowByRow := delimited || format == XLSX, format != Parquet && format != Arrow
	for _, flag := range []struct {
		name           string
		given, applies bool
	}{
		{"--encoding", o.Encoding != "", delimited || json},
		{"--delimiter", o.Delimiter != "", delimited},
		{"--no-quotes", o.NoQuotes, delimited},
		{"--escape", o.Escape != "", delimited},
		{"--skip-lines", o.SkipLines != nil, grid},
		{"--skip-footer", o.SkipFooter != nil, grid},
		{"--no-header", o.NoHeader, grid},
		{"--header-rows", o.HeaderRows > 0, grid},
		{"--sheet", o.Sheet != "" || len(o.Sheets) > 0, format == XLSX},
		{"--all-sheets", o.AllSheets, format == XLSX},
		{"--table", o.Table != "", format == SQLite},
		{"--member", o.Member != "", false}, // unpacking an archive uses it up
		{"--records", o.Records != "", json},
		{"--date-order", o.DateOrder != "", judged},
		{"--decimal", o.Decimal != "", judged},
		{"--on-bad-row", o.OnBadRow == Skip, rowByRow},
	} {
		if !flag.given || flag.applies {
			continue
		}
		n := catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.FlagIgnored, Flag: flag.name,
			Message: message.Fact("The flag %s does not apply to this format, and did nothing", flag.name).Fix("leave it out").String(),
		}
		if slices.Contains([]string{"--skip-lines", "--skip-footer"}, flag.name) {
			n.Kind = assumed.SkipIgnored
		}
		notices = append(notices, n)
	}
	return notices
}
