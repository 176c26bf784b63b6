// Package classify judges how closely a field should be held, by its name and by
// a sample of its values. It is a default, which the configuration overrides.
package classify

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/lazy"
)

// A name counts by how it ends, so that token_count and email_opt_in don't.
const suffixes = `( ?(number|no|num|nr|address|addr|hash|hashed|digest|salt|value|line|raw|plain|text|encrypted|enc|primary|secondary|home|work|old|new|list|confirmation|\d+))*$`

var (
	secretName = lazy.Regexp(`(pass ?(word|wd|phrase|code)s?|secrets?|credentials?|(api|access|secret|private|signing|encryption|licen[cs]e|auth|session|ssh|master|stripe|aws) ?keys?|` +
		`token|(api|access|auth|refresh) ?tokens|authorization|\b(pwd|pw|otp|totp|cvv|cvc|jwt|bearer|cookie|session id|security answer|recovery codes?))` + suffixes)
	sensitiveName = lazy.Regexp(`(e ?mails?|(tele|cell|mobile|home|work)phone|\b(mail|phones?|tel|telefon|mobile|fax|msisdn|street|addr|strasse|straße)|address(es)?|street ?name|` +
		`birth ?(date|day)|date ?(of )?birth|\b(dob|ssn|nino|iban|pan|tin)|social ?security|passport|(national|tax|government|citizen) ?(id|insurance)|drivers? ?(s )?licen[cs]e|` +
		`(credit|debit|payment) ?card|(\bcard|\bcc|\baccount|\bacct|routing) ?(number|no|num)|bank ?account|sort ?code)` + suffixes)
	// harmlessName is a name about such a value, or about an address that is no one's home.
	harmlessName = lazy.Regexp(`^(has|is|use|uses|allow|wants|num|n|count|total|max|min|avg|number of) |\b(ip|ipv \d|mac|web|url|memory|contract|wallet|server|host|remote) addr|\b(page|next|continuation) token$`)
)

// Name classifies a field by its name. Each part of a flattened name counts for a
// secret, and the whole for the rest: address.city is public.
func Name(name string, kind catalog.Kind) catalog.Sensitivity {
	parts := strings.Split(name, ".")
	switch whole := words(name); {
	case kind == catalog.Boolean || harmlessName().MatchString(words(parts[len(parts)-1])) && !foreignSensitive().MatchString(whole):
		return catalog.Public
	case !kind.Dated() && (namesSecret(name) || len(parts) > 1 && slices.ContainsFunc(parts, namesSecret)):
		return catalog.Secret
	case (sensitiveName().MatchString(whole) || foreignSensitive().MatchString(whole)) && (!kind.Dated() || birthName().MatchString(whole)):
		return catalog.Sensitive
	}
	return catalog.Public
}

func namesSecret(name string) bool {
	spelled := words(name)
	return secretName().MatchString(spelled) || foreignSecret().MatchString(spelled)
}

var (
	// emails is a list of addresses, and lastHost what follows its last @.
	emails         = lazy.Regexp(`^(([^<>@]*<)?[^\s@<>]+@[^\s@<>]+\.\pL{2,}>?[,; ]*)+$`)
	lastHost       = lazy.Regexp(`^[^\s@<>]+\.\pL{2,}>?[,; ]*$`)
	sensitiveValue = lazy.Regexp(`^\+\d[\d ().-]{7,18}\d$|^(1[ .-])?(\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}$|` + // phone
		`^([0-8]\d\d-\d\d|9\d\d-[5-9]\d)-\d{4}$|` + // US social security or taxpayer number
		`^\d{1,5}[A-Za-z]? ([\pL\d.']+ ){1,4}(?i:st|street|ave|avenue|rd|road|blvd|boulevard|ln|lane|dr|drive|way|court|ct)\b`)
	decimalWithSign = lazy.Regexp(`^\+\d+\.\d+$`)
	cardShape       = lazy.Regexp(`^([45]\d{15}|3[47]\d{13}|2[2-7]\d{14}|6[05]\d{14}|35\d{14})$`)
	ibanShape       = lazy.Regexp(`^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$`)
	spacing         = strings.NewReplacer(" ", "", "-", "")
)

// Values classifies a field by a sample of its values.
func Values(sample []string) catalog.Sensitivity {
	personal, cards, filled := 0, 0, 0
	for _, value := range sample {
		if value = strings.TrimSpace(value); len(value) < 6 { // too short to be any of these, as is a marker such as n/a
			continue
		}
		switch compact := spacing.Replace(value); {
		case holdsSecret(value):
			return catalog.Secret
		case isEmails(value), sensitiveValue().MatchString(value) && !decimalWithSign().MatchString(value), isIBAN(compact):
			personal++
		case isCard(compact):
			cards++
		}
		filled++
	}
	// A tenth of all numbers pass a card's check, so most must.
	if personal > 0 && 5*personal >= filled || cards > 0 && 3*cards >= 2*filled {
		return catalog.Sensitive
	}
	return catalog.Public
}

func isEmails(text string) bool {
	at := strings.LastIndexByte(text, '@')
	return at > 0 && lastHost().MatchString(text[at+1:]) && emails().MatchString(text)
}

func isCard(digits string) bool {
	if !cardShape().MatchString(digits) {
		return false
	}
	sum := 0
	for i := range len(digits) {
		n := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += n/10 + n%10
	}
	return sum%10 == 0
}

func isIBAN(text string) bool {
	if !ibanShape().MatchString(text) {
		return false
	}
	rest := 0
	for _, c := range text[4:] + text[:4] {
		if c <= '9' {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c-'A') + 10) % 97
		}
	}
	return rest == 1
}

// Documents classifies a json field by its strictest member: by every key that
// it has, and by each key's values in a sample.
func Documents(keys, sample []string) catalog.Sensitivity {
	members := map[string][]string{}
	for _, text := range sample {
		dec := json.NewDecoder(strings.NewReader(text))
		dec.UseNumber()
		var document any
		if dec.Decode(&document) == nil {
			collect(members, "", document)
		}
	}
	classes := []catalog.Sensitivity{Values(keys)}
	for _, key := range keys {
		classes = append(classes, Name(key, catalog.String))
	}
	for values := range maps.Values(members) {
		classes = append(classes, Values(values))
	}
	return catalog.Strictest(classes...)
}

func collect(members map[string][]string, key string, value any) {
	switch value := value.(type) {
	case string:
		members[key] = append(members[key], value)
	case json.Number:
		members[key] = append(members[key], value.String())
	case []any:
		for _, item := range value {
			collect(members, key, item)
		}
	case map[string]any:
		for key, item := range value {
			collect(members, key, item)
		}
	}
}
