package tabular

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/message"
)

// source is what has been learned from the parts read so far.
type source struct {
	ctx context.Context
	Job
	union   datasets.Union
	columns []*column
	passes  []*pass
	notices []catalog.Notice
	// parents holds the JSON keys that have held an object.
	parents    map[string]bool
	currencies currencies
	// records is the path to the rows in JSON, if they are not at the top.
	records string
	database
	// longest is the size of the longest record.
	longest int
	// phase has read done of the source's size bytes.
	phase      string
	done, size int64
}

// pass is one reading of one part.
type pass struct {
	*source
	index int
	part  datasets.Part
	opts  *datasets.Options
	// places and partition hold the column of each cell, and of each partition key.
	places, partition []int
	// typed lists the cells whose columns --type names.
	typed     []int
	separator byte
	// sheet is the part while it is read, if it is one.
	sheet *sheet
	// irregular means that the file is more than a header and rows of strict CSV.
	irregular bool
	// endsInDoubt means that the last row looks like a total, and was kept.
	endsInDoubt bool

	rows, rejected, repeats int64
	firstRejected           int
	// firstFault is what was wrong at firstRejected.
	firstFault string
	// lastLine is where the latest row starts, and rowsEnd where it ends.
	lastLine, rowsEnd int

	// A second reading gives its rows to write, and stops after lastRowLine.
	rereading   bool
	write       func(*pass, []cell) error
	lastRowLine int
}

func (s *source) read() error {
	s.phase, s.parents = "checking", map[string]bool{}
	for _, part := range s.Parts {
		s.size += part.Size
	}
	for i, part := range s.Parts {
		for _, c := range s.columns {
			c.startPart()
		}
		p := &pass{source: s, index: i, part: part, opts: &s.Options, lastRowLine: math.MaxInt}
		if err := p.run(); err != nil {
			return err
		}
		for j, at := range p.partition {
			if at >= 0 {
				s.columns[at].see(cell{text: []byte(part.Partition[j].Value)}, place{i, 1})
			}
		}
		s.passes = append(s.passes, p)
	}
	return s.noticeRejected()
}

func (s *source) noticeRejected() error {
	var rows, rejected int64
	for _, p := range s.passes {
		rows, rejected = rows+p.rows, rejected+p.rejected
	}
	if i := slices.IndexFunc(s.passes, func(p *pass) bool { return p.rejected > 0 }); i >= 0 {
		if p := s.passes[i]; rows == 0 {
			return badLine(p.part.Label, p.firstRejected, p.firstFault+", and no other row can be read either").
				Fix("mend the file or its flags, since --on-bad-row skip would leave nothing")
		}
		s.notices = slices.Insert(s.notices, 0, catalog.Notice{
			Code: catalog.RowsRejected, Flag: "--on-bad-row", Rows: rejected,
			Message: message.Fact("%s could not be read and went unloaded, the first at line %d%s",
				plural(rejected, "row"), s.passes[i].firstRejected, s.passes[i].of()).
				Fix("mend the file and load it again").String(),
		})
	}
	if len(s.keep()) == 0 {
		return catalog.Errorf(catalog.BadInput, "%s has no columns", catalog.Quote(s.Parts[0].Label)).Fix("export it again")
	}
	return nil
}

// reread gives write the same rows again.
func (s *source) reread(write func(*pass, []cell) error) error {
	s.phase, s.done, s.union = "converting", 0, datasets.Union{}
	for _, first := range s.passes {
		p := &pass{source: s, index: first.index, part: first.part, opts: first.opts, rereading: true, write: write, lastRowLine: first.rowsEnd, partition: first.partition}
		if err := p.run(); err != nil {
			return err
		}
		if p.rows != first.rows {
			return datasets.Changed(p.part.Label)
		}
	}
	return nil
}

