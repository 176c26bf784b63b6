// Package search grades how well a name or a value matches some text. The rules
// are regular expressions over folded text, so that Go, for names and profiles,
// and DuckDB, for scans, grade alike.
package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// grade is how well something matches. A lower one is better.
type grade int

// The grades. All of them ignore case, accents and extra spaces.
const (
	// exact is the text and nothing else.
	exact grade = iota
	// wholeWords holds the text as whole words.
	wholeWords
	// everyWord holds each word of the text, in any order and perhaps inside another.
	everyWord
	// typo is one slip from exact.
	typo
	// typoInside is a everyWord but for a slip in some of the words.
	typoInside
	// none is no match.
	none
)

const (
	// A slip is forgiven in text of this many characters. In less it makes another word.
	shortestSlip, longestSlip = 4, 40
	// shortestPart is the fewest bytes that are looked for in the middle of a word.
	shortestPart = 3

	// separator lists spaces and punctuation by range: a Unicode class would outgrow RE2's fast matcher.
	separator = `[\x00-/:-@\[-\x60{-\xbf\x{2000}-\x{206f}\x{3000}-\x{303f}]`
	wordStart = `(?:^|` + separator + `)`
	wordEnd   = `(?:$|` + separator + `)`
)

// Text is what is being looked for.
type Text struct {
	// rules holds, for each grade, the patterns that must all match.
	rules [none][]*regexp.Regexp
	// Every match holds one of pieces, and a match of sieve. They rule most values out cheaply.
	pieces []string
	sieve  string
}

// Parse returns nil if there is nothing in the text to look for.
func Parse(text string) *Text {
	phrase := fold(text)
	if phrase == "" {
		return nil
	}
	t, words := new(Text), slices.Compact(slices.Sorted(strings.SplitSeq(phrase, " ")))
	t.require(exact, "^"+regexp.QuoteMeta(phrase)+"$")
	t.require(wholeWords, wordStart+regexp.QuoteMeta(phrase)+wordEnd)
	for _, word := range words {
		part := regexp.QuoteMeta(word)
		if len(word) < shortestPart {
			part = wordStart + part
		}
		t.require(everyWord, part)
		if forgivable(word) {
			part += "|" + wordStart + slips(word) + wordEnd
		}
		t.require(typoInside, part)
	}
	longest := slices.MaxFunc(words, func(a, b string) int { return utf8.RuneCountInString(a) - utf8.RuneCountInString(b) })
	t.pieces, t.sieve = []string{longest}, regexp.QuoteMeta(longest)
	if forgivable(longest) {
		t.pieces, t.sieve = spared(longest), slips(longest)
		if forgivable(phrase) {
			t.require(typo, "^"+slips(phrase)+"$")
		}
	}
	return t
}

func (t *Text) require(g grade, pattern string) {
	t.rules[g] = append(t.rules[g], regexp.MustCompile(pattern))
}

func forgivable(text string) bool {
	n := utf8.RuneCountInString(text)
	return shortestSlip <= n && n <= longestSlip
}

// slips matches text with up to one character added, dropped, changed or swapped with
// the next. No slip involves a digit: a number that differs is another number.
func slips(text string) string {
	const other = `[^0-9]?`
	letters := []rune(text)
	quoted := func(part ...rune) string { return regexp.QuoteMeta(string(part)) }
	ways := []string{quoted(letters...) + other}
	for i, letter := range letters {
		before := quoted(letters[:i]...)
		if unicode.IsDigit(letter) {
			ways = append(ways, before+other+quoted(letters[i:]...))
			continue
		}
		ways = append(ways, before+other+quoted(letter)+"?"+quoted(letters[i+1:]...))
		if i+1 < len(letters) && !unicode.IsDigit(letters[i+1]) {
			ways = append(ways, before+quoted(letters[i+1], letter)+quoted(letters[i+2:]...))
		}
	}
	return "(?:" + strings.Join(ways, "|") + ")"
}

// spared returns pieces of which a slip leaves at least one: it spares half of the word, unless it swaps the middle two.
func spared(word string) []string {
	letters := []rune(word)
	mid := len(letters) / 2
	halves := []string{string(letters[:mid]), string(letters[mid:])}
	letters[mid-1], letters[mid] = letters[mid], letters[mid-1]
	return append(halves, string(letters))
}

// grade grades a value or a description.
func (t *Text) grade(value string) grade {
	value = fold(value)
	if !slices.ContainsFunc(t.pieces, func(piece string) bool { return strings.Contains(value, piece) }) {
		return none
	}
	for g, patterns := range t.rules {
		if patterns != nil && !slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return !p.MatchString(value) }) {
			return grade(g)
		}
	}
	return none
}

// gradeName grades a name, in which a capital or an underscore may start a word.
func (t *Text) gradeName(name string) grade {
	var spaced strings.Builder
	var last rune
	for _, r := range strings.ReplaceAll(name, "_", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	return min(t.grade(name), t.grade(spaced.String()))
}
