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
	// paths holds each cell's, and next is the cell after the last one set, which is nearly always the next to be.
	paths []string
	next  int
	cells []cell
	given []bool
	// path and name lead to the value being read. lists holds the text of the row's arrays.
	path, name, lists []byte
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
	if !isJSON(text) {
		text = stringOrNonFinite().ReplaceAllFunc(text, quoteNonFinite)
		if values := series(text); len(values) > 1 {
			return o.takeEach(values, line)
		}
		if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
			return o.reject(line, "is not valid JSON ("+err.Error()+")", "mend it")
		}
	}
	return o.takeValid(text, line)
}

func (o *objects) takeValid(text []byte, line int) error {
	if text[0] != '{' {
		return o.reject(line, "holds a value that is not an object", "make each row an object")
	}
	clear(o.cells)
	clear(o.given)
	o.next = 0
	if o.key != nil {
		o.path, o.name = append(o.path[:0], "\x00key"...), append(o.name[:0], keyField...)
		if err := o.set(*o.key); err != nil {
			return err
		}
	}
	o.path, o.name, o.lists = o.path[:0], o.name[:0], o.lists[:0]
	switch err := o.flatten(&tokens{text: text, at: 1}, 0); {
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
func (o *objects) flatten(t *tokens, depth int) error {
	if depth > maxNesting {
		return errTooDeep
	}
	path, name := len(o.path), len(o.name)
	for key := t.value(); key[0] != '}'; key = t.value() {
		key = unquoted(key)
		o.path, o.name = append(o.path[:path], key...), append(o.name[:name], key...)
		var c cell
		switch token := t.value(); token[0] {
		case '"':
			c = cell{text: unquoted(token), form: textual}
		case 't', 'f':
			c = cell{text: token}
		case 'n':
		case '[':
			start := len(o.lists)
			o.lists = t.appendArray(o.lists)
			c = cell{text: slices.Clip(o.lists[start:]), form: nested}
		case '{':
			if t.closesObject() { // an empty object has no members to give values
				break
			}
			if !o.parents[string(o.name)] {
				o.parents[string(o.name)] = true
			}
			o.path, o.name = append(o.path, 0), append(o.name, '.')
			if err := o.flatten(t, depth+1); err != nil {
				return err
			}
			continue
		default:
			c = cell{text: token, form: numeric}
		}
		if err := o.set(c); err != nil {
			return err
		}
	}
	return nil
}

// set gives a value to the cell at the current path.
func (o *objects) set(c cell) error {
	i, known := o.next, o.next < len(o.paths) && o.paths[o.next] == string(o.path)
	if !known {
		i, known = o.cellAt[string(o.path)]
	}
	if !known {
		if err := o.addColumns(string(o.name)); err != nil {
			return err
		}
		i, o.paths, o.cells, o.given = len(o.cells), append(o.paths, string(o.path)), append(o.cells, cell{}), append(o.given, false)
		o.cellAt[o.paths[i]] = i
	}
	if o.given[i] {
		return errRepeatedKey
	}
	o.cells[i], o.given[i], o.next = c, true, i+1
	return nil
}
