package tabular

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/candor/candor/internal/lazy"
)

// richText is a string, whole or in runs. Its phonetic reading is no part of it.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(t.Text + strings.Join(t.Runs, "")) }

var escapedCharacter = lazy.Regexp(`_x[0-9A-Fa-f]{4}_`)

// unescape restores the characters that XML can't hold, which are written as in _x000B_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter().ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // it is four hex digits
		return string(rune(code))
	})
}

// heldStrings is how many bytes of shared strings stay in memory.
const heldStrings = 16 << 20

// sharedStrings is the table of text that cells point into. The first spilled bytes
// of it are in a scratch file, and the rest are held.
type sharedStrings struct {
	// bounds holds where each string starts, and where the last ends.
	bounds  []int64
	held    []byte
	file    *os.File
	spilled int64
	scratch string
}

func (s *sharedStrings) read(ctx context.Context, book *workbook) error {
	s.bounds = []int64{0}
	part := book.partFor("sharedStrings", "xl/sharedStrings.xml")
	if part == "" {
		return nil
	}
	dec, r, err := book.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	for ctx.Err() == nil {
		token, err := dec.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, _ := token.(xml.StartElement); start.Name.Local == "si" {
			var text richText
			err = dec.DecodeElement(&text, &start)
			if err := s.add(text.String()); err != nil {
				return writeError{err}
			}
		}
		if err != nil {
			return book.damaged(part, err)
		}
	}
	return ctx.Err()
}

func (s *sharedStrings) add(text string) (err error) {
	s.held = append(s.held, text...)
	s.bounds = append(s.bounds, s.spilled+int64(len(s.held)))
	if len(s.held) < heldStrings {
		return nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.scratch, "strings"); err != nil {
			return err
		}
	}
	_, err = s.file.Write(s.held)
	s.spilled, s.held = s.spilled+int64(len(s.held)), s.held[:0]
	return err
}

var errNoSuchString = errors.New("a cell points to text that the workbook lacks")

// at returns the string that a cell's value points to.
func (s *sharedStrings) at(index string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 || i >= len(s.bounds)-1 {
		return "", errNoSuchString
	}
	from, to := s.bounds[i], s.bounds[i+1]
	if from >= s.spilled {
		return string(s.held[from-s.spilled : to-s.spilled]), nil
	}
	text := make([]byte, to-from)
	_, err = s.file.ReadAt(text, from)
	return string(text), err
}

func (s *sharedStrings) Close() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}
