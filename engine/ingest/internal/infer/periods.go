package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// exportName is an entity's name, in the singular. That of orders_2024_q1 has the stem order and the period 2024 q 1.
type exportName struct{ whole, stem, period string }

// periodWords are part of a period, as any number is.
var periodWords = strings.Fields(`jan feb mar apr may jun jul aug sep sept oct nov dec
	january february march april june july august september october november december`)

// periodUnits are part of a period where a number follows.
var periodUnits = strings.Fields("q h w t v fy wk week")

func nameOf(entity string) exportName {
	words := catalog.Words(entity)
	isNumber := func(i int) bool { return i < len(words) && strings.Trim(words[i], "0123456789") == "" }
	var stem, period []string
	for i, word := range words {
		switch {
		case isNumber(i):
			period = append(period, cmp.Or(strings.TrimLeft(word, "0"), "0"))
		case slices.Contains(periodWords, word), slices.Contains(periodUnits, word) && isNumber(i+1):
			period = append(period, word)
		default:
			stem = append(stem, word)
		}
	}
	if stem == nil {
		stem, period = words, nil
	}
	return exportName{singular(words), singular(stem), strings.Join(period, " ")}
}

// exports knows which entities are one table's exports for different periods.
type exports struct {
	names map[*catalog.Snapshot]exportName
	// loaded holds each stem with each of its periods.
	loaded map[[2]string]bool
}

func exportsOf(snaps []*catalog.Snapshot) exports {
	e := exports{map[*catalog.Snapshot]exportName{}, map[[2]string]bool{}}
	for _, snap := range snaps {
		name := nameOf(snap.Entity)
		e.names[snap], e.loaded[[2]string{name.stem, name.period}] = name, true
	}
	return e
}

// ofSamePeriod keeps, of each table's exports, the one for a snapshot's own period, or else the one for none.
// Ids recur from period to period, so values can't tell them apart. A table's only export serves
// any period, unless the snapshot's own table has an export for that one.
func (e exports) ofSamePeriod(snap *catalog.Snapshot, matches []target) []target {
	from := e.names[snap]
	count, samePeriod := map[string]int{}, map[string]bool{}
	for _, t := range matches {
		to := e.names[t.snap]
		count[to.stem]++
		samePeriod[to.stem] = samePeriod[to.stem] || to.period == from.period
	}
	return slices.DeleteFunc(matches, func(t target) bool {
		to := e.names[t.snap]
		switch {
		case t.numbered:
			return false
		case samePeriod[to.stem]:
			return to.period != from.period
		case to.period == "":
			return false
		}
		return count[to.stem] > 1 || from.period != "" && to.stem != from.stem && e.loaded[[2]string{from.stem, to.period}]
	})
}