func (p *pass) run() (err error) {
	p.union.Begin(p.part.Label)
	switch format := p.Formats[p.index]; format {
	case datasets.XLSX:
		err = p.readSheet()
	case datasets.SQLite:
		err = p.readTable()
	case datasets.JSON, datasets.JSONLines:
		err = p.readJSON()
	default:
		err = p.readDelimited(format)
	}
	if _, scratch := errors.AsType[writeError](err); scratch || p.ctx.Err() != nil {
		return errors.Join(err, p.ctx.Err())
	}
	if err != nil {
		return datasets.Unreadable(p.part.Path, err)
	}
	if p.partition, err = p.union.AddPartition(p.part); err != nil {
		return err
	}
	p.grow()
	return p.union.End(p.part.Label)
}

func (s *source) advance(bytes int64) {
	if s.done += bytes; s.Progress != nil {
		s.Progress(s.phase, float64(s.done)/float64(s.size))
	}
}

func (s *source) grow() {
	for _, name := range s.union.Names[min(len(s.columns), len(s.union.Names)):] {
		s.columns = append(s.columns, newColumn(name, &s.Options))
	}
}

// addColumns names some more of each row's cells.
func (p *pass) addColumns(names ...string) error {
	places, err := p.union.Add(names...)
	if err != nil {
		return err
	}
	p.grow()
	for _, at := range places {
		if at >= len(p.columns) {
			return datasets.Changed(p.part.Label)
		}
		if p.columns[at].forced != "" {
			p.typed = append(p.typed, len(p.places))
		}
		p.places = append(p.places, at)
	}
	return nil
}

func (p *pass) column(cell int) *column { return p.columns[p.places[cell]] }

// row takes in one row. It may have fewer cells than there are columns.
func (p *pass) row(cells []cell, line, lastLine int) error {
	for _, i := range p.typed {
		if c := p.column(i); i < len(cells) && c.given != nil && !c.respellTime(&cells[i], p.sheet != nil) {
			return p.rejectValue(c, line)
		}
	}
	if p.sheet != nil {
		p.sheet.seeFormats(p, cells, place{p.index, line})
	}
	for _, i := range p.typed {
		if c := p.column(i); i < len(cells) && !c.admits(cells[i]) {
			return p.rejectValue(c, line)
		}
	}
	p.rows, p.lastLine, p.rowsEnd = p.rows+1, line, lastLine
	if p.rereading {
		return p.write(p, cells)
	}
	size := 0
	for i, c := range cells {
		switch column := p.column(i); {
		case c.padded || c.form != bare || len(c.text) == 0 || len(column.nulls) > 0:
			column.seeSpacing(c, p.separator)
			column.see(c, place{p.index, line})
		case column.plainlyText:
			column.classes[words].count++
		case !column.seeQuickly(c.text, line):
			column.see(c, place{p.index, line})
		}
		size += 2*len(c.text) + len(`"",`)
	}
	p.longest = max(p.longest, size)
	return nil
}

func (p *pass) rejectValue(c *column, line int) error {
	fault, remedy := c.misfit()
	return p.reject(line, fault, remedy)
}

// reject fails on a bad row, or counts it if the user has chosen to lose such rows.
func (p *pass) reject(line int, fault, remedy string) error {
	if p.opts.OnBadRow != datasets.Skip {
		return badLine(p.part.Label, line, fault).Fix("%s, or leave such rows out with --on-bad-row skip", remedy)
	}
	if p.rejected++; p.rejected == 1 {
		p.firstRejected, p.firstFault, p.irregular = line, fault, true
	}
	return nil
}

func (p *pass) notify(n catalog.Notice) {
	if !p.rereading && !slices.Contains(p.notices, n) {
		p.notices = append(p.notices, n)
	}
}

func (p *pass) skipped(lines int64, flag, where string) {
	said := message.Fact("Skipped %s %s%s", plural(lines, "line"), where, p.of())
	if flag != "" {
		said = said.Fix("if that is wrong, set %s", flag)
	}
	p.irregular = true
	p.notify(catalog.Notice{Code: catalog.LinesSkipped, Flag: flag, Rows: lines, Message: said.String()})
}

// of names the part, if there are several. Its label won't do: a partition's folder spells a value.
func (p *pass) of() string {
	if len(p.Parts) == 1 {
		return ""
	}
	return fmt.Sprintf(" in part %d of %d", p.index+1, len(p.Parts))
}
