package tabular

import (
	"cmp"
	"strings"

	"golang.org/x/text/currency"

	"github.com/candor/candor/internal/lazy"
)

// numberFormat is what a cell's style says that its number means.
type numberFormat struct {
	date, clock, span bool
	// digits is the width of a code that is padded with zeros, such as a postcode.
	digits   int
	currency string
}

var (
	// literals are the parts of a number format that stand for themselves.
	literals = lazy.Regexp(`"[^"]*"|\\.|[_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)
	zeros    = lazy.Regexp(`^00+$`)
	// localSign matches [$€-407], a sign and its locale. Either may be empty.
	localSign = lazy.Regexp(`\[\$([^\]-]*)-?0*([^\]]*)\]`)
	// unprinted are the parts of a format that only make room or choose a colour, and the quotes around text.
	unprinted    = lazy.Regexp(`"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]`)
	currencySign = lazy.Regexp(`[A-Z]{0,2}\p{Sc}|\b[A-Z]{3}\b|\b(kr|Fr|Rs|Rp|Ft|lei)\b|zł|Kč|руб|円|元|원`)
)

// sameCurrency gives one spelling to each currency that has several, or that shares its sign.
var sameCurrency = map[string]string{
	"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "￥": "¥", "円": "¥",
	"$-c09": "AUD", "$-en-au": "AUD", "$-1009": "CAD", "$-c0c": "CAD", "$-en-ca": "CAD", "$-1409": "NZD", "$-80a": "MXN",
	"$-1004": "SGD", "$-4809": "SGD", "¥-804": "CNY", "￥-804": "CNY", "kr-41d": "SEK", "kr-414": "NOK", "kr.-406": "DKK",
}

// numberFormats lists the format of each style. A workbook's own code for an id comes before the built-in one.
func numberFormats(book *workbook) ([]numberFormat, error) {
	type entry struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Own   []entry `xml:"numFmts>numFmt"`
		Cells []entry `xml:"cellXfs>xf"`
	}
	if part := book.partFor("styles", "xl/styles.xml"); part != "" {
		if err := book.decode(part, &styles); err != nil {
			return nil, err
		}
	}
	own := map[int]numberFormat{}
	for _, f := range styles.Own {
		own[f.ID] = parseFormat(f.Code)
	}
	formats := make([]numberFormat, len(styles.Cells))
	for i, style := range styles.Cells {
		var ok bool
		if formats[i], ok = own[style.ID]; !ok {
			formats[i] = builtInFormat(style.ID)
		}
	}
	return formats, nil
}

// builtInFormat knows the ids of ECMA-376, with those for East Asia and Thailand.
func builtInFormat(id int) (f numberFormat) {
	in := func(from, to int) bool { return from <= id && id <= to }
	switch {
	case id == 46 || id == 79:
		f.span = true
	case in(18, 21) || in(32, 35) || in(45, 47) || in(75, 76) || in(78, 80):
		f.clock = true
	case in(14, 22) || in(27, 36) || in(50, 58) || in(71, 81):
		f.date = true
	case in(5, 8) || id == 42 || id == 44:
		f.currency = "$"
	}
	return f
}

func parseFormat(written string) (f numberFormat) {
	switch code := literals().ReplaceAllString(strings.ToLower(written), ""); {
	case zeros().MatchString(code):
		f.digits = len(code)
	case strings.Contains(code, "["):
		f.span = true
	case strings.ContainsAny(code, "hs") && !strings.ContainsAny(code, "yd"):
		f.clock = true
	case strings.ContainsAny(code, "ymd"):
		f.date = true
	default:
		f.currency = currencyOf(written)
	}
	return f
}

func currencyOf(code string) string {
	if m := localSign().FindStringSubmatch(code); m != nil && m[1] != "" {
		return cmp.Or(sameCurrency[m[1]+"-"+strings.ToLower(m[2])], sameCurrency[m[1]], m[1])
	}
	sign := currencySign().FindString(unprinted().ReplaceAllString(code, "$1$2"))
	if _, err := currency.ParseISO(sign); err != nil && len(sign) == 3 && strings.Trim(sign, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return ""
	}
	return cmp.Or(sameCurrency[sign], sign)
}
