package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Asked is what the counts of an envelope can't be worded without. Its applied won't do, as that may be cut.
type Asked struct {
	// Groups is the request, or as much of it as a request for rows or changes has.
	query.Groups
	// Noun is what the result has several of.
	Noun string
	// Label names a condition by its path.
	Label func(path string) string
	// Doubts are warnings that the request may not be what its author meant.
	Doubts []string
}

// count words the size of a result. Subtotals count in it.
func (a Asked) count(total int64) string {
	if a.Subtotals && len(a.GroupBy) > 0 {
		return Count(total, "row") + " of groups and subtotals"
	}
	return Count(total, a.Noun)
}

// origin words where the rows of a result came from. source names what was read.
func (a Asked) origin(p result.Population, total int64, source string) string {
	all, plain := Count(p.EntityRows, "row"), a.Noun == "row" && p.MatchedRows == total
	match := map[bool]string{false: " that match", true: " that matches"}[p.MatchedRows == 1]
	switch multiplied := len(a.Expand) > 0 || !a.Unpivot.IsZero(); {
	case multiplied: // the rows that match are then no subset of the entity's
		if a.Filter.IsZero() && a.TopPer.By == "" {
			match = ""
		}
		if plain {
			return fmt.Sprintf("%s, made from the %s in %s", match, all, source)
		}
		return fmt.Sprintf(", from %s%s, made from the %s in %s", Count(p.MatchedRows, "row"), match, all, source)
	case p.MatchedRows < p.EntityRows && plain:
		return fmt.Sprintf("%s, of %s in %s", match, humanize.Comma(p.EntityRows), source)
	case p.MatchedRows < p.EntityRows:
		return fmt.Sprintf(", from %s of the %s in %s", humanize.Comma(p.MatchedRows), all, source)
	case !plain:
		return fmt.Sprintf(", from all %s in %s", all, source)
	}
	return ""
}

// source names an entity, and tells a named result from a stored one.
func source(e *result.Envelope, name string) string {
	if slices.ContainsFunc(e.Stages, func(stage result.Stage) bool { return strings.EqualFold(stage.As, name) }) {
		return "the result " + name
	}
	return name
}

// stages writes the population of each named result.
func (s Screen) stages(e *result.Envelope, entries []query.Entry) {
	for _, stage := range e.Stages {
		entry := entryOf(e, entries, stage.As)
		asked, from := Asked{Groups: entry.Groups, Noun: "row"}, cmp.Or(source(e, entry.Entity), "what it reads")
		if len(entry.GroupBy)+len(entry.Measures) > 0 {
			asked.Noun = "group"
		}
		if len(entry.Union) > 0 {
			from = strings.Join(entry.Union, " and ")
		}
		origin := asked.origin(result.Population{EntityRows: stage.EntityRows, MatchedRows: stage.MatchedRows}, stage.Total, from)
		if origin == "" {
			origin = ", all those in " + from
		}
		if entry.Limit > 0 && stage.Total == int64(entry.Limit) {
			origin = " (its limit)" + origin
		}
		s.line(faint, "", stage.As+": "+asked.count(stage.Total)+origin)
		s.dropped("In "+catalog.Quote(stage.As)+": ", stage.DroppedRows)
	}
}

// entryOf returns the request of a stage. That of a view is among the definitions, and is zero if it was cut there.
func entryOf(e *result.Envelope, entries []query.Entry, name string) query.Entry {
	if i := slices.IndexFunc(entries, func(entry query.Entry) bool { return entry.As == name }); i >= 0 {
		return entries[i]
	}
	entry, _ := query.Decode[query.Entry]([]byte(e.Definitions[name]))
	return entry
}

func (s Screen) dropped(in string, rows int64) {
	if rows > 0 {
		s.Warn("%s--expand dropped %s with nothing to expand; add keep-empty to keep such rows.", in, Count(rows, "row"))
	}
}

// totals writes each measure over all the matching rows, with its notes.
func (s Screen) totals(item json.RawMessage) {
	if len(item) == 0 {
		return
	}
	members := cells(catalog.Value{Text: string(item)})
	skipped, why := cells(members[result.SkippedNullsNote]), cells(members[result.NullBecauseNote])
	var said []string
	for _, name := range keysInOrder(item) {
		if name == result.RowsNote || name == result.SkippedNullsNote || name == result.NullBecauseNote {
			continue
		}
		var notes []string
		if n, ok := skipped[name]; ok {
			notes = append(notes, Count(number(n), "null")+" skipped")
		}
		if reason, ok := why[name]; ok {
			notes = append(notes, because(reason))
		}
		text := name + " = " + Text(members[name])
		if notes != nil {
			text += " (" + strings.Join(notes, ", ") + ")"
		}
		said = append(said, text)
	}
	if said != nil {
		s.Line("Totals over %s: %s", Count(number(members[result.RowsNote]), "row"), strings.Join(said, "; "))
	}
}

func keysInOrder(object json.RawMessage) (keys []string) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		key, _ := decoder.Token() // the value would then fail too
		if err = decoder.Decode(new(json.RawMessage)); err == nil {
			keys = append(keys, fmt.Sprint(key))
		}
	}
	return keys
}

// Subject is what a title calls an entity. A file goes without its folders, which the disclosure has.
func Subject(entity string) string { return filepath.Base(entity) }
