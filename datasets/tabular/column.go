package tabular

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// class is what a value could be.
type class int

const (
	words class = iota
	numbers
	dates
	clocks
	booleans
	lists
	classCount
)

// place is a line of a part. The zero place is nowhere.
type place struct{ part, line int }

type tally struct {
	count int64
	first place
}

// column gathers the evidence that settles a column's type. It sees every value,
// until the column is plainly text.
type column struct {
	name   string
	forced catalog.Kind
	opts   *datasets.Options
	nulls  []string
	// given is nil unless a flag says how its times are spelled.
	given *givenTime

	classes [classCount]tally
	// markers counts the values such as NA, and spellings lists how they were written.
	markers   int64
	spellings []string
	// quotedEmpty counts "", and quotedValues means that other values were quoted too.
	quotedEmpty  tally
	quotedValues bool
	// numberStrings counts the JSON strings that spell numbers.
	numberStrings tally
	// plainlyText means that no more evidence is needed.
	plainlyText bool
	// respelled means that DuckDB could not be trusted to read some value as written.
	respelled bool
	// padded means that some unquoted value had spaces around it, and spaced that
	// trimming would misread one: it was only spaces, or was quoted only to keep them.
	padded, spaced bool
	// native means that some number was one by the file's own types.
	native bool
	// addresses counts the numbers that could be IP addresses, and symbols the words that stand in for one, such as ".." and <5.
	addresses, symbols int64

	// styles reads the numbers with a decimal point, and with a decimal comma.
	styles [2]style
	calendar
	lookalikes
	// shown is nil unless a sheet has given the column numbers.
	shown *shown

	number number
	moment moment
}

// style is the evidence for reading a column's numbers with one decimal mark.
type style struct {
	mark byte
	// misfit is the first line that can't be read this way, and fraction the first that is not whole.
	misfit, fraction int
	whole, scale     int
	// marked means that some number has a decimal mark, and grouped a thousands mark.
	marked, grouped bool
	// padded means that some fraction ends in 0, and trimmed that the scales differ.
	padded, trimmed                  bool
	floating, codeLike, long, untidy bool
	unit                             string
	mixedUnits, oddSigns             bool
	// sum and last are for recognizing a row of totals.
	sum, last float64
	lastLine  int
	// unsummed counts the numbers that are not in sum: those of earlier parts, and those that are not finite.
	unsummed int64
}

// calendar is the evidence for reading a column's dates.
type calendar struct {
	// misfits holds, for each of orders, the first line that can't be read that way.
	misfits [3]int
	// orderMatters means that some date differs between the orders.
	orderMatters, shortYears bool
	zoned, unzoned           tally
	clocks, nanos, farYears  bool
}

var orders = [3]datasets.DateOrder{datasets.DMY, datasets.MDY, datasets.YMD}

func newColumn(name string, opts *datasets.Options) *column {
	c := &column{name: name, opts: opts, forced: opts.TypeOf(name), styles: [2]style{{mark: '.'}, {mark: ','}}}
	c.plainlyText, c.nulls = c.forced == catalog.String, opts.NullsOf(name)
	c.heedTimeFlags()
	return c
}

func (s *style) markFor(c cell) byte {
	if c.form == numeric {
		return '.'
	}
	return s.mark
}

func (c *column) isNull(v cell) bool {
	return len(v.text) == 0 && v.form == bare || len(c.nulls) > 0 && slices.Contains(c.nulls, string(v.text))
}

// seen counts the values that were not empty.
func (c *column) seen() (n int64) {
	for _, t := range c.classes {
		n += t.count
	}
	return n + c.markers
}

func (c *column) mostlyText() bool { return c.plainlyText || 2*c.classes[words].count >= c.seen() }

func (t *tally) add(at place) {
	if t.count++; t.count == 1 {
		t.first = at
	}
}

func (c *column) seeSpacing(v cell, separator byte) {
	c.padded, c.spaced = c.padded || v.padded, c.spaced || v.padded && len(v.text) == 0
	if v.form == quoted && len(bytes.Trim(v.text, " \t")) < len(v.text) && bytes.IndexByte(v.text, separator) < 0 {
		c.spaced = c.spaced || !bytes.ContainsAny(v.text, "\"\r\n")
	}
}

// see takes one value into account.
func (c *column) see(v cell, at place) {
	if c.isNull(v) {
		c.respelled = c.respelled || v.form != bare
		return
	}
	if c.plainlyText {
		c.classes[words].count++
		return
	}
	if v.form != bare {
		trimmed := bytes.TrimSpace(v.text)
		c.respelled, v.text = c.respelled || len(trimmed) < len(v.text), trimmed
		if len(v.text) == 0 {
			c.quotedEmpty.add(at)
			return
		}
	}
	class := c.classify(v, at)
	if class == words && isMarker(v.text) {
		if c.markers++; !slices.Contains(c.spellings, string(v.text)) {
			c.spellings = append(c.spellings, string(v.text))
		}
		return
	}
	c.classes[class].add(at)
	c.quotedValues = c.quotedValues || v.form != bare
	switch {
	case class != words:
	case isStandIn(v.text):
		c.symbols++
	default:
		c.seeWord(v.text)
		c.plainlyText = c.wordsSeen > 100 && 2*c.wordsSeen > c.seen()-c.symbols && !c.oneWordAmongNumbers()
	}
}

func (c *column) classify(v cell, at place) class {
	switch {
	case v.form == nested:
		return lists
	case !c.forced.Dated() && c.seeNumber(v, at.line):
		if v.form == textual && !isNonFinite(v.text) {
			c.numberStrings.add(at)
		}
		return numbers
	case c.readMoment(v.text) && c.seeMoment(at):
		if c.moment.hasDate {
			return dates
		}
		return clocks
	case (v.form != textual || c.forced != "") && isBoolean(v.text):
		return booleans
	}
	return words
}

