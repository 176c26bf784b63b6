// Package literal reads a request's constants without loss, as values of a type
// or as periods of time, and knows the calendar in which they are meant.
package literal

import (
	"encoding/base64"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/message"
)

// Span is the values of a type that a constant stands for, from First to Last.
// It is usually one value. A date stands for a day of timestamps. 2.5 stands for
// no integer: First is 3 and Last is 2, so every comparison still comes out right.
type Span struct {
	First, Last Bound
	// Period is the time that a date or timestamp stands for.
	Period Period
	// Day is the constant, if it is a date given for a timestamp.
	Day string
}

// Bound is a value of the type or, if Beyond is -1 or 1, below or above them all.
type Bound struct {
	Value  ir.Const
	Beyond int
}

func point(text string, of catalog.Type) Span {
	at := Bound{Value: ir.Const{Text: text, Of: of}}
	return Span{First: at, Last: at}
}

// Single reports whether the span is exactly one value of the type.
func (s Span) Single() bool { return s.First == s.Last && s.First.Beyond == 0 }

// Read reads a constant as a type, losing nothing.
func (c *Clock) Read(constant string, of catalog.Type) (Span, error) {
	text := strings.TrimSpace(constant)
	switch of.Kind {
	case catalog.Integer, catalog.Decimal:
		return readExact(constant, of)
	case catalog.Float:
		return ReadFloat(text)
	case catalog.Date, catalog.Timestamp, catalog.TimestampTZ:
		return readMoment(text, of, c.ZoneOf(of.Kind))
	case catalog.Time:
		return readTimeOfDay(text)
	case catalog.Boolean:
		word := strings.ToLower(text)
		if word != "true" && word != "false" {
			return Span{}, Unreadable(constant, "true or false")
		}
		return point(word, of), nil
	case catalog.Binary:
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return Span{}, Unreadable(text, "base64")
		}
		return point(base64.StdEncoding.EncodeToString(data), of), nil
	default:
		return point(Text(constant).Text, of), nil
	}
}

// Text returns a constant as text.
func Text(constant string) ir.Const {
	return ir.Const{Text: strings.ToValidUTF8(constant, "\uFFFD"), Of: ir.Text}
}

// Unreadable is the error for a constant that is not what is wanted.
func Unreadable(text, want string) error {
	return catalog.Errorf(catalog.InvalidValue, "%s can't be read as the field's type", catalog.Quote(text)).Fix("%s %s", message.Send, want)
}
