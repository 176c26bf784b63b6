package engine

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/candor/candor/catalog"
)

// traits are what a twin says of its function, beyond the function table.
type traits struct {
	// kind is set if the table has no Returns, and the result is not like the first argument or the alike ones.
	// It gives "" for arguments that don't go together. The words are the constant texts among them.
	kind func(args []catalog.Kind, words []string) catalog.Kind
	// fuzzy means that the last digits of the result depend on how it is worked out.
	fuzzy bool
	// steady means that the last digits of an argument change only those of the result.
	steady bool
}

// scalarTwin is a scalar function of the language, written again.
type scalarTwin struct {
	traits
	// takesNull means that apply is given a null argument too, as a [null].
	takesNull bool
	apply     func(n *naive, args []any) any
}

var (
	fuzzy     = traits{fuzzy: true}
	unswaying = traits{steady: true}
)

// scalarTwins are keyed by their names in a formula, except band, which is a key's edges.
var scalarTwins = map[string]scalarTwin{
	"if":       {traits: unswaying, takesNull: true, apply: func(_ *naive, args []any) any { return branch(args) }},
	"coalesce": choosing(unswaying, func(values []any) any { return values[0] }),
	"least":    choosing(traits{}, func(values []any) any { return slices.MinFunc(values, order) }),
	"greatest": choosing(traits{}, func(values []any) any { return slices.MaxFunc(values, order) }),
	"nullIf": {takesNull: true, apply: func(_ *naive, args []any) any {
		if !isNull(args[0]) && !isNull(args[1]) && equal(args[0], args[1]) {
			return null("noBranch")
		}
		return args[0]
	}},

	"add":      {traits: traits{kind: kindOfSum}, apply: (*naive).addAll},
	"subtract": {traits: traits{kind: kindOfDifference}, apply: func(n *naive, args []any) any { return n.minus(args[0], args[1]) }},
	"multiply": {traits: traits{kind: widest}, apply: func(n *naive, args []any) any { return fromTheLeft(args, n.multiply) }},
	"divide":   {apply: func(_ *naive, args []any) any { return divide(args[0], args[1]) }},
	"mod":      {traits: traits{kind: widest}, apply: func(n *naive, args []any) any { return n.remainder(args[0], args[1]) }},
	"negate":   {traits: unswaying, apply: func(n *naive, args []any) any { return n.multiply(args[0], rat(-1)) }},
	"abs": {traits: unswaying, apply: func(n *naive, args []any) any {
		if asFloat(args[0]) < 0 {
			return n.multiply(args[0], rat(-1))
		}
		return args[0]
	}},
	"round": {apply: func(n *naive, args []any) any { return n.round(args[0], asInt(args[1])) }},
	"floor": {traits: traits{kind: wholeKind}, apply: func(_ *naive, args []any) any { return floor(args[0]) }},
	"ceil": {traits: traits{kind: wholeKind}, apply: func(n *naive, args []any) any {
		return n.multiply(floor(n.multiply(args[0], rat(-1))), rat(-1))
	}},
	"bin":  {traits: traits{kind: widest}, apply: func(n *naive, args []any) any { return n.bin(args[0], args[1]) }},
	"band": {traits: traits{kind: always(catalog.Float)}, apply: func(_ *naive, args []any) any { return band(args[0], args[1:]) }},
	"sign": {apply: func(_ *naive, args []any) any { return inDomain(!isNaN(args[0]), rat(order(args[0], rat(0)))) }},

	"sqrt":       ofFloats(traits{}, func(x []float64) any { return inDomain(!(x[0] < 0), math.Sqrt(x[0])) }),
	"ln":         ofFloats(fuzzy, func(x []float64) any { return inDomain(!(x[0] <= 0), math.Log(x[0])) }),
	"log10":      ofFloats(fuzzy, func(x []float64) any { return inDomain(!(x[0] <= 0), math.Log10(x[0])) }),
	"exp":        ofFloats(fuzzy, func(x []float64) any { return finiteOfFinite(x, math.Exp(x[0])) }),
	"power":      ofFloats(fuzzy, func(x []float64) any { return finiteOfFinite(x, math.Pow(x[0], x[1])) }),
	"distanceKm": ofFloats(fuzzy, func(x []float64) any { return distanceKm(x[0], x[1], x[2], x[3]) }),

	"lower":     ofTexts(func(t []string) any { return strings.ToLower(t[0]) }),
	"upper":     ofTexts(func(t []string) any { return strings.ReplaceAll(strings.ToUpper(t[0]), "ß", "ẞ") }),
	"fold":      ofTexts(func(t []string) any { return fold(t[0]) }),
	"trim":      trimming(strings.TrimFunc),
	"trimLeft":  trimming(strings.TrimLeftFunc),
	"trimRight": trimming(strings.TrimRightFunc),
	"length": {apply: func(_ *naive, args []any) any {
		if elements, ok := args[0].(list); ok {
			return rat(len(elements))
		}
		return rat(len(letters(args[0])))
	}},
	"reverse": {apply: func(_ *naive, args []any) any {
		reversed := letters(args[0])
		slices.Reverse(reversed)
		return strings.Join(reversed, "")
	}},
	"translate": ofTexts(func(t []string) any { return translate(t[0], []rune(t[1]), []rune(t[2])) }),
	"left":      {apply: func(_ *naive, args []any) any { return substring(args[0], 1, asCount(args[1])) }},
	"right": {apply: func(_ *naive, args []any) any {
		return substring(args[0], len(letters(args[0]))-asCount(args[1])+1, asCount(args[1]))
	}},
	"substring": {apply: func(_ *naive, args []any) any {
		return substring(args[0], asCount(args[1]), asCount(append(args, math.Inf(1))[2]))
	}},
	"position": ofTexts(func(t []string) any {
		if before, _, found := strings.Cut(t[0], t[1]); found {
			return rat(1 + len(letters(before)))
		}
		return rat(0)
	}),
	"splitPart": {apply: func(_ *naive, args []any) any {
		return nthPart(strings.Split(asText(args[0]), asText(args[1])), asFloat(args[2]))
	}},
	"append": {apply: func(n *naive, args []any) any { return n.joined(args, "") }},
	"concat": {takesNull: true, apply: func(n *naive, args []any) any { return n.joined(slices.DeleteFunc(args, isNull), "") }},
	"replace": ofTexts(func(t []string) any {
		if t[1] == "" {
			return t[0]
		}
		return strings.ReplaceAll(t[0], t[1], t[2])
	}),
	"padLeft":    padding(func(text, fill string) string { return fill + text }),
	"padRight":   padding(func(text, fill string) string { return text + fill }),
	"contains":   searching(strings.Contains),
	"startsWith": searching(strings.HasPrefix),
	"endsWith":   searching(strings.HasSuffix),
	"matches": {takesNull: true, apply: func(_ *naive, args []any) any {
		return !isNull(args[0]) && regexp.MustCompile(asText(args[1])).MatchString(asText(args[0]))
	}},
	"regexExtract": {apply: func(_ *naive, args []any) any {
		if groups := regexp.MustCompile(asText(args[1])).FindStringSubmatch(asText(args[0])); groups != nil {
			return groups[asInt(args[2])]
		}
		return null("noMatch")
	}},
	"regexReplace": ofTexts(func(t []string) any {
		return regexp.MustCompile(t[1]).ReplaceAllString(t[0], regexp.MustCompile(`\\(\d)`).ReplaceAllString(t[2], "$${$1}"))
	}),

	"year":      onTheClock(time.Time.Year),
	"quarter":   onTheClock(func(t time.Time) int { return (int(t.Month()) + 2) / 3 }),
	"month":     onTheClock(func(t time.Time) int { return int(t.Month()) }),
	"week":      onTheClock(isoWeek),
	"day":       onTheClock(time.Time.Day),
	"dayOfWeek": onTheClock(func(t time.Time) int { return 1 + daysSinceMonday(t) }),
	"dayOfYear": onTheClock(time.Time.YearDay),
	"hour":      onTheClock(time.Time.Hour),
	"minute":    onTheClock(time.Time.Minute),
	"second":    onTheClock(time.Time.Second),
	"startOf":   {traits: traits{kind: kindOfBucket}, apply: func(n *naive, args []any) any { return n.startOf(asMoment(args[0]), asText(args[1])) }},
	"dateAdd": {traits: traits{kind: kindOfMoved}, apply: func(n *naive, args []any) any {
		return n.dateAdd(asMoment(args[0]), asFloat(args[1]), asText(args[2]))
	}},
	"dateDiff": {traits: traits{kind: onOneClock(catalog.Integer)}, apply: func(n *naive, args []any) any {
		return n.dateDiff(asMoment(args[0]), asMoment(args[1]), asText(args[2]))
	}},
	"daysBetween": {apply: func(n *naive, args []any) any { return n.daysBetween(asMoment(args[0]), asMoment(args[1])) }},
	"secondsBetween": {traits: traits{kind: onOneClock(catalog.Decimal)}, apply: func(n *naive, args []any) any {
		return n.secondsBetween(asMoment(args[0]), asMoment(args[1]))
	}},
	"makeDate":     {apply: func(_ *naive, args []any) any { return makeDate(asCount(args[0]), asCount(args[1]), asCount(args[2])) }},
	"fromEpoch":    {apply: func(n *naive, args []any) any { return n.fromEpoch(args[0]) }},
	"snapshotDate": {apply: func(n *naive, _ []any) any { return n.dateOf(moment{loadedAt, catalog.TimestampTZ}) }},
	"today":        {apply: func(n *naive, _ []any) any { return n.today() }},
	"formatDate":   {apply: func(n *naive, args []any) any { return formatDate(n.clock(asMoment(args[0])), asText(args[1])) }},
	"parseDate":    {traits: traits{kind: kindOfParsed}, apply: func(_ *naive, args []any) any { return parseDate(asText(args[0]), asText(args[1])) }},

	"toInteger":   {apply: func(_ *naive, args []any) any { return toInteger(args[0]) }},
	"toDecimal":   {apply: func(n *naive, args []any) any { return n.toDecimal(args[0], args[1:]) }},
	"toFloat":     {apply: func(_ *naive, args []any) any { return toFloat(args[0]) }},
	"toText":      {apply: func(n *naive, args []any) any { return n.toText(args[0]) }},
	"toDate":      {apply: func(n *naive, args []any) any { return n.toDate(args[0]) }},
	"toTimestamp": {traits: traits{kind: kindOfTimestamp}, apply: func(_ *naive, args []any) any { return toMoment(args[0], catalog.Timestamp) }},
	"toInstant":   {apply: func(_ *naive, args []any) any { return toMoment(args[0], catalog.TimestampTZ) }},

	"get": {apply: func(_ *naive, args []any) any { return get(asList(args[0]), asText(args[1])) }},
	"has": {takesNull: true, apply: func(n *naive, args []any) any { return !isNull(args[1]) && n.has(asList(args[0]), args[1]) }},
	"split": {apply: func(n *naive, args []any) any {
		parts := list{}
		for part := range strings.SplitSeq(asText(args[0]), asText(args[1])) {
			if args[0] != "" {
				parts = append(parts, n.asJSON(part))
			}
		}
		return parts
	}},
}

