package tabular

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// verdict is a column's type, and how to read its values as that.
type verdict struct {
	typ   catalog.Type
	mark  byte
	order datasets.DateOrder
	// emptyIsNull means that "" is null although the type is text.
	emptyIsNull bool
	// verbatim means that DuckDB reads each value as it is written.
	verbatim bool
	// doubt says why the column stays text, and flag what would settle it.
	doubt, flag string

	assumptions []assumption
}

// assumption is what was taken for granted of a column, and the flag that overrules it.
type assumption struct {
	kind       catalog.NoticeKind
	what, flag string
}

func (v verdict) assuming(kind catalog.NoticeKind, what, flag string) verdict {
	v.assumptions = append(v.assumptions, assumption{kind, what, flag})
	return v
}

// setting is what the rest of the source says about a column's numbers.
type setting struct {
	// separator is 0 for a file that has types of its own.
	separator byte
	// decimalCommas means that some column has them for certain.
	decimalCommas bool
	// quotesAll means that numbers are quoted, so a column of nothing but "" was left blank.
	quotesAll bool
	// bareNumbers means that some are not, so that quotes mark text. lone means that there is one column.
	bareNumbers, lone bool
	// mixedSeparators means that the parts may come from more than one locale.
	mixedSeparators bool
	where           func(place) string
}

var textType = catalog.Type{Kind: catalog.String}

func inDoubt(flag, format string, args ...any) verdict {
	return verdict{typ: textType, flag: flag, doubt: fmt.Sprintf(format, args...)}
}

func (c *column) typeFlag(kind catalog.Kind) string { return datasets.TypeFlag(c.name, kind) }

// judge gives the column a type only if every value fits it without loss.
func (c *column) judge(in setting) verdict {
	if c.plainlyText {
		return c.judgeText()
	}
	main, most := words, c.classes[words].count-c.symbols
	if c.oneWordAmongNumbers() {
		most = 0
	}
	for i := numbers; i < classCount; i++ {
		if n := c.classes[i].count; n > 0 && n >= most {
			main, most = i, n
		}
	}
	kind := map[class]catalog.Kind{numbers: catalog.Decimal, dates: catalog.Date, clocks: catalog.Time, booleans: catalog.Boolean}[main]
	if point := &c.styles[0]; main == numbers && point.floating {
		kind = catalog.Float
	} else if main == numbers && point.scale+c.styles[1].scale == 0 {
		kind = catalog.Integer
	}
	switch {
	case c.forced.Numeric():
		return c.judgeNumbers(in)
	case c.forced.Dated():
		return c.judgeDates(in)
	case c.forced != "":
		c.respelled = true
		return verdict{typ: catalog.Type{Kind: c.forced}}
	case c.classes[lists].count > 0:
		return verdict{typ: catalog.Type{Kind: catalog.JSON}}
	case main == words && c.seen() > 0:
		return c.judgeText()
	case main == words:
		return verdict{typ: textType, emptyIsNull: in.quotesAll}
	}
	if stop, misfits := c.firstOutside(main); misfits > 0 {
		odd := misfits - c.symbols
		fewWords := odd == c.wordsSeen && len(c.fewWords) <= mostFewWords
		if nearly := odd <= 2 || 4*odd <= c.seen() || fewWords; main == booleans || !nearly {
			return verdict{typ: textType}
		}
		noun := map[class]string{numbers: "plain numbers", dates: "dates", clocks: "times"}[main]
		return inDoubt(c.typeFlag("TYPE")+" or "+c.nullFlag(), "holds %s but for %s, the first on %s", noun, plural(misfits, "value"), in.where(stop))
	}
	switch {
	case c.quotedEmpty.count > 0 && !c.quotedValues && !in.lone: // quotes say that it is text, unless they only keep a line from being blank
		return inDoubt(c.typeFlag(kind), "has empty text, which is not null, on %s", in.where(c.quotedEmpty.first))
	case c.numberStrings.count > 0:
		return inDoubt(c.typeFlag(kind), "has numbers written as strings, the first on %s", in.where(c.numberStrings.first))
	case main == numbers && c.addresses == most:
		return verdict{typ: textType}
	case main == numbers:
		return c.judgeNumbers(in)
	case main == dates:
		return c.judgeDates(in)
	}
	return verdict{typ: catalog.Type{Kind: kind}}
}

