package classify

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/lazy"
)

// Field classifies a field by its name and a sample of its values. A name counts
// unless every value shows that it means something else.
func Field(name string, kind catalog.Kind, sample []string) catalog.Sensitivity {
	byName, spelled := Name(name, kind), words(name)
	if byName != catalog.Public && len(sample) > 0 && !slices.ContainsFunc(sample, fitsName(spelled, byName, kind, sample)) {
		byName = catalog.Public
	}
	if documentName().MatchString(spelled) {
		sample = slices.DeleteFunc(slices.Clone(sample), dashedDigits().MatchString)
	}
	return catalog.Strictest(byName, Values(sample))
}

var (
	// documentName is a name for a reference, which may be grouped like a phone or social security number.
	documentName = lazy.Regexp(`(^| )(invoice|inv|order|po|part|sku|item|product|ticket|batch|lot|serial|shipment|tracking|receipt|transaction|txn|rechnung|bestell|artikel|facture|factura)s?` +
		`( ?(id|no|nr|num|number|nummer|code|ref|reference))?$`)
	dashedDigits = lazy.Regexp(`^\d+(-\d+)+$`)

	answer     = lazy.Regexp(`^(?i)(yes|no|y|n|true|false|ja|nein|oui|non|s[ií]|[\d.,]+ ?%)$`)
	plainWords = lazy.Regexp(`^\pL\p{Ll}{1,14}([ '&,-]+\pL\p{Ll}{0,14})*$`)
	// abbreviation is a name that has other meanings, unless it follows a word for whose secret it is.
	abbreviation = lazy.Regexp(`\w (pw|pwd)( \d+)?$`)
	ownerWord    = lazy.Regexp(`\b(user|usr|admin|root|login|account|acct|db|customer|member|employee|mail|email|ftp|smtp|wifi|master|temp|initial|default|old|new|current)\b`)
	numberedName = lazy.Regexp(`(number|nummer|numero|\b(no|num|nr|id|code|\d+))\b`)
	birthName    = lazy.Regexp(`birth|dob|geburt|geboorte|naissance|nacimiento|nascita|nascimento|urodzenia|рождения|生年月日|出生日期|생년월일`)
	cardName     = lazy.Regexp(`(credit|debit|payment) ?card$|kreditkarte$`)
	// countedName is a name under which contacts or payments may be counted.
	countedName = lazy.Regexp(`(mails?|phones?|telefon[oe]?|mobile|fax|addresses|social ?security|passport|bank ?account|\b(pan|tin|rib|cookie))$`)
)

// fitsName returns a test for whether a value could be what a name says.
func fitsName(name string, class catalog.Sensitivity, kind catalog.Kind, sample []string) func(value string) bool {
	always := func(string) bool { return true }
	switch {
	case kind == catalog.String:
		return func(value string) bool { return textFits(name, strings.TrimSpace(value)) }
	case !kind.Numeric() || birthName().MatchString(name):
		return always
	case slices.ContainsFunc(sample, isFraction):
		return func(value string) bool { return fitsAmongFractions(name, class, value) }
	case abbreviation().MatchString(name) && !ownerWord().MatchString(name):
		return hasDigits(9)
	case cardName().MatchString(name):
		return hasDigits(12)
	case strings.HasSuffix(name, "mail") || strings.HasSuffix(name, "mails"):
		return hasDigits(7) // it may be a phone's, in the wrong column
	case countedName().MatchString(name):
		return hasDigits(5)
	}
	return always
}

var (
	dottedPhone = lazy.Regexp(`^([2-9]\d\d\.\d{4}|[1-9]\d{0,2}\.\d{9,10})$`)
	phoneName   = lazy.Regexp(`phone|\btel|\bfax`)
)

// fitsAmongFractions tells a number from the measures that fractions nearly always are.
func fitsAmongFractions(name string, class catalog.Sensitivity, value string) bool {
	if class == catalog.Secret {
		return !abbreviation().MatchString(name) && !isFraction(value) && hasDigits(4)(value)
	}
	return hasDigits(9)(value) || numberedName().MatchString(name) || phoneName().MatchString(name) && dottedPhone().MatchString(value)
}

func textFits(name, value string) bool {
	switch {
	case answer().MatchString(value):
		return false
	case name == "cookie" || strings.HasSuffix(name, " cookie") && !strings.Contains(name, "session") && !strings.Contains(name, "auth"), cardName().MatchString(name):
		return !plainWords().MatchString(value) && !slices.Contains([]string{"VISA", "AMEX", "JCB", "MasterCard", "MASTERCARD"}, value)
	}
	return true
}

func isFraction(number string) bool {
	_, fraction, _ := strings.Cut(number, ".")
	return strings.Trim(fraction, "0") != "" && !strings.Contains(fraction, "e+")
}

// hasDigits returns a test for a number with at least some digits before its point.
func hasDigits(least int) func(string) bool {
	return func(number string) bool {
		whole, _, _ := strings.Cut(number, ".")
		return len(whole) >= least || strings.Contains(number, "e+")
	}
}
