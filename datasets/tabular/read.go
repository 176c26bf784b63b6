// Package tabular reads delimited text, JSON, xlsx and SQLite: the formats whose layout
// and types have to be worked out.
//
// It reads a source once, in bounded memory, to account for every line and judge
// every value. The outcome is CSV that DuckDB's parallel reader can load with
// nothing left to guess: the source itself if it is plain, and otherwise a plain
// copy, written in a second reading.
package tabular

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// Table is a source, ready to load.
type Table struct {
	// Files are RFC 4180 text, in which only an unquoted empty value is null.
	Files     []string
	Separator byte
	Header    bool
	// Width is the number of values on each line, and LongestLine bounds its bytes.
	Width, LongestLine int

	Columns []Column
	Rows    int64
	Notices []catalog.Notice
	// KeptTotals is [catalog.Snapshot.KeptTotals].
	KeptTotals  []int64
	ForeignKeys []catalog.ForeignKey
}

// Column is a column to load.
type Column struct {
	Name string
	Type catalog.Type
	// Position is its place on a line. A binary value is there in base64.
	Position int
	// Padded means that a value is to be trimmed of spaces and tabs, unless it
	// holds something that needs quoting.
	Padded bool
	// Nulls are further spellings of null.
	Nulls []string
}

// Job is a source to read.
type Job struct {
	Parts   []datasets.Part
	Formats []datasets.Format
	Options datasets.Options
	// Scratch is a folder for the plain copy.
	Scratch string
	// Progress is told the share of a phase that is done.
	Progress func(phase string, share float64)
}

// Read checks a source, and settles its columns.
func Read(ctx context.Context, job Job) (*Table, error) {
	s := &source{ctx: ctx, Job: job}
	if err := s.read(); err != nil {
		return nil, err
	}
	verdicts, err := s.judge()
	if err != nil {
		return nil, err
	}
	t, kept := &Table{Notices: append(s.notices, s.Options.Ignored(s.Formats[0], true)...)}, s.keep()
	for _, i := range kept {
		c := s.columns[i]
		column := Column{Name: c.name, Type: verdicts[i].typ, Position: i, Padded: c.padded, Nulls: c.nulls}
		if column.Type.Kind != catalog.String || verdicts[i].emptyIsNull {
			column.Nulls = slices.Concat(column.Nulls, c.spellings)
			if c.quotedEmpty.count > 0 {
				column.Nulls = append(column.Nulls, "")
			}
		}
		t.Columns, t.Notices = append(t.Columns, column), append(t.Notices, c.notices(verdicts[i])...)
	}
	if empty := len(s.columns) - len(kept); empty > 0 && s.Formats[0] != datasets.JSON {
		t.Notices = append(t.Notices, catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.EmptyColumns,
			Message: message.Fact("Left out %s with no name and no values", plural(int64(empty), "column")).String(),
		})
	}
	for _, n := range s.union.Notices {
		if slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Name == n.Field }) {
			t.Notices = append(t.Notices, n)
		}
	}
	for _, p := range s.passes {
		t.Rows, t.Files = t.Rows+p.rows, append(t.Files, p.part.Path)
		if p.endsInDoubt {
			t.KeptTotals = append(t.KeptTotals, t.Rows)
		}
	}
	if s.plain(t.Columns) {
		t.Separator, t.Header, t.Width, t.LongestLine = s.passes[0].separator, !s.Options.NoHeader, len(s.columns), s.longest
		return t, nil
	}
	t.Files, t.Separator, t.Width = []string{filepath.Join(job.Scratch, "plain.csv")}, ',', len(kept)+1
	for i := range t.Columns {
		t.Columns[i].Position, t.Columns[i].Nulls, t.Columns[i].Padded = i, nil, false
	}
	err = s.rewrite(t.Files[0], kept, verdicts)
	t.LongestLine = s.longest
	s.complete(t, s.columns, kept)
	return t, err
}

func (s *source) judge() ([]verdict, error) {
	in := setting{separator: s.passes[0].separator, where: func(at place) string {
		if len(s.Parts) == 1 {
			return fmt.Sprint("line ", at.line)
		}
		return fmt.Sprintf("line %d of part %d", at.line, at.part+1)
	}}
	in.decimalCommas = slices.ContainsFunc(s.columns, func(c *column) bool {
		return !c.mostlyText() && c.styles[0].misfit > 0 && c.styles[1].misfit == 0 && c.styles[1].marked
	})
	in.quotesAll = in.separator != 0 && slices.ContainsFunc(s.columns, func(c *column) bool { return c.quotedValues && c.classes[numbers].count == c.seen() })
	in.bareNumbers = slices.ContainsFunc(s.columns, func(c *column) bool { return !c.quotedValues && !c.mostlyText() && c.classes[numbers].count > 0 })
	in.lone, in.mixedSeparators = len(s.columns) == 1, slices.ContainsFunc(s.passes, func(p *pass) bool { return p.separator != in.separator })
	verdicts := make([]verdict, len(s.columns))
	for i, c := range s.columns {
		if verdicts[i] = c.heedFormats(c.judge(in), in); c.forced != "" && verdicts[i].doubt != "" {
			return nil, catalog.Errorf(catalog.BadInput, "In %s, %s can't be read as %s because it %s",
				catalog.Quote(s.Parts[0].Label), catalog.Quote(c.name), c.forced, verdicts[i].doubt).
				Fix("give %s", verdicts[i].flag)
		}
	}
	return verdicts, nil
}

// keep lists the columns but those that are only an artefact: of a trailing
// separator, or of a null where other records have an object.
func (s *source) keep() (kept []int) {
	for i, c := range s.columns {
		if c.seen() > 0 || !s.union.Unnamed[i] && !s.parents[c.name] {
			kept = append(kept, i)
		}
	}
	return kept
}

// plain reports whether DuckDB would read the source's own files exactly as they were read here.
func (s *source) plain(columns []Column) bool {
	first := s.passes[0]
	return len(first.places) == len(s.columns) &&
		!slices.ContainsFunc(s.passes, func(p *pass) bool {
			return p.irregular || len(p.partition) > 0 || p.separator != first.separator || !slices.Equal(p.places, first.places)
		}) &&
		!slices.ContainsFunc(columns, func(c Column) bool {
			judged := s.columns[c.Position]
			return c.Type.Kind != catalog.String && judged.respelled || judged.padded && (judged.spaced || len(s.columns) == 1)
		})
}

// Judge types a column of values that come from no file, such as a partition's.
// It returns them in their plain spelling, with "" for null.
func Judge(name string, values []string, opts datasets.Options) (catalog.Type, []string, []catalog.Notice) {
	opts.Types, opts.DateFormats = nil, nil
	c := newColumn(name, &opts)
	for i, value := range values {
		c.see(cell{text: []byte(value)}, place{line: i + 1})
	}
	v := c.judge(setting{where: func(at place) string { return fmt.Sprint("part ", at.line) }})
	spelled := slices.Clone(values)
	if v.typ.Kind != catalog.String {
		for i, value := range values {
			spelled[i] = string(c.spell(nil, cell{text: []byte(value)}, v))
		}
	}
	return v.typ, spelled, c.notices(v)
}
