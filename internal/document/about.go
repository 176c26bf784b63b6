package document

import (
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/internal/render"
)

// aboutRow is a line of the About sheet.
type aboutRow struct {
	label, text string
	look        look
}

const labelWidth, textWidth = 22, 100

func (w *Workbook) say(label string, texts ...string) {
	for _, text := range texts {
		w.about = append(w.about, aboutRow{label: label, text: text})
	}
}

func (w *Workbook) sayQuestion(title string) {
	if len(w.about) > 0 {
		w.say("", "")
	}
	w.about = append(w.about, aboutRow{"Question", render.Safe(title), look{head: true}})
}

func (w *Workbook) sayWarning(label, text string) {
	w.about = append(w.about, aboutRow{label, text, look{fill: warningFill}})
}

// AddFailure says in About why a question has no sheet.
func (w *Workbook) AddFailure(title, why string) {
	w.sayQuestion(title)
	w.sayWarning("Not answered", render.Safe(why))
}

func (w *Workbook) describe(s *Sheet, said *account) {
	w.sayQuestion(s.title)
	w.say("Sheet", s.name)
	w.say("Result", said.Summary...)
	w.say("Scope", said.Scope...)
	for _, c := range said.Caveats {
		w.sayWarning("Notice", c.Text)
		w.say("", c.Remedies...)
	}
	for _, f := range s.page.Freshness {
		w.say("Snapshot of "+render.Safe(f.Entity), f.SnapshotAt.UTC().Format(time.RFC3339))
	}
	for _, d := range said.Definitions {
		w.say("Definition", d.Name+": "+d.Text)
	}
	w.say("Data", said.Details...)
	w.say("Request", said.Request)
}

func (w *Workbook) writeAbout() error {
	rows := w.about
	if w.title != "" {
		rows = append([]aboutRow{{"Report", render.Safe(w.title), look{bold: true}}, {}}, rows...)
	}
	if err := w.printOneWide(aboutSheet); err != nil {
		return err
	}
	out, err := w.file.NewStreamWriter(aboutSheet)
	if err != nil {
		return err
	}
	for i, width := range []float64{labelWidth, textWidth} {
		if err := out.SetColWidth(i+1, i+1, width); err != nil {
			return err
		}
	}
	for i, r := range rows {
		r.look.wrap = true
		text, err := w.cell(asText(r.text), r.look)
		if err != nil {
			return err
		}
		r.look.bold = true
		label, err := w.cell(asText(r.label), r.look)
		if err != nil {
			return err
		}
		// Not every spreadsheet fits a row to its wrapped text.
		lines := 1 + max(ansi.StringWidth(r.text)/textWidth, ansi.StringWidth(r.label)/labelWidth)
		height := excelize.RowOpts{Height: min(float64(15*lines+2), excelize.MaxRowHeight)}
		if err := out.SetRow(fmt.Sprint("A", i+1), []any{label, text}, height); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (w *Workbook) printOneWide(sheet string) error {
	if err := w.file.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}); err != nil {
		return err
	}
	return w.file.SetPageLayout(sheet, &excelize.PageLayoutOptions{FitToWidth: new(1), FitToHeight: new(0)})
}