// firstOutside returns the first value of any other class, and how many there are.
func (c *column) firstOutside(main class) (first place, count int64) {
	for other, t := range c.classes {
		if class(other) != main && t.count > 0 {
			if count == 0 || cmp.Or(t.first.part-first.part, t.first.line-first.line) < 0 {
				first = t.first
			}
			count += t.count
		}
	}
	return first, count
}

const decimalFlag = "--decimal point|comma"

// chooseStyle settles the decimal mark, or returns nil and a verdict of doubt.
func (c *column) chooseStyle(in setting) (*style, verdict) {
	point, comma := &c.styles[0], &c.styles[1]
	switch given := map[datasets.Decimal]*style{datasets.Point: point, datasets.Comma: comma}[c.opts.Decimal]; {
	case given != nil && given.misfit > 0:
		return nil, inDoubt(decimalFlag, "has a number on line %d that does not have a decimal %s", given.misfit, c.opts.Decimal)
	case given != nil:
		return given, verdict{}
	case point.misfit > 0 && comma.misfit > 0:
		return nil, inDoubt(decimalFlag, "has a decimal point on line %d and a decimal comma on line %d", comma.misfit, point.misfit)
	case comma.misfit > 0 && in.mixedSeparators && point.scale == 3:
		return point, verdict{}.assuming(assumed.DecimalPoints,
			"was read with decimal points in every part, though their separators differ", c.typeFlag(catalog.String))
	case comma.misfit > 0 || !point.marked && !comma.marked:
		return point, verdict{}
	case point.misfit > 0 && in.separator == ';':
		return comma, verdict{}
	case point.misfit > 0:
		return comma, verdict{}.assuming(assumed.DecimalCommas, "was read with decimal commas", c.typeFlag(catalog.String))
	case in.separator == ';' || in.decimalCommas || comma.marked && in.separator != ',':
		return nil, inDoubt(decimalFlag, "has marks that may set off either thousands or decimals")
	case comma.marked:
		return point, verdict{}.assuming(assumed.ThousandsCommas, "was read with commas as thousands marks", "--decimal comma")
	}
	return point, verdict{}
}

// moneyScale is the most decimals that an amount is likely to have. With more,
// and more digits than a float keeps for certain, it was printed from a float.
const moneyScale = 6

func (c *column) judgeNumbers(in setting) verdict {
	s, v := c.chooseStyle(in)
	if point, comma := &c.styles[0], &c.styles[1]; s == point && point.misfit > 0 { // 1.234.567, with no decimals to go by
		if s = comma; in.separator != ';' && c.forced == "" {
			return inDoubt("--decimal comma", "has points that may be thousands marks")
		}
	}
	if s == nil {
		return v
	}
	free, digits := c.forced == "", max(s.whole+s.scale, 1)
	v.mark, c.respelled = s.mark, c.respelled || s.mark != '.' || c.forced == catalog.Integer && s.scale > 0
	markedAsText := !c.native && s.mark == '.' && !s.grouped && s.unit == "" && (in.separator == 0 || c.quotedValues && in.bareNumbers)
	versioned := markedAsText || c.namedAsCodes()
	switch {
	case free && s.codeLike && !s.marked:
		return verdict{typ: textType}
	case free && s.oddSigns && !s.marked && s.scale == 0 && !s.grouped && s.unit == "":
		return inDoubt(c.typeFlag(catalog.Integer), "has brackets or final dashes, which may or may not mean negative")
	case free && c.mayBeLists(s):
		return inDoubt(c.typeFlag(catalog.Decimal), "may hold lists of numbers, parted by commas")
	case free && s.mixedUnits:
		return inDoubt(c.typeFlag(catalog.Decimal), "holds amounts in more than one unit")
	case free && s.unit == "%":
		return inDoubt(c.typeFlag(catalog.Decimal), "holds percentages, which as numbers would count hundredths")
	case free && versioned && s.padded && s.trimmed:
		return inDoubt(c.typeFlag(catalog.Decimal), "may hold version numbers, in which a final zero matters")
	case c.forced == catalog.Float, free && !s.untidy && (s.floating || digits > catalog.MaxDigits || s.scale > moneyScale && digits > floatDigits):
		v.typ = catalog.Type{Kind: catalog.Float}
	case s.floating || digits > catalog.MaxDigits:
		return inDoubt(c.typeFlag(catalog.Float), "has more digits than any type of number keeps")
	case c.forced == catalog.Integer && s.fraction > 0:
		return inDoubt(c.typeFlag(catalog.Decimal), "has a fraction on line %d", s.fraction)
	case c.forced == catalog.Decimal || free && s.scale > 0:
		v.typ = catalog.Type{Kind: catalog.Decimal, Precision: digits, Scale: s.scale}
	case !s.long:
		v.typ = catalog.Type{Kind: catalog.Integer}
	case free && !c.native: // an id
		return verdict{typ: textType}
	default:
		v.typ = catalog.Type{Kind: catalog.Integer, Precision: catalog.MaxDigits}
	}
	if s.unit != "" {
		v = v.assuming(assumed.UnitDropped, "was read as numbers without their sign of "+s.unit, c.typeFlag(catalog.String))
	}
	return v
}