func choosing(t traits, choose func(values []any) any) scalarTwin {
	return scalarTwin{traits: t, takesNull: true, apply: func(_ *naive, args []any) any {
		if values := slices.DeleteFunc(slices.Clone(args), isNull); len(values) > 0 {
			return choose(values)
		}
		return args[0]
	}}
}

func branch(args []any) any {
	for len(args) > 1 && args[0] != true {
		args = args[2:]
	}
	if len(args) == 0 || args[min(1, len(args)-1)] == writtenNull {
		return null("noBranch")
	}
	return args[min(1, len(args)-1)]
}

func ofFloats(t traits, apply func(x []float64) any) scalarTwin {
	return scalarTwin{traits: t, apply: func(_ *naive, args []any) any { return apply(mapped(args, asFloat)) }}
}

func ofTexts(apply func(t []string) any) scalarTwin {
	return scalarTwin{apply: func(_ *naive, args []any) any { return apply(mapped(args, asText)) }}
}

func onTheClock(part func(time.Time) int) scalarTwin {
	return scalarTwin{apply: func(n *naive, args []any) any { return rat(part(n.clock(asMoment(args[0])))) }}
}

func trimming(trim func(string, func(rune) bool) string) scalarTwin {
	return ofTexts(func(t []string) any {
		if len(t) == 1 {
			return trim(t[0], unicode.IsSpace)
		}
		return trim(t[0], func(r rune) bool { return strings.ContainsRune(t[1], r) })
	})
}

func searching(finds func(text, part string) bool) scalarTwin {
	return scalarTwin{takesNull: true, apply: func(_ *naive, args []any) any {
		return !slices.ContainsFunc(args, isNull) && finds(caseless(asText(args[0])), caseless(asText(args[1])))
	}}
}

func padding(join func(text, fill string) string) scalarTwin {
	return scalarTwin{apply: func(n *naive, args []any) any {
		text, size, fill := n.toText(args[0]), asCount(args[1]), asText(append(args, " ")[2])
		if size > 10_000 {
			return null("tooLong")
		}
		return join(substring(text, 1, size), substring(strings.Repeat(fill, size), 1, size-len(letters(text))))
	}}
}
