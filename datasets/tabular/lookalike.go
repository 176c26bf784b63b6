package tabular

import (
	"bytes"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/lazy"
)

// lookalikes is the evidence for text that stands for values, and for numbers that are not quantities.
type lookalikes struct {
	// wordsSeen counts the words that were looked at, and fewWords lists them until there are too many.
	wordsSeen int64
	fewWords  []string
	// zoneNames counts times such as 09:30 EST, and guarded the values written as ="007".
	zoneNames, guarded int64
	// rising counts the numbers such as 101,102, and longRising those of three groups or more.
	// otherGroups means that some number with commas is not like that.
	rising, longRising int64
	otherGroups        bool
}

// mostFewWords is how many different words may each stand for a missing number.
const mostFewWords = 3

var zoneName = lazy.Regexp(`[ \[]([A-Z]{2,5}|[A-Z][a-z]+/[\w/-]+\]?)$`)

func (l *lookalikes) seeWord(text []byte) {
	if l.wordsSeen++; len(l.fewWords) <= mostFewWords && !slices.Contains(l.fewWords, string(text)) {
		l.fewWords = append(l.fewWords, string(text))
	}
	if bytes.HasPrefix(text, []byte(`="`)) && bytes.HasSuffix(text, []byte(`"`)) {
		l.guarded++
	}
	if len(text) > 64 || bytes.IndexByte(text, ':') < 0 {
		return
	}
	var m moment
	if at := zoneName().FindIndex(text); at != nil && m.read(text[:at[0]]) && m.hasClock {
		l.zoneNames++
	}
}

// oneWordAmongNumbers reports whether a single word, however common, stands in for some of the column's numbers.
func (c *column) oneWordAmongNumbers() bool {
	return len(c.fewWords) == 1 && c.classes[numbers].count > 1
}

// seeGroups looks at a number that has thousands marks.
func (l *lookalikes) seeGroups(text []byte) {
	if l.otherGroups {
		return
	}
	groups := bytes.Split(text, []byte(","))
	if l.otherGroups = len(groups) < 2 || !slices.IsSortedFunc(groups, bytes.Compare) ||
		slices.ContainsFunc(groups, func(group []byte) bool { return len(group) != 3 }); l.otherGroups {
		return
	}
	if l.rising++; len(groups) > 2 {
		l.longRising++
	}
}

// judgeText gives the verdict on a column of words, with a doubt if most of them are values in a spelling that is not read.
func (c *column) judgeText() verdict {
	switch {
	case c.forced != "":
	case 2*c.zoneNames > c.wordsSeen:
		return inDoubt(c.patternFlag(), "holds times with the name of a zone, from which no offset is taken")
	case 2*c.guarded > c.wordsSeen:
		return inDoubt(c.typeFlag(catalog.String), "holds values written as a spreadsheet's formulas, with an equals sign and quotes")
	}
	return verdict{typ: textType}
}

// namedAs reports whether the column's name has one of some words.
func (c *column) namedAs(words ...string) bool {
	return slices.ContainsFunc(catalog.Words(c.name), func(w string) bool { return slices.Contains(words, w) })
}

func (c *column) nameEndsIn(choices ...string) bool {
	words := catalog.Words(c.name)
	return len(words) > 0 && slices.Contains(choices, words[len(words)-1])
}

// namedAsCodes reports whether the name says that the values are labels.
func (c *column) namedAsCodes() bool {
	return c.namedAs("version", "release", "section", "icd", "icd9") ||
		c.nameEndsIn("code", "codigo", "código", "codice", "kode", "id", "sku", "diagnosis", "chapter", "clause")
}

// mayBeLists reports whether the commas in a column's numbers may part the items of lists.
func (c *column) mayBeLists(s *style) bool {
	commas := s.mark == '.' && s.grouped && s.scale == 0 || s.mark == ',' && s.marked
	named := c.nameEndsIn("ids", "codes", "keys", "refs", "tags", "skus", "ports") || c.nameEndsIn("list") && c.namedAs("id", "code")
	return commas && s.unit == "" && c.opts.Decimal == "" && (named || !c.otherGroups && c.rising > 1 && c.longRising > 0)
}
