package tabular

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/candor/candor/datasets"
)

const readSize = 1 << 20

// delimited splits text into records. Unlike encoding/csv it tells "" from nothing,
// keeps the line breaks inside a value as they are, and accepts any line end.
type delimited struct {
	source    *text
	separator byte
	quoting
	// faultsBytes makes bytes that are not text the fault of their record, and not of the file.
	faultsBytes bool
	// buffer[start:] is read but not yet parsed, and starts on line.
	buffer []byte
	start  int
	line   int
	ended  bool
	record record
	// stops marks the bytes at which an unquoted value may end.
	stops [256]bool

	// bytes counts what has been parsed.
	bytes int64
	// lineEnd is the last one seen. loose means that the text was not strictly
	// RFC 4180, with one kind of line end, but for spaces around unquoted values.
	lineEnd string
	loose   bool
}

// fill reads more, keeping what is not yet parsed. The buffer is a new one, so the text of earlier cells stays valid.
func (d *delimited) fill() error {
	rest := d.buffer[d.start:]
	if len(rest) > datasets.MaxRecordBytes {
		return tooLong(d.source.label, d.line)
	}
	d.buffer, d.start = append(make([]byte, 0, max(readSize, 2*len(rest))), rest...), 0
	for len(d.buffer) < cap(d.buffer) && !d.ended {
		n, err := d.source.Read(d.buffer[len(d.buffer):cap(d.buffer)])
		d.buffer = d.buffer[:len(d.buffer)+n]
		if d.ended = errors.Is(err, io.EOF); err != nil && !d.ended {
			return err
		}
	}
	return nil
}

// head returns some of the text that is next, without consuming it.
func (d *delimited) head() ([]byte, error) {
	err := d.fill()
	return d.buffer, err
}

// skipLine passes over one line, whatever its quotes, and reports whether it had any text.
func (d *delimited) skipLine() (found, hadText bool, err error) {
	for {
		data := d.buffer[d.start:]
		end := lineLength(data)
		if end >= len(data)-1 && !d.ended {
			if err := d.fill(); err != nil {
				return false, false, err
			}
			continue
		}
		d.start, d.line, d.loose = d.start+end+len(lineEndAt(data, end)), d.line+1, true
		return len(data) > 0, len(bytes.TrimSpace(data[:end])) > 0, nil
	}
}

func (d *delimited) next() (*record, error) {
	for {
		data := d.buffer[d.start:]
		if len(data) == 0 && d.ended {
			return nil, nil
		}
		end, breaks := d.parse(data)
		switch {
		case len(d.record.cells) > datasets.MaxColumns+1: // one more may be a trailing separator
			return nil, datasets.TooWide(d.source.label)
		case end > datasets.MaxRecordBytes:
			return nil, tooLong(d.source.label, d.line)
		case end >= len(data)-1 && !d.ended:
			if err := d.fill(); err != nil {
				return nil, err
			}
			continue
		}
		if d.record.fault != "" { // lose one line, not all that the quote swallowed
			end, breaks = lineLength(data), 0
			d.record.cells = append(d.record.cells[:0], cell{text: data[:end]})
			if !d.backslash && bytes.Contains(data[:end], []byte(`\"`)) {
				fault, _, _ := strings.Cut(d.record.fault, " (")
				d.record.fault = fault + escapeHint
			}
		}
		if flaw := d.source.flaw(data[:end]); flaw != nil {
			if !d.faultsBytes {
				return nil, d.source.check(data[:end], d.line)
			}
			d.record.fault = flaw.String()
		}
		lineEnd := lineEndAt(data, end)
		if lineEnd != "" {
			d.loose, d.lineEnd = d.loose || lineEnd == "\r" || d.lineEnd != "" && d.lineEnd != lineEnd, lineEnd
		}
		d.record.line, d.record.lastLine, d.record.unended = d.line, d.line+breaks, lineEnd == ""
		d.start, d.line, d.bytes = d.start+end+len(lineEnd), d.line+breaks+1, d.bytes+int64(end+len(lineEnd))
		return &d.record, nil
	}
}

func lineEndAt(data []byte, i int) string {
	switch {
	case i == len(data):
		return ""
	case data[i] == '\n':
		return "\n"
	case i+1 < len(data) && data[i+1] == '\n':
		return "\r\n"
	}
	return "\r"
}

// parse reads the record at the start of data. It returns where the record's line
// end is, or len(data), and the number of line breaks within its values.
func (d *delimited) parse(data []byte) (end, breaks int) {
	r, separator := &d.record, d.separator
	stops := &d.stops
	stops[separator], stops['\n'], stops['\r'], stops['"'] = true, true, true, true
	r.cells, r.fault = r.cells[:0], ""
	for i := 0; len(r.cells) <= datasets.MaxColumns+1; i++ {
		before := i
		i = d.skipSpaces(data, i)
		start := i
		if i < len(data) && data[i] == '"' && !d.noQuotes {
			value, after := d.unquote(data, i)
			if after < 0 {
				r.fault = "opens a quote that is never closed (if quotes are ordinary text, give --no-quotes)"
				return len(data), 0
			}
			if i = d.skipSpaces(data, after); i == len(data) || data[i] == separator || data[i] == '\n' || data[i] == '\r' {
				if bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 {
					breaks += countLines(value)
				}
				d.loose = d.loose || before < start || after < i
				if r.cells = append(r.cells, cell{text: value, form: quoted}); i == len(data) || data[i] != separator {
					return i, breaks
				}
				continue
			}
			// As in "Big" Jim, the quotes are part of the value. That is certain only if they hide nothing.
			if d.loose = true; bytes.ContainsAny(value, "\r\n\\"+string(rune(separator))) {
				r.fault = `has text after a closing quote (a quote within a value is written ""; if quotes are ordinary text, give --no-quotes)`
				return i, 0
			}
		}
		if d.backslash {
			c, after := d.escapedValue(data, i)
			breaks += countLines(data[i:after])
			if r.cells, i = append(r.cells, c), after; i == len(data) || data[i] != separator {
				return i, breaks
			}
			continue
		}
		for ; i < len(data); i++ {
			if c := data[i]; stops[c] {
				if c != '"' {
					break
				}
				d.loose = true
			}
		}
		last := i
		for last > start && (data[last-1] == ' ' || data[last-1] == '\t') {
			last--
		}
		if r.cells = append(r.cells, cell{text: data[start:last], padded: before < start || last < i}); i == len(data) || data[i] != separator {
			return i, breaks
		}
	}
	return 0, 0
}

func (d *delimited) skipSpaces(data []byte, i int) int {
	for i < len(data) && (data[i] == ' ' || data[i] == '\t') && data[i] != d.separator {
		i++
	}
	return i
}

// unquote returns the value whose opening quote is at i, and where it ends, or -1.
func (d *delimited) unquote(data []byte, i int) (value []byte, after int) {
	if d.backslash {
		return d.unquoteEscaped(data, i)
	}
	doubled := false
	for after = i + 1; ; after, doubled = after+1, true {
		quote := bytes.IndexByte(data[after:], '"')
		if quote < 0 {
			return nil, -1
		}
		if after += quote + 1; after == len(data) || data[after] != '"' {
			break
		}
	}
	if value = data[i+1 : after-1]; doubled {
		value = bytes.ReplaceAll(value, []byte(`""`), []byte(`"`))
	}
	return value, after
}
