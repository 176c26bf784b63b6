// Package result defines Candor's answers. Each says what it can't see, in
// fields that come before its rows.
package result

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/candor/candor/catalog"
)

// Encode returns an answer or an error as the compact JSON that both faces
// send, and that the byte budget is measured on.
func Encode(answer any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(answer)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

// Failure is the answer to a request that failed.
type Failure struct {
	Error *catalog.Error `json:"error"`
}

// Paging places a page within its whole result.
type Paging struct {
	// Total is exact, never an estimate.
	Total     int64 `json:"total"`
	Offset    int64 `json:"offset"`
	Returned  int   `json:"returned"`
	Truncated bool  `json:"truncated"`
	// TruncatedBy and NextPageToken are set exactly when Truncated is.
	TruncatedBy   *Cut    `json:"truncatedBy"`
	NextPageToken *string `json:"nextPageToken"`
}

// Cut is the limit that ended a page.
type Cut string

// The cuts.
const (
	ByPageSize      Cut = "pageSize"
	ByResponseBytes Cut = "responseBytes"
)

// Population tells an empty entity from an empty match, and from a narrow scope.
type Population struct {
	// EntityRows counts the rows in the caller's scope.
	EntityRows  int64 `json:"entityRows"`
	MatchedRows int64 `json:"matchedRows"`
	// DroppedRows counts those that an expansion dropped, having nothing to expand.
	DroppedRows int64 `json:"droppedRows,omitempty"`
	// ExcludedRows counts those in scope that the entity's exclude leaves out. They are not among EntityRows.
	ExcludedRows int64 `json:"excludedRows,omitempty"`
	// Restricted means that a role's row filter narrowed some entity that was read.
	Restricted bool `json:"restricted"`
}

// Stage is the population of a named result, and its own count of rows.
type Stage struct {
	As          string `json:"as"`
	EntityRows  int64  `json:"entityRows"`
	MatchedRows int64  `json:"matchedRows"`
	DroppedRows int64  `json:"droppedRows,omitempty"`
	Total       int64  `json:"total"`
}

// Freshness says how old a reading of one entity is.
type Freshness struct {
	Entity     string        `json:"entity"`
	SnapshotID string        `json:"snapshotId"`
	SnapshotAt time.Time     `json:"snapshotAt"`
	AgeSeconds int64         `json:"ageSeconds"`
	Basis      catalog.Basis `json:"snapshotAtBasis"`
	IngestedAt time.Time     `json:"ingestedAt"`
	Source     SourceState   `json:"source"`
	Staleness  Staleness     `json:"staleness"`
	// DataFrom and DataThrough are the ends of the entity's timeField, if it has one.
	DataFrom    *catalog.Value `json:"dataFrom,omitempty"`
	DataThrough *catalog.Value `json:"dataThrough,omitempty"`
}

// SourceState compares the source files, by size and modification time, with what was loaded.
type SourceState string

// The source states.
const (
	Unchanged     SourceState = "unchanged"
	Changed       SourceState = "changed"
	Missing       SourceState = "missing"
	NotChecked    SourceState = "notChecked"
	NotApplicable SourceState = "notApplicable"
)

// Staleness compares a snapshot's age with its entity's maxAge.
type Staleness string

// The degrees of staleness.
const (
	Fresh      Staleness = "fresh"
	Stale      Staleness = "stale"
	NoLimitSet Staleness = "noLimitSet"
)

// Coverage is where a field's dates start and end. Both are null if it has none.
type Coverage struct {
	Field string        `json:"field"`
	Min   catalog.Value `json:"min"`
	Max   catalog.Value `json:"max"`
	// Step is how far apart the dates come. The data ends one step after Max.
	Step catalog.Step `json:"step,omitempty"`
}

// Redacted names the fields that the role may not see.
type Redacted struct {
	RedactedFields []string `json:"redactedFields"`
	// RedactedFieldsCount is the full count, if there are too many to name.
	RedactedFieldsCount int `json:"redactedFieldsCount,omitempty"`
}

// Reason says why a value is null.
type Reason string

// The reasons for a null in a description.
const (
	NoRows        Reason = "noRows"
	AllNull       Reason = "allNull"
	AllNaN        Reason = "allNaN"
	NoneUnique    Reason = "noneUnique"
	Unchecked     Reason = "notChecked"
	TooManyValues Reason = "tooManyValues"
	NoRoom        Reason = "responseBytes"
)

// The further reasons for a null in an item.
const (
	TooFewValues   Reason = "tooFewValues"
	DivisionByZero Reason = "divisionByZero"
	NoPrevious     Reason = "noPrevious"
	NullInput      Reason = "nullInput"
	NoPartner      Reason = "noPartner"
	NoKey          Reason = "noKey"
	NoNext         Reason = "noNext"
	OutOfDomain    Reason = "outOfDomain"
	NotConvertible Reason = "notConvertible"
	// NoBranch is a null that the formula itself chose, and NotCounted a row that a window's where left out.
	NoBranch   Reason = "noBranch"
	NotCounted Reason = "notCounted"
	// PreviousFilteredOut is an earlier step that a bound on the date removed. A bound in having would keep it.
	PreviousFilteredOut Reason = "previousFilteredOut"
	// NotMatched is for a regular expression, Absent for a path into json, and TooLong for text that would grow too much.
	NotMatched Reason = "noMatch"
	Absent     Reason = "absent"
	TooLong    Reason = "tooLong"
)

// The reasons for a null that the shape of a result made.
const (
	// NotInSource is a field that a member of a union lacks, and NoElement an empty list that was kept.
	NotInSource Reason = "notInSource"
	NoElement   Reason = "noElement"
	// Subtotal and Other are a named result's key in a subtotal, and in the rest of a top.
	Subtotal Reason = "subtotal"
	Other    Reason = "other"
)

// Changes is what a comparison adds to the envelope.
type Changes struct {
	SchemaChanges []catalog.SchemaChange `json:"schemaChanges"`
	// SchemaChangesCount and NotComparedCount are full counts, if there are too many to show.
	SchemaChangesCount int    `json:"schemaChangesCount,omitempty"`
	Counts             Counts `json:"counts"`
	// NotCompared names the withheld fields, and those in only one snapshot.
	NotCompared      []string `json:"notCompared"`
	NotComparedCount int      `json:"notComparedCount,omitempty"`
}

// Counts counts rows by what happened to them. With no key, Changed is null.
type Counts struct {
	Added       int64             `json:"added"`
	Removed     int64             `json:"removed"`
	Changed     *int64            `json:"changed"`
	Unchanged   int64             `json:"unchanged"`
	NullBecause map[string]Reason `json:"_nullBecause,omitempty"`
}

// Bounded returns the entries of a list that are shown, and its full count if that is more.
func Bounded[T any](list []T) (shown []T, count int) {
	if len(list) > catalog.ListLimit {
		return list[:catalog.ListLimit], len(list)
	}
	return append([]T{}, list...), 0
}
