package render

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/charmbracelet/x/ansi"
)

// Table is text in columns.
type Table struct {
	Headers []string
	// Numeric marks the columns that align right, and that are never cut.
	Numeric []bool
	// Rigid marks further columns that are never cut.
	Rigid []bool
	Rows  [][]string
	// Noted means that the last column discloses something, so it is never cut or left out.
	Noted bool
}

const (
	gap = 2
	// narrowest is the least that a column of text is cut to.
	narrowest = 14
)

func marked(marks []bool, column int) bool { return column < len(marks) && marks[column] }

// Table writes a table that fits the screen, and returns the headers of the columns that had no room.
func (s Screen) Table(t Table) (hidden []string) {
	cells := make([][]string, len(t.Rows)+1)
	for i, row := range append([][]string{t.Headers}, t.Rows...) {
		for _, text := range row {
			cells[i] = append(cells[i], Safe(text))
		}
	}
	widths := s.fit(t, cells)
	if len(widths) == 0 {
		return nil
	}
	if last := len(t.Headers) - 1; t.Noted && (len(widths) <= last || slices.ContainsFunc(cells, func(row []string) bool { return ansi.StringWidth(row[last]) > widths[last] })) {
		return s.footnoted(t)
	}
	cells = cut(cells, widths)
	drawn := table.New().Headers(cells[0]...).Rows(cells[1:]...).Wrap(false).
		BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false).BorderHeader(s.Width > 0).
		StyleFunc(func(row, column int) lipgloss.Style {
			style := lipgloss.NewStyle().PaddingLeft(min(column, 1) * gap)
			if marked(t.Numeric, column) {
				style = style.Align(lipgloss.Right)
			}
			return style.Bold(s.Colour && row == table.HeaderRow).Faint(s.Colour && row != table.HeaderRow && cells[row+1][column] == Null)
		})
	for line := range strings.Lines(drawn.String()) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			fmt.Fprintln(s, line)
		}
	}
	return t.Headers[len(widths):]
}

// cut returns the headers and rows of the columns that have room, each within its width.
func cut(cells [][]string, widths []int) [][]string {
	short := make([][]string, len(cells))
	for column, width := range widths {
		var values []string
		for _, row := range cells[1:] {
			values = append(values, row[column])
		}
		header := cells[0][column]
		if ansi.StringWidth(header) > width {
			header = shorten(cells[0], width)[column]
		}
		for i, text := range append([]string{header}, shorten(values, width)...) {
			short[i] = append(short[i], text)
		}
	}
	return short
}

// footnoted writes a table with its notes below it, each under a number.
func (s Screen) footnoted(t Table) (hidden []string) {
	var notes []string
	last := len(t.Headers) - 1
	short := Table{Headers: append([]string{""}, t.Headers[:last]...), Numeric: append([]bool{true}, t.Numeric...), Rigid: append([]bool{true}, t.Rigid...)}
	for _, row := range t.Rows {
		mark := ""
		if row[last] != "" {
			if !slices.Contains(notes, row[last]) {
				notes = append(notes, row[last])
			}
			mark = fmt.Sprintf("[%d]", slices.Index(notes, row[last])+1)
		}
		short.Rows = append(short.Rows, append([]string{mark}, row[:last]...))
	}
	hidden = s.Table(short)
	for i, note := range notes {
		s.Line("[%d] %s", i+1, note)
	}
	return hidden
}

// fit returns the width of each column that has room. It takes room from the widest text first.
func (s Screen) fit(t Table, cells [][]string) (widths []int) {
	var least []int
	used, needed := -gap, -gap
	for column := range t.Headers {
		width := 1
		for _, row := range cells {
			width = max(width, ansi.StringWidth(row[column]))
		}
		floor := min(width, max(narrowest, min(ansi.StringWidth(cells[0][column]), 2*narrowest)))
		if marked(t.Numeric, column) || marked(t.Rigid, column) {
			floor = width
		}
		if needed += floor + gap; s.Width > 0 && needed > s.Width && column > 0 {
			break
		}
		if s.Width > 0 {
			width, floor = min(width, s.Width), min(floor, s.Width)
		}
		widths, least, used = append(widths, width), append(least, floor), used+width+gap
	}
	for ; s.Width > 0 && used > s.Width; used-- {
		spare := slices.Clone(widths)
		for column := range spare {
			if widths[column] == least[column] {
				spare[column] = 0
			}
		}
		widths[slices.Index(spare, slices.Max(spare))]--
	}
	return widths
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "&", `\&`, "[", `\[`, "*", `\*`, "_", `\_`, "`", "\\`", "~", `\~`)

// Markdown writes a table in which no cell is markup.
func (s Screen) Markdown(t Table) {
	rule := make([]string, len(t.Headers))
	for column := range rule {
		if rule[column] = "---"; marked(t.Numeric, column) {
			rule[column] = "--:"
		}
	}
	for _, row := range slices.Concat([][]string{t.Headers, rule}, t.Rows) {
		for _, text := range row {
			fmt.Fprint(s, "| ", markdownEscapes.Replace(Safe(text)), " ")
		}
		fmt.Fprintln(s, "|")
	}
}
