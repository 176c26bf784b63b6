// Package message holds what a notice or an error says, as data: a fact and a
// remedy. An agent knows Candor by JSON keys and tools, and a person by flags and
// commands, so a phrase refers to those by [Term], and each [Face] words them.
package message

import (
	"fmt"
	"strings"
)

// Message is a fact and what to do about it.
type Message struct {
	Fact Phrase
	// Report is what an agent should pass on. A person who reads the fact has no use for it.
	Report Phrase
	Remedy Phrase
	// Note is a sentence of its own, after the rest.
	Note Phrase
	// Asked is the name that was not found, if that is the fact. A face may offer the nearest in its place.
	Asked string
}

// Phrase is part of a sentence, without its final stop.
type Phrase struct {
	format string
	args   []any
}

// Phrasef returns a phrase. An argument that is a [Term], a [NullTest], a [SampleJoin], a [UseAllowed],
// another Phrase or a whole [Message] is left for a face to word.
func Phrasef(format string, args ...any) Phrase { return Phrase{format, args} }

// IsZero reports whether the phrase was never given.
func (p Phrase) IsZero() bool { return p.format == "" }

// Fact starts a message.
func Fact(format string, args ...any) Message { return Message{Fact: Phrasef(format, args...)} }

// Tell says what an agent should pass on.
func (m Message) Tell(format string, args ...any) Message {
	m.Report = Phrasef(format, args...)
	return m
}

// Fix gives the remedy.
func (m Message) Fix(format string, args ...any) Message {
	m.Remedy = Phrasef(format, args...)
	return m
}

// Face is a way of wording messages. The zero Face is the agent's.
type Face struct {
	// Terms holds the words that differ from the agent's.
	Terms map[Term]string
	// NullTest words the condition that finds a field's nulls.
	NullTest func(field string) string
	// SampleJoin words a join to an entity.
	SampleJoin func(to string) string
	// Direct means that the reader passes nothing on.
	Direct bool
	// ListsChoices means that the face shows the allowed choices itself, so a remedy need not point to them.
	ListsChoices bool
}

// Word returns a message as one sentence, and then its note.
func (f Face) Word(m Message) string {
	var advice []string
	if !m.Report.IsZero() && !f.Direct {
		advice = append(advice, f.phrase(m.Report))
	}
	saidByList := f.ListsChoices && m.Remedy.onlyPointsToChoices()
	if !m.Remedy.IsZero() && !saidByList {
		advice = append(advice, f.phrase(m.Remedy))
	}
	text := strings.TrimSuffix(f.phrase(m.Fact), ".")
	if advice != nil {
		text += "; " + strings.Join(advice, ", and ")
	}
	if !m.Note.IsZero() {
		text += ". " + f.phrase(m.Note)
	}
	return text + "."
}

// Reword words the parts of what an agent is told. If they don't add up to that
// text, as when it was stored without them or has been changed since, the text stands.
func (f Face) Reword(text string, parts Message) string {
	if parts.String() != strings.TrimSuffix(text, ".")+"." {
		return text
	}
	return f.Word(parts)
}

func (p Phrase) onlyPointsToChoices() bool {
	if p.format != "%s" || len(p.args) != 1 {
		return false
	}
	_, points := p.args[0].(UseAllowed)
	return points
}

func (f Face) phrase(p Phrase) string {
	args := make([]any, len(p.args))
	for i, arg := range p.args {
		args[i] = arg
		switch arg := arg.(type) {
		case Term:
			if word, differs := f.Terms[arg]; differs {
				args[i] = word
			}
		case NullTest:
			if f.NullTest != nil {
				args[i] = f.NullTest(string(arg))
			}
		case SampleJoin:
			if f.SampleJoin != nil {
				args[i] = f.SampleJoin(string(arg))
			}
		case Phrase:
			args[i] = f.phrase(arg)
		case Message:
			args[i] = f.Word(arg)
		}
	}
	return fmt.Sprintf(p.format, args...)
}

// String words a message for an agent.
func (m Message) String() string { return Face{}.Word(m) }