// isNonFinite knows the floats that JSON can write only as strings.
func isNonFinite(text []byte) bool {
	return string(text) == "NaN" || string(text) == "Infinity" || string(text) == "-Infinity"
}

func (c *column) seeNumber(v cell, line int) bool {
	n, point, comma := &c.number, &c.styles[0], &c.styles[1]
	lenient := c.forced != ""
	asPoint := n.read(v.text, '.', lenient)
	if asPoint {
		point.add(n, line, v.form)
		if n.grouped {
			c.seeGroups(v.text)
		}
		c.respelled, c.native = c.respelled || !n.plain, c.native || v.form == numeric
	}
	asComma := asPoint && (v.form == numeric || n.scale == 0 && !n.grouped)
	if !asComma && (comma.misfit == 0 || !asPoint) {
		asComma = n.read(v.text, ',', lenient)
	}
	switch {
	case asComma:
		comma.add(n, line, v.form)
	case !asPoint:
		return false
	default:
		comma.misfit = cmp.Or(comma.misfit, line)
	}
	if !asPoint {
		point.misfit = cmp.Or(point.misfit, line)
		if bytes.Count(v.text, []byte(".")) == 3 && isAddress(v.text) {
			c.addresses++
		}
	}
	return true
}

func isAddress(text []byte) bool {
	_, err := netip.ParseAddr(string(text))
	return err == nil
}

// add counts a number in. One that the file itself types says nothing of how its author writes them.
func (s *style) add(n *number, line int, written form) {
	if s.lastLine > 0 {
		s.mixedUnits = s.mixedUnits || n.unit != s.unit && n.unit != "" && s.unit != ""
	}
	if n.unit != "" {
		s.unit = n.unit
	}
	if s.last, s.lastLine = n.value, line; n.special {
		s.unsummed++
	} else {
		s.sum += n.value
	}
	s.grouped, s.oddSigns = s.grouped || n.grouped, s.oddSigns || n.oddSign
	if n.scale > 0 && written != numeric {
		s.trimmed = s.trimmed || s.marked && n.scale != s.scale
		s.marked, s.padded = true, s.padded || n.digits[len(n.digits)-1] == '0'
	}
	if n.exponent || n.special {
		s.floating, s.codeLike = true, s.codeLike || n.codeLike && written != numeric
	} else if s.fraction == 0 && n.fractional() {
		s.fraction = line
	}
	s.whole, s.scale = max(s.whole, n.whole), max(s.scale, n.scale)
	if n.whole+n.scale > floatDigits {
		s.long, s.untidy = s.long || !n.fitsInt64(), s.untidy || !n.fitsFloat()
	}
}

// readMoment reads a date or time. 20250302 is one only where --type says so.
func (c *column) readMoment(text []byte) bool {
	if c.forced.Dated() && len(text) == 8 && !bytes.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		text, c.respelled = slices.Concat(text[:4], []byte("-"), text[4:6], []byte("-"), text[6:]), true
	}
	return c.moment.read(text)
}

// Nanoseconds reach only these years.
const firstNanoYear, lastNanoYear = 1678, 2261

func (c *column) seeMoment(at place) bool {
	m := &c.moment
	c.respelled = c.respelled || !m.plain
	if !m.hasDate {
		return true
	}
	year, _, _, valid := m.date(m.order)
	if m.order == "" {
		var fits [3]bool
		for i, order := range orders {
			if y, _, _, ok := m.date(order); ok {
				fits[i], year, valid = true, y, true
			}
		}
		for i := range orders {
			if valid && !fits[i] {
				c.misfits[i] = cmp.Or(c.misfits[i], at.line)
			}
		}
		c.orderMatters = c.orderMatters || valid && m.parts[0] != m.parts[1]
	}
	if !valid {
		return false
	}
	if m.hasZone {
		c.zoned.add(at)
	} else {
		c.unzoned.add(at)
	}
	c.shortYears, c.clocks = c.shortYears || m.shortYear, c.clocks || m.hasClock
	c.nanos, c.farYears = c.nanos || m.clock%time.Microsecond != 0, c.farYears || year < firstNanoYear || year > lastNanoYear
	return true
}

// admits reports whether a value could be of the kind that --type gave the column.
func (c *column) admits(v cell) bool {
	text := bytes.TrimSpace(v.text)
	switch n, m := &c.number, &c.moment; {
	case c.isNull(v) || len(text) == 0 || isMarker(text) || c.forced == catalog.String:
		return true
	case c.forced == catalog.Boolean:
		return isBoolean(text) || string(text) == "0" || string(text) == "1" || yesOrNo(text) != ""
	case c.forced.Numeric():
		return slices.ContainsFunc(c.styles[:], func(s style) bool {
			return n.read(text, s.markFor(v), true) && (c.forced == catalog.Float || !n.special && !n.exponent && (c.forced == catalog.Decimal || !n.fractional()))
		})
	case !c.readMoment(text):
		return false
	case c.forced == catalog.Time:
		return !m.hasDate
	default:
		valid := slices.ContainsFunc(orders[:], func(o datasets.DateOrder) bool { _, _, _, ok := m.date(o); return ok })
		return m.hasDate && valid && (c.forced == catalog.TimestampTZ || !m.hasZone && (c.forced == catalog.Timestamp || m.clock == 0))
	}
}

func yesOrNo(text []byte) string {
	return map[string]string{"yes": "true", "y": "true", "t": "true", "no": "false", "n": "false", "f": "false"}[string(bytes.ToLower(text))]
}
