package tabular

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// takeHeader moves the header out of the sample, and returns the columns' names.
func (g *grid) takeHeader() ([]string, error) {
	first := g.sample[0]
	if g.opts.NoHeader {
		names := make([]string, len(first.cells))
		for i := range names {
			names[i] = fmt.Sprint("column_", i+1)
		}
		g.named = len(names)
		return names, nil
	}
	rows, err := g.countHeaderRows()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(first.cells, isDatum) && g.opts.HeaderRows == 0 && !headsData(g.sample) && !datesHeadNumbers(g.sample) {
		g.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.HeaderLikeData, Flag: "--no-header",
			Message: message.Fact("Line %d was taken as the header, though it looks like data", first.line).
				Fix("if it is a row, load again with --no-header").String(),
		})
	}
	g.headers, g.header, g.sample = g.sample[:rows], g.sample[rows-1], g.sample[rows:]
	for _, r := range g.headers {
		if r.fault != "" {
			return nil, g.unreadableTop(r)
		}
		g.named = max(g.named, r.used())
	}
	g.irregular = g.irregular || rows > 1
	return joinNames(g.headers), nil
}

func (g *grid) countHeaderRows() (int, error) {
	if given := g.opts.HeaderRows; given > len(g.sample) {
		return 0, catalog.Errorf(catalog.BadInput, "%s has fewer than the %d rows of --header-rows", catalog.Quote(g.part.Label), given).
			Fix("give a smaller number")
	} else if given > 0 {
		return given, nil
	}
	switch rows, said := headerRows(g.sample); said {
	case isUnsure:
		return 0, badLine(g.part.Label, g.sample[1].line, "may be a row or more of the header, such as units").
			Fix("give --header-rows %d to join it to the names, or --header-rows 1 if it is a row", rows)
	case isNoRow:
		g.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.HeaderJoined, Flag: "--header-rows",
			Message: message.Fact("Line %d%s was taken as more of the header, and joined to the names", g.sample[1].line, g.of()).
				Fix("if it is a row, load again with --header-rows 1").String(),
		})
		return rows, nil
	default:
		return 1, nil
	}
}

// joinNames joins each column's parts with a space. A blank upper cell takes the
// one to its left, as a merged cell would, but not past the start of a group above it.
func joinNames(rows []*record) []string {
	width := 0
	for _, r := range rows {
		width = max(width, len(r.cells))
	}
	names, carried := make([]string, width), make([]string, len(rows))
	for i := range names {
		named := false
		for n, r := range rows {
			part := string(bytes.TrimSpace(bytes.TrimPrefix(r.at(i).text, []byte("\uFEFF"))))
			if part != "" || named || n == len(rows)-1 {
				carried[n] = part
			}
			named = named || part != ""
		}
		if named {
			names[i] = strings.Join(slices.DeleteFunc(slices.Clone(carried), func(part string) bool { return part == "" }), " ")
		}
	}
	return names
}

// repeatsHeader reports whether a record is a line of the header again.
func (g *grid) repeatsHeader(r *record) bool {
	for _, header := range g.headers {
		if g.width > 1 && slices.EqualFunc(r.cells, header.cells, sameName) {
			return true
		}
	}
	return false
}

// sameName compares a cell with the header's. Files that were joined end to end keep their byte-order marks.
func sameName(c, name cell) bool {
	if rest, marked := bytes.CutPrefix(c.text, []byte("\uFEFF")); marked {
		c.text = bytes.Trim(rest, `"`)
	}
	return bytes.Equal(c.text, name.text)
}
