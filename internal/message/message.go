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
}

// Phrase is part of a sentence, without its final stop.
type Phrase struct {
	format string
	args   []any
}

// Phrasef returns a phrase. An argument that is a [Term] or a [NullTest] is left for a face to word.
func Phrasef(format string, args ...any) Phrase { return Phrase{format, args} }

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
	// Direct means that the reader passes nothing on.
	Direct bool
}

// Word returns a message as one sentence.
func (f Face) Word(m Message) string {
	var advice []string
	if m.Report.format != "" && !f.Direct {
		advice = append(advice, f.phrase(m.Report))
	}
	if m.Remedy.format != "" {
		advice = append(advice, f.phrase(m.Remedy))
	}
	if advice == nil {
		return strings.TrimSuffix(f.phrase(m.Fact), ".") + "."
	}
	return f.phrase(m.Fact) + "; " + strings.Join(advice, ", and ") + "."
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
		}
	}
	return fmt.Sprintf(p.format, args...)
}

// String words a message for an agent.
func (m Message) String() string { return Face{}.Word(m) }
