package tabular

import (
	"bytes"
	"encoding/json"

	"github.com/goccy/go-json/jsontext"

	"github.com/candor/candor/catalog"
)

// isJSON is [json.Valid], several times faster.
func isJSON(text []byte) bool { return jsontext.Value(text).IsValid(lenient...) }

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// tokens cuts up JSON that is known to be valid. It copies nothing, which makes it
// many times faster than [json.Decoder.Token].
type tokens struct {
	text []byte
	at   int
}

// next returns a scalar as it is written, or a mark of punctuation.
func (t *tokens) next() []byte {
	text, start := t.text, t.at
	for text[start] <= ' ' {
		start++
	}
	end := start + 1
	switch text[start] {
	case '{', '}', '[', ']', ',', ':':
	case '"':
		for ; text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end++
	default:
		for text[end] > ' ' && text[end] != ',' && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	t.at = end
	return text[start:end:end]
}

// value is next, passing over a comma or a colon.
func (t *tokens) value() []byte {
	if token := t.next(); token[0] != ',' && token[0] != ':' {
		return token
	}
	return t.next()
}

// closesObject takes the next token if it is a closing brace.
func (t *tokens) closesObject() bool {
	ahead := *t
	if ahead.next()[0] != '}' {
		return false
	}
	*t = ahead
	return true
}

// appendArray appends the array that has just been opened, compactly.
func (t *tokens) appendArray(out []byte) []byte {
	out = append(out, '[')
	for depth := 1; depth > 0; {
		switch token := t.next(); token[0] {
		case '[':
			out, depth = append(out, '['), depth+1
		case ']':
			out, depth = append(out, ']'), depth-1
		case '{', '}', ',', ':', 't', 'f', 'n':
			out = append(out, token...)
		case '"':
			out = appendString(out, token)
		default:
			out = appendNumber(out, token)
		}
	}
	return out
}

// unquoted returns the text of a string.
func unquoted(token []byte) []byte {
	if end := len(token) - 1; bytes.IndexByte(token, '\\') < 0 {
		return token[1:end:end]
	}
	var text string
	_ = json.Unmarshal(token, &text) // it is valid
	return []byte(text)
}

// appendString writes a string with no more escapes than it needs.
func appendString(out, token []byte) []byte {
	for _, char := range token {
		if char == '\\' || char > '~' {
			return catalog.AppendString(out, string(unquoted(token)))
		}
	}
	return append(out, token...)
}

// appendNumber writes as a string any number that a reader would round.
func appendNumber(out, token []byte) []byte {
	const alwaysFits = 15
	if len(token) <= alwaysFits && !bytes.ContainsAny(token, "-.eE") {
		return append(out, token...)
	}
	var n number
	if !n.read(token, '.', true) || !n.fitsFloat() {
		return catalog.AppendString(out, string(token))
	}
	if n.scale == 0 && !n.exponent {
		return catalog.Value{Kind: catalog.Integer, Text: string(token)}.AppendJSON(out)
	}
	return append(out, token...)
}
