package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/shell"
)

// wholeFile is the path of the value at the top of a file.
const wholeFile = "."

// keyField holds each row's key, where the rows are the members of an object.
const keyField = "_key"

func recordsFlag(path string) string { return shell.Words("--records", path) }

// stream reads JSON whose values may span lines, holding no more than one record.
type stream struct {
	*json.Decoder
	*window
}

func newStream(in io.Reader) stream {
	w := &window{from: in, line: 1}
	return stream{json.NewDecoder(w), w}
}

func (s stream) token() (json.Token, error) {
	token, err := s.Token()
	if s.moveTo(s.InputOffset()); errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

// opensArray reports whether the value that More has found is an array.
func (s stream) opensArray() bool {
	return bytes.HasPrefix(bytes.TrimLeft(s.held, " \t\r\n"), []byte("["))
}

// value returns the next value whole, and the line on which it starts.
func (s stream) value() (text json.RawMessage, line int, err error) {
	if err := s.Decode(&text); errors.Is(err, io.EOF) {
		return nil, 0, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, 0, err
	}
	s.moveTo(s.InputOffset() - int64(len(text)))
	line = s.line
	s.moveTo(s.InputOffset())
	return text, line, nil
}

// each calls visit before each element or member of what has just been opened, and then closes it.
// A scalar has none.
func (s stream) each(open json.Token, visit func(key string) error) error {
	if _, ok := open.(json.Delim); !ok {
		return nil
	}
	for s.More() {
		var key string
		if open == json.Delim('{') {
			token, err := s.token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	_, err := s.token()
	return err
}

// skip passes over the rest of a value, of any size, that starts with a token.
func (s stream) skip(token json.Token) (err error) {
	for depth := 0; err == nil; token, err = s.token() {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return err
}

// descend follows a path into the next value, and into each element of an array on the way.
// An empty path has arrived. Keys may hold dots of their own.
func (o *objects) descend(s stream, path string, depth int) error {
	open, err := s.token()
	switch {
	case err != nil:
		return err
	case depth > maxNesting:
		return badLine(o.part.Label, s.line, errTooDeep.Error()).Fix("flatten it")
	case path == "":
		return o.takeAll(s, open)
	}
	line, arrivals := s.line, o.arrivals
	err = s.each(open, func(key string) error {
		if open == json.Delim('[') {
			return o.descend(s, path, depth+1)
		}
		if rest, ok := strings.CutPrefix(path+".", key+"."); ok {
			return o.descend(s, strings.TrimSuffix(rest, "."), depth+1)
		}
		token, err := s.token()
		if err != nil {
			return err
		}
		return s.skip(token)
	})
	if err == nil && o.arrivals == arrivals && open != json.Delim('[') {
		o.arrivals++ // one complaint is enough
		return o.reject(line, "starts a value that has nothing at "+catalog.Quote(o.records), o.otherPaths())
	}
	return err
}

// takeAll takes as rows the elements of an array, or the members of an object.
func (o *objects) takeAll(s stream, open json.Token) error {
	o.arrivals++
	if _, ok := open.(json.Delim); !ok && open != nil {
		return o.reject(s.line, "has no array or object at "+catalog.Quote(o.records), o.otherPaths())
	}
	return s.each(open, func(key string) error {
		text, line, err := s.value()
		if err != nil {
			return err
		}
		if o.key = nil; open == json.Delim('{') {
			o.key = &cell{text: []byte(key), form: quoted}
		}
		return o.take(text, line)
	})
}

// otherPaths is the remedy for a path that leads to no rows.
func (o *objects) otherPaths() string {
	if found := o.survey(); found != nil && len(found.sets) > 0 {
		return "give " + found.flags()
	}
	return "give --records the dotted path to the rows"
}
