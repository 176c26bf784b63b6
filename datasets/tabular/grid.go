package tabular

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// maxWaiting bounds the records held back as a possible footer.
const maxWaiting = 200

// grid reads a table out of delimited text or a sheet, accounting for every
// record: it is a title, the header, a row, blank, rejected or a footer.
type grid struct {
	*pass
	from records
	// sample is the start of the file, read ahead to settle the layout.
	sample []*record
	// headers are the rows of the header, and header is the last of them.
	headers []*record
	header  *record
	habits  habits
	// A row has width cells. It may lack those past named, and have empty ones
	// past width: as many as usual, or any number if no row ends in a null.
	width, named, usual int
	neverEndsEmpty      bool
	waiting             []*record
	// gaps counts the empty lines between rows.
	gaps int64
	// gap is what has come since the last row of several values.
	gap gap
	// headerCase is the letter case of all the names, if the first rows are written otherwise.
	headerCase letterCase
	// firstLine is where the first row starts.
	firstLine int
	// swallowed is the first line of a record that could as well be several rows.
	swallowed int
	subtotals
}

// read passes on the rows that end by lastLine. If titled, the lines above the
// table have yet to be skipped.
func (g *grid) read(titled bool, lastLine int) error {
	for size := 0; len(g.sample) < sampleRecords && size < sampleBytes; {
		r, err := g.from.next()
		if err != nil {
			return err
		}
		if r == nil || r.lastLine > lastLine {
			break
		}
		if len(g.sample) > 0 || !r.blank() {
			g.sample = append(g.sample, r.clone())
			for _, c := range r.cells {
				size += len(c.text) + 1
			}
		}
	}
	if err := g.settle(titled); err != nil {
		return err
	}
	for {
		r, err := g.next()
		if err != nil {
			return err
		}
		if r == nil || r.lastLine > min(lastLine, g.lastRowLine) {
			return g.finish()
		}
		if err := g.take(r); err != nil {
			return err
		}
	}
}

func (g *grid) next() (*record, error) {
	if len(g.sample) == 0 {
		return g.from.next()
	}
	r := g.sample[0]
	g.sample = g.sample[1:]
	return r, nil
}

// settle finds the header, and the shape of a row.
func (g *grid) settle(titled bool) error {
	if len(g.sample) == 0 {
		return catalog.Errorf(catalog.BadInput, "%s has no table in it", catalog.Quote(g.part.Label)).
			Fix("export it again, or skip fewer lines")
	}
	if sheet, ok := g.from.(*sheet); ok {
		sheet.square(g.sample)
	}
	if titled {
		if err := g.skipTitles(); err != nil {
			return err
		}
	}
	first := g.sample[0]
	if first.fault != "" {
		return g.unreadableTop(first)
	}
	// DuckDB takes the first line break for the file's kind of line end, even within quotes.
	g.irregular = g.irregular || first.lastLine > 1
	names, err := g.takeHeader()
	if err != nil {
		return err
	}
	g.width, g.habits = len(names), habitsOf(g.sample, g.named)
	g.usual, _ = commonWidth(g.sample)
	g.headerCase = caseOfHeaderAlone(g.header, g.sample)
	g.before = make([]float64, g.width)
	g.neverEndsEmpty = g.width > 1 && !slices.ContainsFunc(g.sample, func(r *record) bool { return len(r.cells) >= g.width && !r.blank() && r.used() < g.width })
	return g.addColumns(names...)
}

func (g *grid) fits(r *record) bool {
	n := len(r.cells)
	return r.fault == "" && (n == g.width || n >= g.named && r.used() <= g.width && (n == g.usual || g.neverEndsEmpty))
}

// take passes a record on, or holds it back if the table may have ended.
func (g *grid) take(r *record) error {
	if r.blank() || !g.fits(r) || mayBeFooter(r) || len(g.waiting) > 0 && g.waiting[len(g.waiting)-1].blank() && prose().Match(r.label()) {
		if g.waiting = append(g.waiting, r.clone()); len(g.waiting) > maxWaiting {
			return g.release(1)
		}
		return nil
	}
	if err := g.release(len(g.waiting)); err != nil {
		return err
	}
	return g.accept(r)
}

