package catalog

import (
	"errors"
	"fmt"
	"strings"

	"github.com/candor/candor/internal/message"
)

// Code names a kind of failure. Codes are stable; messages are not.
type Code string

// The codes of an [Error].
const (
	UnknownEntity         Code = "unknownEntity"
	UnknownField          Code = "unknownField"
	UnknownOperator       Code = "unknownOperator"
	InvalidValue          Code = "invalidValue"
	InvalidRequest        Code = "invalidRequest"
	RedactedField         Code = "redactedField"
	Forbidden             Code = "forbidden"
	LimitExceeded         Code = "limitExceeded"
	InvalidPageToken      Code = "invalidPageToken"
	SnapshotExpired       Code = "snapshotExpired"
	UnknownSnapshot       Code = "unknownSnapshot"
	AmbiguousRelationship Code = "ambiguousRelationship"
	Timeout               Code = "timeout"
	BadInput              Code = "badInput"
	BadConfig             Code = "badConfig"
	StoreDamaged          Code = "storeDamaged"
	StoreTooNew           Code = "storeTooNew"
	Internal              Code = "internal"
)

// Error is the one error type that both faces render.
type Error struct {
	Code Code `json:"code"`
	// Path points into the request, as in filter.all[1].field.
	Path string `json:"path"`
	// Position points into a formula, counting characters from 1.
	Position int `json:"position,omitempty"`
	// Message names the cause and how to mend it, in the words of a JSON request.
	Message string `json:"message"`
	// Parts is Message as data, for Candor's own command line to word. It is no part of the API.
	Parts message.Message `json:"-"`
	// Allowed lists valid choices, nearest first.
	Allowed []string `json:"allowed,omitempty"`

	// cause is for the operator's log. It may hold DuckDB's own words, which can
	// quote cells, so it is never part of a response.
	cause error
}

// Errorf returns an error with the given code, whose message states the cause.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Parts: message.Fact(format, args...)}
}

// Fix adds the remedy to the message.
func (e *Error) Fix(format string, args ...any) *Error {
	if e.Parts.Fact.IsZero() { // it was decoded, or built by hand
		e.Parts.Fact = message.Phrasef("%s", e.Message)
	}
	e.Parts = e.Parts.Fix(format, args...)
	e.Message = e.Parts.String()
	return e
}

// At sets the path into the request.
func (e *Error) At(path string) *Error {
	e.Path = path
	return e
}

// Suggest lists the choices nearest to what was asked for. If the message is
// unfinished, with no remedy and no final stop, its remedy is to use one of them.
func (e *Error) Suggest(asked string, choices []string) *Error {
	e.Allowed, e.Parts.Asked = Nearest(asked, choices), asked
	if !strings.HasSuffix(e.Message, ".") {
		return e.Fix("%s", message.UseAllowed("names"))
	}
	return e
}

// Because records the underlying failure.
func (e *Error) Because(cause error) *Error {
	e.cause = cause
	return e
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("%s: %s", e.Code, e.Message)
	}
	if e.Position > 0 {
		return fmt.Sprintf("%s at %s, position %d: %s", e.Code, e.Path, e.Position, e.Message)
	}
	return fmt.Sprintf("%s at %s: %s", e.Code, e.Path, e.Message)
}

func (e *Error) Unwrap() error { return e.cause }

// AsError returns the Error in err's chain. Any other failure becomes an
// internal error that keeps its text out of the message.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(Internal, "Candor failed unexpectedly").
		Fix("try again, and see its standard error for the cause").Because(err)
}