func (c *column) judgeDates(in setting) verdict {
	const orderFlag = "--date-order dmy|mdy|ymd"
	v := verdict{order: c.opts.DateOrder}
	dmy, mdy := c.misfits[0], c.misfits[1]
	switch given := slices.Index(orders[:], v.order); {
	case given >= 0 && c.misfits[given] > 0:
		return inDoubt(orderFlag, "has a date on line %d that is not in the order %s", c.misfits[given], v.order)
	case given >= 0:
	case c.shortYears:
		return inDoubt(orderFlag, "may hold dates with two-digit years")
	case dmy > 0 && mdy > 0:
		return inDoubt(orderFlag, "has the day first on line %d and the month first on line %d", mdy, dmy)
	case dmy > 0:
		v.order = datasets.MDY
	case mdy > 0 || !c.orderMatters:
		v.order = datasets.DMY
	default:
		return inDoubt(orderFlag, "holds dates that may have either the day or the month first")
	}
	switch {
	case c.nanos && c.farYears:
		return inDoubt(c.typeFlag(catalog.String), "has nanoseconds, which reach only the years %d to %d", firstNanoYear, lastNanoYear)
	case c.forced != "":
		v.typ.Kind, c.respelled = c.forced, true
	case c.zoned.count > 0 && c.unzoned.count > 0:
		return inDoubt(c.typeFlag(catalog.TimestampTZ), "has an offset on %s and none on %s", in.where(c.zoned.first), in.where(c.unzoned.first))
	case c.zoned.count > 0:
		v.typ.Kind = catalog.TimestampTZ
	case c.clocks:
		v.typ.Kind = catalog.Timestamp
	default:
		v.typ.Kind = catalog.Date
	}
	v.typ.Nanos = c.nanos
	if c.shortYears {
		v = v.assuming(assumed.TwoDigitYears, "has two-digit years, which were read as 1969 to 2068", c.typeFlag(catalog.String))
	}
	if v.typ.Kind == catalog.TimestampTZ && c.unzoned.count > 0 {
		v = v.assuming(assumed.ReadAsUTC, "has times with no offset, which were read as UTC", c.typeFlag(catalog.String))
	}
	return v
}

// notices says what a verdict left in doubt or took for granted.
func (c *column) notices(v verdict) []catalog.Notice {
	name := catalog.Quote(c.name)
	if v.doubt != "" {
		return []catalog.Notice{{
			Code: catalog.KeptAsText, Field: c.name, Flag: v.flag,
			Message: message.Fact("%s %s, so it stays text", name, v.doubt).Fix("to settle it, load again with %s", v.flag).String(),
		}}
	}
	var notices []catalog.Notice
	for _, a := range v.assumptions {
		notices = append(notices, catalog.Notice{
			Code: catalog.Assumed, Kind: a.kind, Field: c.name, Flag: a.flag,
			Message: message.Fact("%s %s", name, a.what).Fix("if that is wrong, load again with %s", a.flag).String(),
		})
	}
	if c.markers > 0 && v.typ.Kind != catalog.String && v.typ.Kind != catalog.JSON {
		flag := c.typeFlag(catalog.String)
		notices = append(notices, catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.NullMarkers, Field: c.name, Flag: flag, Rows: c.markers,
			Message: message.Fact("In %s, %s of a missing value became null", name, plural(c.markers, "marker")).
				Fix("to keep the text, load again with %s", flag).String(),
		})
	}
	return notices
}
