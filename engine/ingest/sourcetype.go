package ingest

import (
	"regexp"
	"strings"
)

// sourceType is a DuckDB type, parsed from its name.
type sourceType struct {
	// name is LIST, STRUCT or MAP, or a scalar's whole name, such as DECIMAL(4,2).
	name string
	// members are a list's element, a struct's members, or a map's key and value.
	members []member
}

type member struct {
	name string
	sourceType
}

var (
	memberName = regexp.MustCompile(`^("(?:[^"]|"")*"|[^ ]+) `)
	scalarName = regexp.MustCompile(`^"?[A-Z_0-9 ]+"?(\(('(?:[^']|'')*'|[^')])*\))?`)
	listSuffix = regexp.MustCompile(`^\[\d*\]`)
)

// parseType reads the type at the start of text, and returns what follows it.
func parseType(text string) (t sourceType, rest string) {
	if name, inner, _ := strings.Cut(text, "("); name == "STRUCT" || name == "MAP" {
		t.name, rest = name, inner
		for more := true; more; rest, more = strings.CutPrefix(rest, ", ") {
			var m member
			if found := memberName.FindStringSubmatch(rest); name == "STRUCT" && found != nil {
				if m.name, rest = found[1], rest[len(found[0]):]; m.name[0] == '"' {
					m.name = strings.ReplaceAll(m.name[1:len(m.name)-1], `""`, `"`)
				}
			}
			m.sourceType, rest = parseType(rest)
			t.members = append(t.members, m)
		}
		rest = strings.TrimPrefix(rest, ")")
	} else {
		t.name = scalarName.FindString(text)
		rest = text[len(t.name):]
	}
	for suffix := listSuffix.FindString(rest); suffix != ""; suffix = listSuffix.FindString(rest) {
		t, rest = sourceType{name: "LIST", members: []member{{sourceType: t}}}, rest[len(suffix):]
	}
	return t, rest
}
