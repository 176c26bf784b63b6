package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// slot is one value of a key, and the rows that have it.
type slot struct {
	cell
	rows       []int
	unfinished bool
}

func (s slot) marked() string {
	if s.unfinished {
		return s.label + "*"
	}
	return s.label
}

// slotsOf groups some rows by a column: in its order if it has one, and else as they come. The rest come last.
func slotsOf(f *frame, c *column, rows []int, merge bool) (slots []slot) {
	found, isPeriod := map[string]int{}, slices.Contains(c.members(), f.period())
	for _, row := range rows {
		i, ok := found[c.cells[row].id]
		if !ok || !merge {
			i, slots = len(slots), append(slots, slot{cell: c.cells[row]})
			found[c.cells[row].id] = i
		}
		slots[i].rows = append(slots[i].rows, row)
		slots[i].unfinished = slots[i].unfinished || isPeriod && f.unfinished[row]
	}
	order := func(s slot) float64 {
		switch {
		case s.isRest:
			return math.Inf(1)
		case c.scale == nominal:
			return 0
		case math.IsNaN(s.at):
			return math.MaxFloat64
		}
		return s.at
	}
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Compare(order(a), order(b)) })
	return slots
}

// size is a measure over a slot's rows, for ranking: the sum if it adds up, and else the mean.
func (s slot) size(y *column) float64 {
	sum, n := 0.0, 0.0
	for _, row := range s.rows {
		if value := y.cells[row].at; !math.IsNaN(value) {
			sum, n = sum+value, n+1
		}
	}
	switch {
	case n == 0 || s.isRest:
		return math.Inf(-1)
	case y.adds:
		return sum
	}
	return sum / n
}

const onlyTheLargest = "Of %s values of %s, only the %d with the largest %s are drawn."

// sizeWords says what slots are ranked by.
func sizeWords(slots []slot, y *column) string {
	if !y.adds && slices.ContainsFunc(slots, func(s slot) bool { return len(s.rows) > 1 }) {
		return y.label + " (as a mean of their points)"
	}
	return y.label
}

// bySize returns slots with the largest first, and the rest last. If absolute, a loss is as large as a gain.
func bySize(slots []slot, y *column, absolute bool) []slot {
	type sized struct {
		slot
		size float64
	}
	list := make([]sized, len(slots))
	for i, s := range slots {
		if list[i] = (sized{s, s.size(y)}); absolute && !math.IsInf(list[i].size, 0) {
			list[i].size = math.Abs(list[i].size)
		}
	}
	slices.SortStableFunc(list, func(a, b sized) int { return cmp.Compare(b.size, a.size) })
	sorted := make([]slot, len(list))
	for i, s := range list {
		sorted[i] = s.slot
	}
	return sorted
}

// largest splits slots into the n largest, in the order that they had, and the others.
func largest(slots []slot, y *column, n int) (kept, others []slot) {
	isKept := map[int]bool{}
	for _, s := range bySize(slots, y, y.adds)[:n] {
		isKept[s.rows[0]] = true
	}
	for _, s := range slots {
		if isKept[s.rows[0]] {
			kept = append(kept, s)
		} else {
			others = append(others, s)
		}
	}
	return kept, others
}

// numbered reports whether categories are such as 2025-Q1, whose own order means more than their size.
func numbered(c *column, slots []slot) bool {
	return !identifierName().MatchString(c.name) && !slices.ContainsFunc(slots, func(s slot) bool {
		return s.id != "null" && !s.isRest && strings.IndexFunc(strings.TrimLeft(s.label, "QW"), unicode.IsDigit) != 0
	})
}
