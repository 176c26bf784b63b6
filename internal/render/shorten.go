package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const ellipsis = "…"

// shorten cuts texts to a width. Each loses its end, unless it would then read like
// another: it then keeps the places where it differs from the rest.
func shorten(texts []string, width int) []string {
	short, first, alike := make([]string, len(texts)), map[string]string{}, map[string]bool{}
	for i, text := range texts {
		short[i] = ansi.Truncate(text, width, ellipsis)
		if other, taken := first[short[i]]; !taken {
			first[short[i]] = text
		} else if other != text {
			alike[short[i]] = true
		}
	}
	if len(alike) == 0 {
		return short
	}
	var sorted [][]rune
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		sorted = append(sorted, []rune(text))
	}
	forks := map[string][]int{}
	findForks(sorted, nil, forks)
	for i, text := range texts {
		if alike[short[i]] {
			short[i] = elide([]rune(text), forks[text], width)
		}
	}
	return short
}

// findForks records, for each of some sorted and different texts, the places where another parts from it.
func findForks(sorted [][]rune, before []int, forks map[string][]int) {
	first, last := sorted[0], sorted[len(sorted)-1]
	if len(sorted) == 1 {
		forks[string(first)] = before
		return
	}
	at := 0
	for at < len(first) && first[at] == last[at] {
		at++
	}
	before = append(slices.Clip(before), at)
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && at < len(sorted[0]) && sorted[n][at] == sorted[0][at] {
			n++
		}
		findForks(sorted[:n], before, forks)
		sorted = sorted[n:]
	}
}

// elide keeps what fits of a text: its forks, its start, the words around the forks, and more of its start.
func elide(text []rune, forks []int, width int) string {
	var kept []int
	keep := func(at int) bool {
		i, found := slices.BinarySearch(kept, at)
		if found {
			return true
		}
		more := slices.Insert(slices.Clone(kept), i, at)
		if at < 0 || at >= len(text) || ansi.StringWidth(excerpt(text, more)) > width {
			return false
		}
		kept = more
		return true
	}
	keepRun := func(at, step int, while func(at int) bool) {
		for at >= 0 && at < len(text) && while(at) && keep(at) {
			at += step
		}
	}
	inWord := func(at int) bool {
		return unicode.IsLetter(text[at]) || unicode.IsDigit(text[at]) || unicode.IsMark(text[at])
	}
	for _, fork := range slices.Backward(forks) {
		keep(min(fork, len(text)-1))
	}
	keepRun(0, 1, func(at int) bool { return at < width/4 })
	for _, fork := range slices.Backward(forks) {
		keepRun(fork, 1, inWord)
		keepRun(fork-1, -1, inWord)
	}
	keepRun(0, 1, func(int) bool { return true })
	return excerpt(text, kept)
}

// excerpt joins the characters at some places, in order, and marks each gap.
func excerpt(text []rune, kept []int) string {
	var out strings.Builder
	next := 0
	for _, at := range kept {
		if at > next {
			out.WriteString(ellipsis)
		}
		out.WriteRune(text[at])
		next = at + 1
	}
	if next < len(text) {
		out.WriteString(ellipsis)
	}
	return out.String()
}
