package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// ListLimit bounds every list of names or values that explains a response.
	ListLimit = 20
	// echoLimit bounds the characters of a caller's text that are repeated or compared.
	echoLimit = 80
)

// Match returns the index of the item that name means: the one spelled exactly
// so, else the only one that differs in letter case alone, else -1.
func Match[T any](items []T, nameOf func(T) string, name string) int {
	found, folded := -1, 0
	for i, item := range items {
		switch have := nameOf(item); {
		case have == name:
			return i
		case strings.EqualFold(have, name):
			found = i
			folded++
		}
	}
	if folded > 1 {
		return -1
	}
	return found
}

// Nearest returns up to [ListLimit] choices, those most like asked first.
func Nearest(asked string, choices []string) []string {
	asked = strings.ToLower(Shorten(asked, echoLimit))
	distance := make(map[string]int, len(choices))
	for _, choice := range choices {
		lower := strings.ToLower(Shorten(choice, echoLimit))
		distance[choice] = levenshtein.ComputeDistance(asked, lower)
		if len(asked) > 2 && strings.Contains(lower, asked) {
			distance[choice] = min(distance[choice], 2)
		}
	}
	sorted := slices.Clone(choices)
	slices.SortStableFunc(sorted, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return sorted[:min(len(sorted), ListLimit)]
}

// Shorten cuts text to at most limit characters, marking the cut.
func Shorten(text string, limit int) string {
	seen, cut := 0, 0
	for i := range text {
		if seen == limit-1 {
			cut = i
		}
		if seen++; seen > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// Quote repeats a caller's text in a message: bounded, with nothing unprintable.
func Quote(text string) string { return strconv.Quote(Shorten(text, echoLimit)) }

var wordPattern = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)
var acronymEnd = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// Words splits a name such as customerID, Customer_Id or APIKey into lower-case words.
func Words(name string) []string {
	words := wordPattern.FindAllString(acronymEnd.ReplaceAllString(name, "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}
