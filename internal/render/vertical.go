package render

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Vertical writes each row as a block with a line for each column. No value is cut: a long one is wrapped.
func (s Screen) Vertical(t Table) {
	names, width := make([]string, len(t.Headers)), 0
	for column, header := range t.Headers {
		names[column] = Safe(header)
		width = max(width, ansi.StringWidth(names[column]))
	}
	room := 0 // which wraps nothing
	if s.Width > 0 {
		width = min(width, s.Width*2/3)
		names, room = shorten(names, width), s.Width-width-gap
	}
	for i, row := range t.Rows {
		if i > 0 {
			fmt.Fprintln(s)
		}
		for column, text := range row {
			if text == "" && t.Noted && column == len(row)-1 {
				continue
			}
			name := names[column]
			for line := range strings.SplitSeq(ansi.Wrap(Safe(text), room, ""), "\n") {
				if line == Null {
					line = s.styled(faint, line)
				}
				padding := strings.Repeat(" ", width-ansi.StringWidth(name)+gap)
				fmt.Fprintln(s, strings.TrimRight(s.styled(bold, name)+padding+line, " "))
				name = ""
			}
		}
	}
}

// NoRoom says which columns a table left out.
func (s Screen) NoRoom(hidden []string) {
	const most, nameWidth = 3, 30
	if len(hidden) > 0 {
		named := shorten(hidden, nameWidth)[:min(len(hidden), most)]
		s.Warn("No room for %s%s; --format vertical shows every column.", strings.Join(named, ", "), andMore(len(hidden), most))
	}
}
