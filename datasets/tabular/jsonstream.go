package tabular

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/candor/candor/datasets"
)

// readLines reads an object from each line, so that a bad one costs only that line.
func (o *objects) readLines(in io.Reader) error {
	lines, line := bufio.NewScanner(in), 1
	lines.Buffer(nil, datasets.MaxRecordBytes)
	lines.Split(splitLines)
	for ; lines.Scan(); line++ {
		if text := bytes.TrimSpace(lines.Bytes()); len(text) > 0 {
			if err := o.take(text, line); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return tooLong(o.part.Label, line)
	}
	return lines.Err()
}

func splitLines(data []byte, atEnd bool) (advance int, line []byte, _ error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case len(data) == 0 || !atEnd && (end < 0 || end == len(data)-1):
		return 0, nil, nil
	case end < 0:
		return len(data), data, nil
	}
	return end + len(lineEndAt(data, end)), data[:end], nil
}

// readStream reads objects that may each span lines.
func (o *objects) readStream(in io.Reader, inArray bool) error {
	w := &window{from: in, line: 1}
	dec := json.NewDecoder(w)
	var err error
	if inArray {
		_, err = dec.Token()
	}
	for err == nil && dec.More() {
		var text json.RawMessage
		if err = dec.Decode(&text); err == nil {
			w.moveTo(dec.InputOffset() - int64(len(text)))
			if err := o.take(text, w.line); err != nil {
				return err
			}
			w.moveTo(dec.InputOffset())
		}
	}
	if err == nil && inArray {
		if _, err = dec.Token(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	if err == nil {
		if _, err = dec.Token(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	w.moveTo(dec.InputOffset())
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
