package tabular

import (
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/internal/lazy"
)

// numberFormat is what a cell's style says that its number means.
type numberFormat struct {
	date, clock, span bool
	// digits is the width of a code that is padded with zeros, such as a postcode.
	digits int
}

var (
	// literals are the parts of a number format that stand for themselves.
	literals = lazy.Regexp(`"[^"]*"|\\.|[_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)
	zeros    = lazy.Regexp(`^00+$`)
)

// numberFormats lists the format of each style. The ids are those that ECMA-376 builds in.
func numberFormats(book *excelize.File) (formats []numberFormat) {
	for style, err := book.GetStyle(0); err == nil; style, err = book.GetStyle(len(formats)) {
		id, code := style.NumFmt, ""
		if style.CustomNumFmt != nil {
			id, code = 0, literals().ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
		}
		var f numberFormat
		switch {
		case zeros().MatchString(code):
			f.digits = len(code)
		case id == 46 || strings.Contains(code, "["):
			f.span = true
		case 18 <= id && id <= 21 || id == 45 || id == 47 || 32 <= id && id <= 35 || strings.ContainsAny(code, "hs") && !strings.ContainsAny(code, "yd"):
			f.clock = true
		case 14 <= id && id <= 22 || 27 <= id && id <= 36 || 50 <= id && id <= 58 || strings.ContainsAny(code, "ymd"):
			f.date = true
		}
		formats = append(formats, f)
	}
	return formats
}
