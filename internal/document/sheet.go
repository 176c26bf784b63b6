package document

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// sampleCells is how many cells are held back to choose a sheet's widths and formats by.
const sampleCells = 50_000

// Sheet takes one answer, a portion at a time.
type Sheet struct {
	book        *Workbook
	question    Question
	title, name string
	// page has the envelope, and no rows.
	page *result.Page
	zone *time.Location
	*display
	// out is nil until the sample is full.
	out     *excelize.StreamWriter
	written int
	// changed counts the cells that were altered, by heading.
	changed  map[change]map[string]int64
	headings []string
	// rightward marks the headings of numbers and dates.
	rightward []bool
}

// Sheet starts an answer's sheet, which is no part of the workbook until it has taken some rows or is finished.
func (w *Workbook) Sheet(q Question) *Sheet {
	return &Sheet{book: w, question: q, changed: map[change]map[string]int64{}}
}

// Started reports whether any of the sheet is in the workbook.
func (s *Sheet) Started() bool { return s.out != nil }

// Add takes the next rows. It refuses at once a result that no sheet could hold.
func (s *Sheet) Add(p *result.Page) error {
	p = WithRowTotals(s.question.Request, p)
	if s.page == nil {
		if err := s.begin(*p); err != nil {
			return err
		}
	}
	for _, item := range p.Rows {
		r := s.row(p, item)
		if s.Started() {
			if err := s.write(r); err != nil {
				return err
			}
			continue
		}
		if s.rows = append(s.rows, r); len(s.rows)*len(s.columns) >= sampleCells {
			if err := s.start(false); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Sheet) begin(p result.Page) error {
	p.Rows = nil
	s.page, s.display = &p, &display{table: newTable(s.question.Request, &p)}
	s.title = cmp.Or(s.question.Chart.Title, titleOf(s.question.Request, &p))
	rows, room := int64(p.Returned), int64(excelize.TotalRows-1)
	if s.totals != nil {
		room--
	}
	if rows > room {
		return catalog.Errorf(catalog.LimitExceeded, "The result has %s, and an Excel sheet has room for %s", render.Count(rows, "row"), humanize.Comma(room)).
			Fix("narrow or group it, or export it with --all as .csv or .parquet")
	}
	s.noted = true
	if n := len(s.header()); n > excelize.MaxColumns {
		return catalog.Errorf(catalog.LimitExceeded, "The result needs %s, and an Excel sheet has %s", render.Count(int64(n), "column"), humanize.Comma(excelize.MaxColumns)).
			Fix("name fewer fields, or export it with --all as .csv")
	}
	s.zone = render.Zone(&p)
	return nil
}

// values returns what goes under the header.
func (s *Sheet) values(r row) []stored {
	values := make([]stored, 0, len(s.headings))
	for i, c := range s.columns {
		at := r.cells[i]
		if c.compared {
			values = append(values, store(*cmp.Or(at.before, new(catalog.Value)), c, s.places[i], s.zone))
		}
		if at.standIn != "" {
			values = append(values, asText(at.standIn))
		} else {
			values = append(values, store(at.value, c, s.places[i], s.zone))
		}
	}
	if s.noted && r.note != "" {
		values = append(values, asText(r.note))
	}
	return values
}

func (s *Sheet) write(r row) error {
	var l look
	switch {
	case r.role == subtotal || r.role == total:
		l = look{bold: true, fill: bandFill}
	case r.unfinished:
		l.fill = warningFill
	}
	return s.put(s.values(r), l)
}

func (s *Sheet) put(values []stored, l look) (err error) {
	cells := make([]any, len(s.headings))
	for i := range cells {
		var v stored
		if i < len(values) {
			v = values[i]
		}
		if v.value == nil && l == (look{}) {
			continue
		}
		for _, how := range v.changes {
			if s.changed[how] == nil {
				s.changed[how] = map[string]int64{}
			}
			s.changed[how][s.headings[i]]++
		}
		own := l
		switch {
		case l.head && s.rightward[i] && s.filtered():
			own.align, own.indent = "right", 2
		case s.rightward[i] && (l.head || v.changes != nil):
			own.align = "right"
		case i > 0 && s.rightward[i-1] && !s.rightward[i]:
			own.align, own.indent = "left", 1
		}
		if cells[i], err = s.book.cell(v, own); err != nil {
			return err
		}
	}
	s.written++
	return s.out.SetRow("A"+strconv.Itoa(s.written), cells)
}

// Finish ends the sheet, and describes it in About. It returns the warnings that the envelope does not have.
func (s *Sheet) Finish() (warnings []string, err error) {
	if !s.Started() {
		err = s.start(true)
	} else if s.totals != nil {
		err = s.write(*s.totals)
	}
	if err != nil {
		return nil, err
	}
	said := accountOf(s.question, s.page.Envelope, s.table)
	alterations := s.alterations()
	for _, text := range alterations {
		said.warn("%s", text)
	}
	if s.totals != nil || s.subtotals {
		said.Details = append(said.Details, "Bold rows are totals, worked out from the data: leave them out of any sum of a column.")
	}
	if s.page.Changes != nil {
		said.Details = append(said.Details, "A row that changed has values only for the fields that its note names.")
	}
	s.book.describe(s, said)
	return append(s.warnings(&s.page.Envelope), alterations...), s.out.Flush()
}

func (s *Sheet) alterations() (said []string) {
	for _, how := range slices.Sorted(maps.Keys(s.changed)) {
		headings, count := result.Bounded(slices.Sorted(maps.Keys(s.changed[how])))
		for i, heading := range headings {
			headings[i] = render.Count(s.changed[how][heading], "cell") + " of " + catalog.Quote(heading)
		}
		if count > 0 {
			headings = append(headings, "and some of "+render.Count(int64(count-len(headings)), "more column"))
		}
		said = append(said, string(how)+": "+strings.Join(headings, ", ")+".")
	}
	return said
}
