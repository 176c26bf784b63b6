package tabular

import "slices"

// ruling is what a rule makes of a record.
type ruling int

const (
	// passes leaves the record to the next rule.
	passes ruling = iota
	isRow
	isNoRow
	isUnsure
)

// decide gives the ruling of the first rule that has one. With none, the record is a row.
func decide[T any](rules []func(T) ruling, of T) ruling {
	for _, rule := range rules {
		if said := rule(of); said != passes {
			return said
		}
	}
	return isRow
}

func when(applies bool, said ruling) ruling {
	if applies {
		return said
	}
	return passes
}

// ending is a record below the last certain row, which may be a note.
type ending struct {
	*record
	habits
	width int
	// apart means that a note is above it, or a blank line in a file that has none between its rows.
	apart bool
	// firstIsText means that the table's first column could hold any words.
	firstIsText bool
}

// habits are what the first rows do that would otherwise mark a note.
type habits struct{ footnoteMarks, noteLabels, sentences, doubleSpaced bool }

func habitsOf(sample []*record, named int) (h habits) {
	rows, spaced := 0, 0
	for i, r := range sample {
		if r.filled() < 2 || len(r.cells) < named {
			continue
		}
		if rows++; i > 0 && sample[i-1].blank() {
			spaced++
		}
		h.footnoteMarks, h.sentences = h.footnoteMarks || footnote().Match(r.label()), h.sentences || sentence().Match(r.label())
		h.noteLabels = h.noteLabels || noteLabel().Match(r.label()) && slices.ContainsFunc(r.cells, isDatum)
	}
	h.doubleSpaced = spaced > 1 && 2*spaced >= rows
	return h
}

// A record that these leave as a row, but that does not fit the table, is a bad row.
var noteRules = []func(ending) ruling{
	ending.neverNote,
	ending.cutOffLikeNote,
	ending.announced,
	ending.footnoted,
	ending.holdsData,
	ending.setApart,
	ending.cutOff,
	ending.wordsBelowValues,
	ending.loneSentence,
}

func (e ending) short() bool { return len(e.cells) < e.width }
func (e ending) lone() bool  { return e.filled() == 1 }

// neverNote keeps a record that can't be read, and any line of a single column.
func (e ending) neverNote() ruling { return when(e.fault != "" || e.width == 1, isRow) }

// cutOffLikeNote keeps a cut record that starts as a note would, if rows start so too, or it has a mark and further values.
func (e ending) cutOffLikeNote() ruling {
	if e.apart || !e.firstIsText {
		return passes
	}
	return when(e.cutOff() == isRow && (e.noteLabels || !e.lone() && footnote().Match(e.label())), isRow)
}

// announced knows a note by its first words, such as "Source:".
func (e ending) announced() ruling {
	outOfPlace := e.apart || !e.firstIsText
	return when(noteLabel().Match(e.label()) && (outOfPlace || e.short() || e.lone()) || noteOpening().Match(e.label()) && outOfPlace, isNoRow)
}

// footnoted knows a note by its mark, such as (1) or *, unless rows start so too.
func (e ending) footnoted() ruling {
	wordsOnly := e.lone() || e.short() && !slices.ContainsFunc(e.cells, isDatum)
	return when(wordsOnly && !e.footnoteMarks && footnote().Match(e.label()), isNoRow)
}

// holdsData keeps a record with a number or date, or that is filled as a row is.
func (e ending) holdsData() ruling {
	return when(isValue(cell{text: e.label()}) || slices.ContainsFunc(e.cells, isDatum) || !e.short() && !e.lone(), isRow)
}

// setApart takes words below a blank line, or below another note.
func (e ending) setApart() ruling {
	return when(e.apart && (e.short() && e.lone() || prose().Match(e.label())), isNoRow)
}

// cutOff keeps a short record in which the file ends with no line end.
func (e ending) cutOff() ruling { return when(e.unended && e.short(), isRow) }

// wordsBelowValues takes words in a first column of numbers or dates.
func (e ending) wordsBelowValues() ruling {
	first := e.cells[0]
	words := !e.firstIsText && isName(first) && !isDigit(first.text[0])
	return when(words && (e.short() && e.lone() || prose().Match(first.text)), isNoRow)
}

// loneSentence doubts a sentence with nothing beside it, below rows that have none.
func (e ending) loneSentence() ruling {
	return when(!e.short() && !e.sentences && len(e.cells[0].text) > 0 && sentence().Match(e.label()), isUnsure)
}
