package tabular

import "slices"

// mostSummaries bounds the lines of totals and other statistics below a table.
const mostSummaries = 12

// mayBeFooter reports whether a full-width record should wait to see if rows follow it.
func mayBeFooter(r *record) bool {
	label := r.cells[0].text
	if len(label) > 0 && isDigit(label[0]) && len(r.cells[len(r.cells)-1].text) > 0 && r.computedFrom == 0 {
		return false // the common case, settled cheaply
	}
	return len(label) == 0 || r.used() == 1 || r.computedFrom > 0 || labelsFooter(label)
}

// footer releases the waiting records that are rows, and returns the rest: summaries, then notes.
func (g *grid) footer() ([]*record, error) {
	if g.opts.SkipFooter != nil && *g.opts.SkipFooter == 0 {
		rows := len(g.waiting)
		for rows > 0 && g.waiting[rows-1].blank() {
			rows--
		}
		err := g.release(rows)
		return g.waiting, err
	}
	rows, err := g.aboveNotes()
	if err != nil {
		return nil, err
	}
	var last *record
	for ; rows > 0; rows-- {
		if last = g.waiting[0]; rows <= mostSummaries && !last.blank() {
			switch said := g.judgeSummaries(g.waiting[:rows]); {
			case said == isNoRow:
				return g.waiting, nil
			case said == isUnsure && g.opts.SkipFooter == nil:
				return nil, g.doubtFooter(last, "a summary of the rows above")
			}
		}
		if err := g.release(1); err != nil {
			return nil, err
		}
	}
	if last != nil && totalLabel().Match(last.label()) && g.rows > 2 && last.filled() > 1 && slices.ContainsFunc(last.cells, isValue) {
		g.keepLastRow(last.line, "is labelled like a total but is not the sum of the rows above")
	} else {
		g.doubtLastRow()
	}
	return g.waiting, nil
}

// aboveNotes counts the waiting records above the notes, which run from the first of them to the end. A row after one makes it a row too.
func (g *grid) aboveNotes() (int, error) {
	rows, apart := len(g.waiting), false
	var doubted *record
	for i, r := range g.waiting {
		if r.blank() {
			rows, apart = min(rows, i), apart || !g.habits.doubleSpaced
			continue
		}
		switch said := decide(noteRules, ending{r, g.habits, g.width, apart, g.column(0).mostlyText()}); {
		case said == isNoRow:
			rows, apart = min(rows, i), true
		case said == isUnsure && g.opts.SkipFooter == nil:
			if doubted == nil {
				doubted = r
			}
		default:
			rows, apart, doubted = len(g.waiting), false, nil
		}
	}
	if doubted != nil {
		return 0, g.doubtFooter(doubted, "a note")
	}
	return rows, nil
}

// doubtFooter refuses a waiting record that may be a row, or something else.
func (g *grid) doubtFooter(r *record, other string) error {
	end := r.lastLine
	for _, below := range g.waiting {
		if !below.blank() {
			end = below.lastLine
		}
	}
	return badLine(g.part.Label, r.line, "may be a row or "+other).
		Fix("give --skip-footer %d to leave it out, or --skip-footer 0 if it is a row", end-r.line+1)
}
