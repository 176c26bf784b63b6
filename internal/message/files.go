package message

import (
	"slices"
	"strings"
)

// StoreTerm is advice that needs a store. Unlike a [Term], it is worded alike by every face, and differs for a file that is only asked about.
type StoreTerm string

// The advice, as it is given about an entity.
const (
	LoadAgain   StoreTerm = "load it again"
	OrAllSheets StoreTerm = ", or load them all with --all-sheets"
	OrAllTables StoreTerm = ", or give the file's path without --as"
	OrExpectGap StoreTerm = ", or if nothing happened then, expect it in candor.yaml"
	DeclareLink StoreTerm = "if it is right, have it declared in candor.yaml"
)

var fileTerms = map[StoreTerm]string{
	LoadAgain:   "ask again",
	OrAllSheets: "",
	OrAllTables: "",
	OrExpectGap: ", unless nothing happened then",
	DeclareLink: "if it is wrong, name the fields with --join",
}

// LoadApart is the remedy for files that are not parts of one table. Its value is a pattern that
// matches each of them, or "" if they were named one by one.
type LoadApart string

func (pattern LoadApart) String() string {
	if pattern == "" {
		return "to load each file as an entity, leave out --as"
	}
	return "to load each file as an entity, end the path with " + string(pattern)
}

// AboutFiles returns a text and its parts with only the advice that needs no store. As with [Face.Reword],
// a text stands if the parts don't add up to it.
func AboutFiles(text string, parts Message) (string, Message) {
	if parts.String() != text {
		return text, parts
	}
	parts = parts.aboutFiles()
	return parts.String(), parts
}

func (m Message) aboutFiles() Message {
	m.Fact, m.Remedy = m.Fact.aboutFiles(), m.Remedy.aboutFiles()
	return m
}

func (p Phrase) aboutFiles() Phrase {
	args := slices.Clone(p.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case StoreTerm:
			args[i] = fileTerms[arg]
		case LoadApart:
			args[i] = "ask about one of them"
			if strings.Contains(strings.ToLower(string(arg)), ".zip/*") {
				args[i] = "choose one with --member"
			}
		case Phrase:
			args[i] = arg.aboutFiles()
		case Message:
			args[i] = arg.aboutFiles()
		}
	}
	return Phrase{p.format, args}
}
