package tabular

import "bytes"

const escapeHint = " (if a backslash escapes what follows it, give --escape backslash)"

// quoting is how a file writes a separator or quote within a value.
type quoting struct{ noQuotes, backslash bool }

// escaped returns how many bytes after data[i] it makes ordinary text.
func (d *delimited) escaped(data []byte, i int) int {
	if data[i] != '\\' || i+1 == len(data) {
		return 0
	}
	switch data[i+1] {
	case '\r', '\n':
		return len(lineEndAt(data, i+1))
	case '"', '\\', d.separator:
		return 1
	}
	return 0
}

// unquoteEscaped is unquote for a file with backslashes. A doubled quote is still one.
func (d *delimited) unquoteEscaped(data []byte, i int) (value []byte, after int) {
	for i++; i < len(data); i++ {
		n := d.escaped(data, i)
		if data[i] == '"' {
			if i+1 == len(data) || data[i+1] != '"' {
				return value, i + 1
			}
			n = 1
		}
		value = append(value, data[i+min(n, 1):i+n+1]...)
		i += n
	}
	return nil, -1
}

// escapedValue returns the unquoted value that starts at i, and where it ends.
func (d *delimited) escapedValue(data []byte, i int) (c cell, after int) {
	for ; i < len(data) && data[i] != d.separator && data[i] != '\n' && data[i] != '\r'; i++ {
		n := d.escaped(data, i)
		c.text = append(c.text, data[i+min(n, 1):i+n+1]...)
		i += n
	}
	c.text = bytes.TrimRight(c.text, " \t")
	return c, i
}
