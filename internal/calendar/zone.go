package calendar

import (
	_ "embed"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"time"
)

// zones is a copy of DuckDB's time zones, which the tests of engine/internal/duck write and check. A line has three
// cells: names; the POSIX rule, if any, that holds after the last transition; and the first offset, followed by each
// transition's Unix time and new offset. Offsets are in seconds.
//
//go:embed zones.tsv
var zones string

// Zone loads a time zone by its IANA name. No name is UTC. The machine's own zones are never read.
func Zone(name string) (zone *time.Location, ok bool) {
	if name == "" || name == "UTC" {
		return time.UTC, true
	}
	for line := range strings.Lines(zones) {
		if names, entry, _ := strings.Cut(line, "\t"); slices.Contains(strings.Fields(names), name) {
			rule, offsets, _ := strings.Cut(entry, "\t")
			zone, err := time.LoadLocationFromTZData(name, tzif(rule, strings.Fields(offsets)))
			return zone, err == nil
		}
	}
	return nil, false
}

// tzif spells a zone as RFC 9636 does, which is the only way to make a [time.Location] that has transitions.
func tzif(rule string, words []string) []byte {
	number := func(word string) int64 {
		n, _ := strconv.ParseInt(word, 10, 64) // the table is generated
		return n
	}
	var times, indexes, types []byte
	var later []int64 // the first offset has a type to itself, which marks it as the first
	for pair := range slices.Chunk(words[1:], 2) {
		offset := number(pair[1])
		if !slices.Contains(later, offset) {
			later = append(later, offset)
		}
		times, indexes = binary.BigEndian.AppendUint64(times, uint64(number(pair[0]))), append(indexes, byte(1+slices.Index(later, offset)))
	}
	for _, offset := range append([]int64{number(words[0])}, later...) {
		types = append(binary.BigEndian.AppendUint32(types, uint32(offset)), 0, 0)
	}
	header := func(transitions, types, letters int) []byte {
		h := append([]byte("TZif3"), make([]byte, 15)...)
		for _, count := range []int{0, 0, 0, transitions, types, letters} {
			h = binary.BigEndian.AppendUint32(h, uint32(count))
		}
		return h
	}
	return slices.Concat(header(0, 0, 0), header(len(indexes), 1+len(later), 1), times, indexes, types, []byte("\x00\n"+rule+"\n"))
}
