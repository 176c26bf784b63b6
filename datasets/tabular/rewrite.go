package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"os"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// rewrite reads the source again, and writes its rows to path as plain CSV.
func (s *source) rewrite(path string, kept []int, verdicts []verdict) (err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, readSize)
	defer func() { err = errors.Join(err, w.Flush(), f.Close()) }()
	for _, i := range kept {
		fromJSON := s.Formats[0] == datasets.JSON || s.Formats[0] == datasets.JSONLines
		verdicts[i].verbatim = fromJSON && !s.columns[i].respelled && s.columns[i].forced == ""
	}
	row, line := make([]cell, len(s.columns)), []byte{}
	return s.reread(func(p *pass, cells []cell) error {
		clear(row)
		for i, c := range cells {
			row[p.places[i]] = c
		}
		for i, at := range p.partition {
			if at >= 0 {
				row[at] = cell{text: []byte(p.part.Partition[i].Value)}
			}
		}
		line = line[:0]
		for _, i := range kept {
			line = append(s.columns[i].spell(line, row[i], verdicts[i]), ',')
		}
		// The comma stays, so that a lone null is not an empty line.
		line = append(line, '\n')
		s.longest = max(s.longest, len(line))
		if _, err := w.Write(line); err != nil {
			return writeError{err}
		}
		return nil
	})
}

// writeError is a failure of the scratch folder, and no fault of the source.
type writeError struct{ error }

func (w writeError) Unwrap() error { return w.error }

// spell appends a value in the one spelling of its type, or nothing for null.
func (c *column) spell(out []byte, v cell, as verdict) []byte {
	if c.isNull(v) || as.emptyIsNull && len(v.text) == 0 {
		return out
	}
	if as.typ.Kind == catalog.JSON && (v.form == textual || v.form == quoted) {
		v.text = catalog.AppendString(nil, string(v.text))
	}
	if as.typ.Kind == catalog.String || as.typ.Kind == catalog.JSON {
		return appendQuoted(out, v.text)
	}
	switch text := bytes.TrimSpace(v.text); {
	case len(text) == 0 || !isDigit(text[0]) && isMarker(text):
		return out
	case as.typ.Kind == catalog.Boolean && yesOrNo(text) != "":
		return append(out, yesOrNo(text)...)
	case as.typ.Kind == catalog.Boolean, as.verbatim:
		return append(out, text...)
	case as.typ.Kind.Numeric():
		c.number.read(text, (&style{mark: as.mark}).markFor(v), true)
		return append(out, c.number.digits...)
	default:
		c.readMoment(text)
		kind := as.typ.Kind
		if kind == catalog.TimestampTZ {
			kind = catalog.Timestamp
		}
		return append(out, catalog.TimeValue(kind, c.moment.time(as.order)).Text...)
	}
}

func appendQuoted(out, text []byte) []byte {
	out = append(out, '"')
	for {
		quote := bytes.IndexByte(text, '"')
		if quote < 0 {
			return append(append(out, text...), '"')
		}
		out, text = append(append(out, text[:quote+1]...), '"'), text[quote+1:]
	}
}
