package tabular

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/candor/candor/internal/lazy"
)

// The words with which people label the lines that are not rows.
const (
	totalWords = `total|totals|totaal|totale|totalt|totales|totaux|totali|sum|summe|summa|suma|somme|somma|soma|gesamt|gesamtsumme|` +
		`gesamtergebnis|zusammen|insgesamt|overall|all|razem|ogółem|celkem|yhteensä|összesen|toplam|итого|всего|合計|合计|总计|総計|합계`
	totalPrefixes = `grand|overall|sub`
	meanWords     = `average|averages|avg|mean|moyenne|mittelwert|durchschnitt|promedio|media|média|gemiddelde|medel|średnia|среднее|平均|平均值|평균|` +
		`schnitt|gennemsnit|gjennomsnitt|keskiarvo|průměr|átlag|ortalama`
	// statisticWords name summaries that can't be checked against a column's sum.
	statisticWords = `min|minimum|max|maximum|median|count|std|stdev|stddev|std dev|standard deviation|variance|anzahl|médiane|mediana`
	noteWords      = `data source|data sources|source|sources|note|notes|quelle|stand|hinweis|anmerkung|fuente|nota|notas|fonte|bron|` +
		`remarque|anmerkungen|opmerking|kilde|lähde|uwaga|zdroj|forrás|kaynak|注|注記|備考|出典|出所|資料|备注|来源|资料来源|数据来源|출처|` +
		`källa|źródło|источник|примечание|generated|exported|printed|created|downloaded|last updated`

	labelEnd = `\s*($|[:：(])`
	anyTotal = `^(?i)((` + totalPrefixes + `)[ -]?)?(` + totalWords + `|gesamt\w*)`
)

var (
	totalLabel = lazy.Regexp(anyTotal + `($|[\s:：(])`)
	// onlyTotal leaves out names such as All Saints.
	onlyTotal      = lazy.Regexp(anyTotal + `( (général|generale?|geral|result))?` + labelEnd)
	meanLabel      = lazy.Regexp(`^(?i)((grand|overall) )?(` + meanWords + `)\.?` + labelEnd)
	statisticLabel = lazy.Regexp(`^(?i)(` + statisticWords + `)\.?` + labelEnd)

	// noteLabel is how no row starts. noteOpening is how a note may, but so may the title of a book.
	noteLabel   = lazy.Regexp(`^(?i)((` + noteWords + `)(\s?[:：]|( on| at)? \d.*\d$)|©|\(?\d+ (rows?|records?)\b|[-_=*]{3}|end of (report|file|data)\b)`)
	noteOpening = lazy.Regexp(`^(?i)((` + noteWords + `) (on|at|by)|copyright|end of) `)
	footnote    = lazy.Regexp(`^((\(\w\d?\)|\[\w\d?\]|\w\d?[)/]|#) |[*†‡※¹²³⁴⁵⁶⁷⁸⁹]+\)? ?)\s*(\S+ \S|\pL{3}|\p{Han})`)
	prose       = lazy.Regexp(`^[#*(]|: |\S+ \S+ \S+|\w \w+\.$`)
	sentence    = lazy.Regexp(`(\S+ ){3}\S+\.$|。$`)
)

// labelWords holds the words above by how they start. It spares nearly every row the patterns.
var labelWords = sync.OnceValue(func() map[uint32][]string {
	words := map[uint32][]string{}
	all := []string{totalWords, totalPrefixes, meanWords, statisticWords, noteWords, "subtotal|subtotals|subtotale|grandtotal|copyright|end of"}
	for word := range strings.SplitSeq(strings.Join(all, "|"), "|") {
		letters := []rune(word)
		for _, spelled := range []string{word, strings.ToUpper(word), strings.ToUpper(string(letters[0])) + string(letters[1:])} {
			if start := startOf([]byte(spelled)); !slices.Contains(words[start], word) {
				words[start] = append(words[start], word)
			}
		}
	}
	return words
})

func startsWithLabelWord(label []byte) bool {
	for _, word := range labelWords()[startOf(label)] {
		n := len(word)
		whole := len(label) == n || len(label) > n && (word == "gesamt" || !isLetter(label[n]))
		if whole && strings.EqualFold(string(label[:n]), word) {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// startOf packs the first three bytes of a label, with ASCII letters in lower case.
func startOf(label []byte) uint32 {
	return uint32(label[0])<<16 | uint32(label[1])<<8 | uint32(label[2]) | 0x202020
}

// labelsFooter reports whether a label is that of a summary or a note.
func labelsFooter(label []byte) bool {
	if len(label) < 3 {
		return false
	}
	if endsInTotal(label) {
		return true
	}
	if !startsWithLabelWord(label) {
		return !isLetter(label[0]) && (label[0] < utf8.RuneSelf || bytes.HasPrefix(label, []byte("©"))) && noteLabel().Match(label)
	}
	return totalLabel().Match(label) || meanLabel().Match(label) || statisticLabel().Match(label) ||
		noteLabel().Match(label) || noteOpening().Match(label)
}

// endsInTotal knows a spreadsheet's subtotals, such as North Total.
func endsInTotal(label []byte) bool {
	return bytes.EqualFold(label[max(0, len(label)-len(" total")):], []byte(" total"))
}

// standIns are written where a number is withheld or not known. Unlike a marker, each may say more than null does.
var standIns = strings.Split("x|(x)|[x]|(d)|(s)|[c]|nd|n.d.|n/d|n.a.|n.a|k.a.|k. a.|s/d|nil|bdl|lod|<lod|<loq|trace|tbd|tbc|pending|"+
	"unknown|missing|suppressed|withheld|redacted|confidential|not available|no data", "|")

// isStandIn reports whether text takes the place of a number: a symbol, a bound such as <5, or a spreadsheet's error.
func isStandIn(text []byte) bool {
	if len(text) == 0 || len(text) > 20 {
		return false
	}
	if bound := bytes.TrimLeft(text, "<>=≤≥~ "); len(bound) < len(text) && isValue(cell{text: bound}) {
		return true
	}
	if last := text[len(text)-1]; text[0] == '#' && (last == '!' || last == '?' || last == '#') || bytes.HasPrefix(text, []byte("Err:")) {
		return true
	}
	return len(text) <= 3 && len(bytes.Trim(text, ".:?*/-…")) == 0 ||
		slices.ContainsFunc(standIns, func(word string) bool { return len(word) == len(text) && strings.EqualFold(word, string(text)) })
}

// isName reports whether a cell has text that could only be odd in a column of numbers or dates.
func isName(c cell) bool {
	return len(c.text) > 0 && !isValue(c) && !isMarker(c.text) && !isStandIn(c.text)
}
