package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// Matches lays a search's matches out. If raw, it is for a program to read. Else a description, which no value has, shares the column of values.
func Matches(matches []result.Match, raw bool) Table {
	t := Table{Headers: []string{"kind", "entity", "field", "value", "rows", "match"}, Numeric: []bool{4: true}, Rigid: []bool{0: true, 5: true}}
	if raw {
		t.Headers = append(t.Headers, "description")
	} else if slices.ContainsFunc(matches, func(m result.Match) bool { return m.Description != "" }) {
		t.Headers[3] = "value or description"
	}
	for _, m := range matches {
		value, rows, how := m.Value, "", string(m.Match)
		switch isValue := m.Kind == result.ValueMatch; {
		case isValue && raw:
			rows = fmt.Sprint(m.Rows)
		case isValue:
			value, rows = Text(catalog.Value{Kind: catalog.String, Text: m.Value}), humanize.Comma(m.Rows)
		case !raw:
			value = m.Description
		}
		if m.ValueCut {
			value += "…"
		}
		if m.In != "" {
			how += " in " + strings.Join(catalog.Words(m.In), " ")
		}
		row := []string{string(m.Kind), m.Entity, m.Field, value, rows, how, m.Description}
		t.Rows = append(t.Rows, row[:len(t.Headers)])
	}
	return t
}

var omissions = map[result.Omission]string{
	result.OutOfTime: "for want of time", result.Unreadable: "as it can't be read", result.Withheld: "as withheld from this role",
	result.Broken: "as its definition does not bind",
}

// Searched writes what a search says about itself.
func (s Screen) Searched(found *result.Search) {
	shown, searched := Count(found.Total, "match"), found.Searched
	if found.Offset > 0 {
		shown = fmt.Sprintf("%s–%s of %s", humanize.Comma(found.Offset+1), humanize.Comma(found.Offset+int64(found.Returned)), shown)
	} else if found.Truncated {
		shown = fmt.Sprintf("%s of %s", humanize.Comma(int64(found.Returned)), shown)
	}
	s.Heading("%s, in the names of %s and the values of %s", shown, Count(int64(searched.Entities), "entity"), Count(int64(searched.Fields), "text field"))
	s.searchFreshness(found)
	if found.Restricted {
		s.Warn("This role sees only some of the entities or rows.")
	}
	s.named(found.Definitions)
	s.uncovered(searched)
	s.Notices(found.Noticed, nil)
	if found.NextPageToken != nil {
		s.Line("For more, add -n N, or go on with")
		s.Command("--page-token %s", *found.NextPageToken)
	}
}

// searchFreshness dates the entities that have a match, or else the oldest, and warns of any that is out of date.
func (s Screen) searchFreshness(found *result.Search) {
	for i, f := range found.Freshness {
		if i == 0 || slices.ContainsFunc(found.Matches, func(m result.Match) bool { return m.Entity == f.Entity }) {
			s.Freshness([]result.Freshness{f}, found.Notices)
		} else {
			s.OutOfDate(f)
		}
	}
}

func (s Screen) uncovered(searched result.Searched) {
	others := searched.FieldsNotCovered
	for _, u := range searched.NotCovered {
		if u.Reason == result.NotText {
			continue
		}
		what := u.Entity
		if len(u.Fields) > 0 {
			what = strings.Join(u.Fields, ", ") + andMore(u.FieldsCount, len(u.Fields)) + " of " + what
		}
		if u.Reason == result.InView {
			s.line(faint, "", fmt.Sprintf("Not searched, unless --entity names the view: the values of %s.", what))
		} else {
			s.Warn("Not searched, %s: %s.", omissions[u.Reason], what)
		}
		others -= max(len(u.Fields), u.FieldsCount)
	}
	// Fields that are not text are listed last, so once one is, all the others are such.
	switch last := len(searched.NotCovered) - 1; {
	case others == 0:
	case last >= 0 && searched.NotCovered[last].Reason == result.NotText:
		s.line(faint, "", fmt.Sprintf("Not searched, as not text: the values of %s.", Count(int64(others), "field")))
	default:
		s.Warn("Not searched: the values of %s; --entity names them.", Count(int64(others), "more field"))
	}
}
