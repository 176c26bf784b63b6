package tabular

import (
	"bytes"
	"slices"
)

// skipTitles drops the records above the table from the sample, unless they may be more than titles.
func (g *grid) skipTitles() error {
	top, unsure := findTop(g.sample, !g.opts.NoHeader)
	if unsure {
		return badLine(g.part.Label, g.sample[0].line, "may be a title or the name of a single column").
			Fix("give --skip-lines %d if it is a title, or else a --delimiter that the values lack", g.sample[top].line-1)
	}
	if g.opts.HeaderRows > 1 {
		top = raiseTop(g.sample, top, g.opts.HeaderRows)
	}
	for _, doubt := range titleDoubts {
		if err := doubt(g, g.sample[:top], g.sample[top:]); err != nil {
			return err
		}
	}
	if top > 0 {
		g.skipped(int64(g.sample[top].line-1), "--skip-lines", "above the table")
	}
	g.sample = g.sample[top:]
	return nil
}

// raiseTop moves the top up to the sparse first rows of a header that is known to have several.
func raiseTop(sample []*record, top, rows int) int {
	found, said := headerRows(sample[top:])
	if said == isRow {
		found = 1
	}
	for ; found < rows && top > 0 && !sample[top-1].blank(); found++ {
		takesRow := top+rows > len(sample) || slices.ContainsFunc(sample[top+rows-1].cells, isDatum)
		if !takesRow && !namesGroups(sample[top-1]) {
			break
		}
		top--
	}
	return top
}

// namesGroups reports whether a record is more than a label in the first cell.
func namesGroups(r *record) bool { return r.used() > 1 }

// Each of titleDoubts refuses a kind of file in which skipping the titles may lose data or names.
var titleDoubts = []func(g *grid, titles, table []*record) error{
	(*grid).unreadableTitle,
	(*grid).tableAmongTitles,
	(*grid).groupsAboveHeader,
	(*grid).titleForHeader,
}

func (g *grid) unreadableTitle(titles, _ []*record) error {
	if i := slices.IndexFunc(titles, func(r *record) bool { return r.fault != "" }); i >= 0 {
		return g.unreadableTop(titles[i])
	}
	return nil
}

func (g *grid) unreadableTop(r *record) error {
	return badLine(g.part.Label, r.line, r.fault).Fix("mend it, or pass over it with --skip-lines")
}

// tableAmongTitles finds names above two or more rows of numbers.
func (g *grid) tableAmongTitles(titles, table []*record) error {
	for i, r := range titles {
		if i > 0 && titles[i-1].filled() > 1 || r.filled() < 2 || r.label()[0] == '#' || bytes.HasSuffix(r.label(), []byte(":")) {
			continue
		}
		end := i + 1
		for end < len(titles) && titles[end].filled() > 1 {
			end++
		}
		rows := titles[i+1 : end]
		wordy := slices.ContainsFunc(rows, func(r *record) bool { return !slices.ContainsFunc(r.cells, isValue) })
		if len(rows) > 1 && !wordy && headsData(titles[i:end]) {
			return g.secondTable(table[0])
		}
	}
	return nil
}

// groupsAboveHeader finds a last title that tells the header's repeated names apart, or names its first column and a group.
func (g *grid) groupsAboveHeader(titles, table []*record) error {
	if len(titles) == 0 || g.opts.NoHeader || g.opts.HeaderRows > 0 {
		return nil
	}
	upper := titles[len(titles)-1]
	mergedDown := len(upper.at(0).text) > 0 && len(table[0].at(0).text) == 0 && len(upper.cells) >= table[0].used() &&
		!bytes.HasSuffix(upper.label(), []byte(":"))
	if !namesGroups(upper) || !mergedDown && !hasRepeats(joinNames(table[:1])) || hasRepeats(joinNames([]*record{upper, table[0]})) {
		return nil
	}
	return badLine(g.part.Label, upper.line, "may be a title or the upper row of the header").
		Fix("give --header-rows 2 to join it to the names, or --skip-lines %d if it is a title", table[0].line-1)
}

// titleForHeader finds a header that is one phrase, above a full record.
func (g *grid) titleForHeader(_, table []*record) error {
	header := table[0]
	if g.opts.NoHeader || g.opts.HeaderRows > 0 || len(table) < 2 || header.used() != 1 || len(header.cells) < 2 ||
		table[1].filled() < 2 || !prose().Match(header.label()) && table[1].filled() < 3 {
		return nil
	}
	return badLine(g.part.Label, header.line, "may be a title or a header that names one column").
		Fix("give --skip-lines %d if it is a title, or --header-rows 1 if it is the header", header.lastLine)
}
