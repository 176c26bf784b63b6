package result

import (
	"strings"

	"github.com/candor/candor/catalog"
)

// FormulaStarts are the characters with which text starts if a spreadsheet would run it.
const FormulaStarts = "=+-@\t\r"

// AppendCSV appends a line of CSV, in which null is nothing and empty text is "".
// Unless raw, text that would run as a formula gets an apostrophe in front.
func AppendCSV(out []byte, values []catalog.Value, raw bool) []byte {
	for i, value := range values {
		text := value.Text
		if !raw && value.Kind == catalog.String && strings.IndexAny(text, FormulaStarts) == 0 {
			text = "'" + text
		}
		if strings.ContainsAny(text, ",\"\r\n") || text == "" && !value.IsNull() {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		out = append(appendComma(out, i), text...)
	}
	return append(out, '\n')
}
