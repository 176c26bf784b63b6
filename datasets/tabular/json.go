package tabular

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/lazy"
	"github.com/candor/candor/internal/message"
)

// maxNesting bounds how deep objects are flattened, and arrays followed.
const maxNesting = 100

// objects turns JSON objects into rows, with a cell for each path to a value.
type objects struct {
	*pass
	source *text
	// cellAt maps a path, its keys joined by NUL, to its cell.
	cellAt map[string]int
	cells  []cell
	given  []bool
	// key is the row's own, if it is a member of an object.
	key *cell
	// arrivals counts the times that the path to the rows has been followed to its end.
	arrivals int
}

func (p *pass) readJSON() error {
	if err := p.findRecords(); err != nil {
		return err
	}
	source, err := openText(p.ctx, p.part, p.opts.Encoding, p.advance)
	if err != nil {
		return err
	}
	defer source.Close()
	p.irregular = true
	o, in := &objects{pass: p, source: source, cellAt: map[string]int{}}, bufio.NewReaderSize(source, readSize)
	head, _ := in.Peek(readSize)
	head = bytes.TrimSpace(head)
	inArray := bytes.HasPrefix(head, []byte("["))
	if inArray || p.records != "" || ignoresLines(head) {
		err = o.readStream(in, inArray)
	} else {
		err = o.readLines(in)
	}
	if !inArray && p.records == "" && p.rows == 1 && len(p.Parts) == 1 && slices.ContainsFunc(p.columns, holdsRows) {
		p.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.SingleObject, Flag: "--records",
			Message: message.Fact("The file is one object, so it loaded as one row").
				Fix("if a member holds the rows, name it with --records, or export those as an array of objects").String(),
		})
	}
	return err
}

// holdsRows reports whether a column is a list, or the first member of an object that is numbered like one.
func holdsRows(c *column) bool { return c.classes[lists].count > 0 || strings.HasSuffix(c.name, ".0") }

func (o *objects) take(text []byte, line int) error {
	if flaw := o.source.flaw(text); flaw != nil && o.opts.OnBadRow == datasets.Skip {
		return o.reject(line, flaw.String(), "mend it")
	} else if flaw != nil {
		return o.source.check(text, line)
	}
	if !json.Valid(text) {
		text = stringOrNonFinite().ReplaceAllFunc(text, quoteNonFinite)
		if values := series(text); len(values) > 1 {
			return o.takeEach(values, line)
		}
		if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
			return o.reject(line, "is not valid JSON ("+err.Error()+")", "mend it")
		}
	}
	if text[0] != '{' {
		return o.reject(line, "holds a value that is not an object", "make each row an object")
	}
	clear(o.cells)
	clear(o.given)
	if o.key != nil {
		if err := o.set("\x00key", keyField, *o.key); err != nil {
			return err
		}
	}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	_, _ = dec.Token() // the text is valid, so no token fails
	switch err := o.flatten(dec, "", "", 0); {
	case errors.Is(err, errRepeatedKey):
		return o.reject(line, err.Error(), "mend it")
	case errors.Is(err, errTooDeep):
		return o.reject(line, err.Error(), "flatten it")
	case err != nil:
		return err
	}
	return o.row(o.cells, line, line)
}

func (o *objects) takeEach(values []json.RawMessage, line int) error {
	for _, text := range values {
		if err := o.take(text, line); err != nil {
			return err
		}
	}
	return nil
}

var stringOrNonFinite = lazy.Regexp(`"(\\.|[^"\\])*"|NaN|-?Infinity`)

// quoteNonFinite mends what Python writes for a float that is not finite.
func quoteNonFinite(token []byte) []byte {
	if token[0] == '"' {
		return token
	}
	return strconv.AppendQuote(nil, string(token))
}

var (
	errRepeatedKey = errors.New("has the same key twice in one object")
	errTooDeep     = errors.New("is nested more than 100 deep")
)

// flatten reads the rest of an object into cells.
func (o *objects) flatten(dec *json.Decoder, path, name string, depth int) error {
	if depth > maxNesting {
		return errTooDeep
	}
	for dec.More() {
		token, _ := dec.Token()
		key, _ := token.(string)
		var c cell
		switch token, _ = dec.Token(); token := token.(type) {
		case string:
			c = cell{text: []byte(token), form: textual}
		case json.Number:
			c = cell{text: []byte(token), form: numeric}
		case bool:
			c = cell{text: appendScalar(nil, token)}
		case json.Delim:
			if token == '{' && dec.More() {
				o.parents[name+key] = true
				if err := o.flatten(dec, path+key+"\x00", name+key+".", depth+1); err != nil {
					return err
				}
				continue
			}
			if c = (cell{text: appendNested(nil, dec, token), form: nested}); token == '{' {
				c = cell{} // an empty object has no members to give values
			}
		}
		if err := o.set(path+key, name+key, c); err != nil {
			return err
		}
	}
	_, _ = dec.Token()
	return nil
}

func (o *objects) set(path, name string, c cell) error {
	i, known := o.cellAt[path]
	if !known {
		if err := o.addColumns(name); err != nil {
			return err
		}
		i, o.cellAt[path], o.cells, o.given = len(o.cells), len(o.cells), append(o.cells, cell{}), append(o.given, false)
	}
	if o.given[i] {
		return errRepeatedKey
	}
	o.cells[i], o.given[i] = c, true
	return nil
}

// appendNested appends the rest of an array or object, compactly.
func appendNested(out []byte, dec *json.Decoder, open json.Delim) []byte {
	out = append(out, byte(open))
	for i := 0; dec.More(); i++ {
		if open == '{' && i%2 == 1 {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ',')
		}
		token, _ := dec.Token()
		if inner, ok := token.(json.Delim); ok {
			out = appendNested(out, dec, inner)
		} else {
			out = appendScalar(out, token)
		}
	}
	_, _ = dec.Token()
	return append(out, byte(open)+']'-'[')
}

// appendScalar writes as a string any number that a reader would round.
func appendScalar(out []byte, token json.Token) []byte {
	switch token := token.(type) {
	case string:
		return catalog.AppendString(out, token)
	case json.Number:
		var n number
		if !n.read([]byte(token), '.', true) || !n.fitsFloat() {
			return catalog.AppendString(out, string(token))
		}
		if n.scale == 0 && !n.exponent {
			return catalog.Value{Kind: catalog.Integer, Text: string(token)}.AppendJSON(out)
		}
		return append(out, token...)
	default:
		text, _ := json.Marshal(token) // true, false or null
		return append(out, text...)
	}
}
