package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// readLines reads an object from each line, so that a bad one costs only that line.
func (o *objects) readLines(in io.Reader) (err error) {
	rows := o.takeBehind()
	defer func() { err = cmp.Or(rows.finish(), err) }()
	lines, line := bufio.NewScanner(in), 1
	lines.Buffer(nil, datasets.MaxRecordBytes)
	lines.Split(new(lineSplitter).split)
	for ; lines.Scan(); line++ {
		if text := bytes.TrimSpace(lines.Bytes()); len(text) > 0 {
			if err := rows.add(text, line, o.source.flaw(text) == nil && isJSON(text)); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return tooLong(o.part.Label, line)
	}
	return lines.Err()
}

// lineSplitter splits at any line end. It remembers how much of an unfinished line has none.
type lineSplitter struct{ scanned int }

func (s *lineSplitter) split(data []byte, atEnd bool) (advance int, line []byte, _ error) {
	end := s.scanned + lineLength(data[s.scanned:])
	if len(data) == 0 || !atEnd && end >= len(data)-1 {
		s.scanned = end
		return 0, nil, nil
	}
	s.scanned = 0
	return end + len(lineEndAt(data, end)), data[:end], nil
}

// series splits a line into its values, if all are valid. Files that are joined end to end may share a line.
func series(text []byte) (values []json.RawMessage) {
	for dec := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := dec.Decode(&value); errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		values = append(values, value)
	}
}

// ignoresLines reports whether a file starts with values that span lines, or that have no lines at all.
func ignoresLines(head []byte) bool {
	const enough = 64 << 10
	firstLine, _, broken := bytes.Cut(head, []byte("\n"))
	if string(bytes.TrimSpace(firstLine)) == "{" {
		return true
	}
	for dec := json.NewDecoder(bytes.NewReader(head)); dec.InputOffset() < enough; {
		var value json.RawMessage
		if err := dec.Decode(&value); err != nil {
			return false
		}
		if bytes.ContainsAny(value, "\r\n") {
			return true
		}
	}
	return !broken && len(head) > readSize/2 && bytes.IndexByte(head, '\r') < 0
}

// readStream reads values that may each span lines: objects, arrays of them, or what holds them at a path.
func (o *objects) readStream(in io.Reader, inArray bool) (err error) {
	s := newStream(in)
	for err == nil && s.More() {
		switch {
		case o.records != "" && o.records != wholeFile:
			err = o.descend(s, strings.TrimPrefix(o.records, "."), 0)
		case o.records != "" || inArray && s.opensArray():
			err = o.descend(s, "", 0)
		default:
			text, line, fault := s.value()
			if err = fault; err == nil {
				err = o.take(text, line)
			}
		}
	}
	if err == nil {
		if _, err = s.Token(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if _, explained := errors.AsType[*catalog.Error](err); explained {
		return err
	}
	w := s.window
	w.moveTo(s.InputOffset())
	line := w.line + countLines(w.held[:len(w.held)-len(bytes.TrimLeft(w.held, ", \t\r\n"))])
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax || err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
		return badLine(o.part.Label, line, "starts a record that is cut short, or is not valid JSON (as a bare NaN is not)").
			Fix("mend it, or export the file as JSON Lines")
	}
	if errors.Is(err, bufio.ErrTooLong) {
		return tooLong(o.part.Label, line)
	}
	return err
}

// window knows the line at an offset of a stream, and bounds what is read past it.
type window struct {
	from   io.Reader
	held   []byte
	offset int64
	line   int
}

func (w *window) Read(p []byte) (int, error) {
	if len(w.held) > datasets.MaxRecordBytes {
		return 0, bufio.ErrTooLong
	}
	n, err := w.from.Read(p[:min(len(p), readSize)])
	w.held = append(w.held, p[:n]...)
	return n, err
}

func (w *window) moveTo(offset int64) {
	n := offset - w.offset
	w.line, w.held, w.offset = w.line+bytes.Count(w.held[:n], []byte("\n")), w.held[n:], offset
}