// release passes on the first n waiting records, which are no footer.
func (g *grid) release(n int) error {
	for _, r := range g.waiting[:n] {
		labelled := g.fits(r) && (onlyTotal().Match(r.label()) || endsInTotal(r.label()) || r.computedFrom > 0)
		if labelled {
			g.seeSubtotal(r)
		}
		if err := g.accept(r); err != nil {
			return err
		}
		if labelled {
			g.startSection()
		}
	}
	g.waiting = g.waiting[n:]
	return nil
}

func (g *grid) accept(r *record) error {
	switch {
	case r.blank() && (len(r.cells) > 1 || g.width == 1):
		g.gaps++
		fallthrough
	case r.blank():
		g.irregular, g.gap.blank = true, g.rows > 0
		return nil
	case r.fault != "":
		return g.reject(r.line, r.fault, "mend it")
	case g.gap != gap{} && !g.rereading && g.startsTable(r):
		return g.secondTable(r)
	case g.repeatsHeader(r):
		g.repeats++
		g.irregular = true
		return nil
	case !g.fits(r):
		return g.rejectMisfit(r)
	}
	if g.rows == 0 {
		g.firstLine = r.line
	}
	lone := g.width > 1 && r.used() == 1
	g.gap = gap{blank: lone && g.gap.blank, label: lone}
	if r.lastLine > r.line && g.separator == '\t' && g.swallowed == 0 && g.swallowsRows(r) {
		g.swallowed = r.line
	}
	g.irregular = g.irregular || len(r.cells) != g.width
	return g.row(r.cells[:min(len(r.cells), g.width)], r.line, r.lastLine)
}

func (g *grid) rejectMisfit(r *record) error {
	fault := fmt.Sprintf("has %s where the table has %d", plural(int64(len(r.cells)), "value"), g.width)
	if r.unended && len(r.cells) < g.width {
		return g.reject(r.line, fault+", and the file ends there as if cut short", "fetch the file again, give --skip-footer 1 if that is a note")
	}
	if slices.ContainsFunc(r.cells, func(c cell) bool { return bytes.HasSuffix(c.text, []byte(`\`)) }) && g.opts.Escape == "" {
		fault += escapeHint
	}
	return g.reject(r.line, fault, "mend it, set the layout with --delimiter, --skip-lines or --skip-footer")
}

// swallowsRows reports whether each line of a record would be a row, if its quotes were ordinary text.
func (g *grid) swallowsRows(r *record) bool {
	var text []byte
	for _, c := range r.cells {
		text = append(append(text, c.text...), g.separator)
	}
	for line := range bytes.Lines(text[:len(text)-1]) {
		if bytes.Count(line, []byte{g.separator}) != g.width-1 {
			return false
		}
	}
	return g.width > 1
}

// finish decides which of the records still waiting are a footer.
func (g *grid) finish() error {
	if g.rereading {
		return g.release(len(g.waiting))
	}
	footer, err := g.footer()
	if err != nil {
		return err
	}
	g.irregular = g.irregular || len(footer) > 0
	if footer = slices.DeleteFunc(footer, (*record).blank); len(footer) > 0 {
		from := footer[0].line
		g.skipped(int64(footer[len(footer)-1].lastLine-from+1), "--skip-footer", fmt.Sprintf("of totals or notes below the table, from line %d", from))
	}
	g.noticeSubtotals()
	if g.swallowed > 0 {
		g.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.QuoteJoinsLines, Flag: "--no-quotes",
			Message: message.Fact("A quote on line %d%s joins lines that could each be a row", g.swallowed, g.of()).
				Fix("if quotes are ordinary text, load again with --no-quotes").String(),
		})
	}
	if g.gaps > 0 {
		g.skipped(g.gaps, "", "with no values")
	}
	if g.repeats > 0 {
		g.skipped(g.repeats, "", "repeating the header")
	}
	return nil
}
