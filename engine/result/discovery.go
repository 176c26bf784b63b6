package result

import (
	"time"

	"github.com/candor/candor/catalog"
)

// List says what data is here. Its paging counts entities.
type List struct {
	Paging
	// Restricted means that the role hides some entity.
	Restricted bool           `json:"restricted"`
	Entities   []ListedEntity `json:"entities"`
}

// ListedEntity is one entity in a list.
type ListedEntity struct {
	Name        string `json:"name"`
	Kind        string `json:"kind,omitempty"`
	Description string `json:"description"`
	// Rows and FieldCount are null, and Error says why, if the entity can't be read. A view's rows are not counted.
	Rows        *int64            `json:"rows"`
	FieldCount  *int              `json:"fieldCount"`
	NullBecause map[string]Reason `json:"_nullBecause,omitempty"`
	// Restricted means that Rows counts only those that pass the role's row filter.
	Restricted bool `json:"restricted,omitempty"`
	// ExcludedRows counts those that the entity's exclude leaves out. They are not among Rows.
	ExcludedRows int64          `json:"excludedRows,omitempty"`
	Freshness    []Freshness    `json:"freshness"`
	Error        *catalog.Error `json:"error,omitempty"`
}

// Description says what an entity holds and what may be asked of it. Its paging
// counts fields.
type Description struct {
	Entity      string `json:"entity"`
	Kind        string `json:"kind,omitempty"`
	Description string `json:"description"`
	Rows        int64  `json:"rows"`
	// Restricted means that all counts and statistics are of the rows that pass the role's row filter.
	Restricted bool `json:"restricted"`
	// Key lists fields verified to identify each row.
	Key         []string          `json:"key"`
	NullBecause map[string]Reason `json:"_nullBecause,omitempty"`
	Paging
	Freshness []Freshness `json:"freshness"`
	Redacted
	Noticed
	// Findings are the facts about these rows that could mislead, and ExpectedFindings those that the configuration expects.
	Findings         []Notice `json:"findings"`
	ExpectedFindings []Notice `json:"expectedFindings,omitempty"`
	// FindingsCount and ExpectedFindingsCount are the full counts, if there are too many to show.
	FindingsCount         int `json:"findingsCount,omitempty"`
	ExpectedFindingsCount int `json:"expectedFindingsCount,omitempty"`
	// Definitions holds what the configuration does to the rows before they are described.
	Definitions      map[string]string `json:"definitions,omitempty"`
	DefinitionsCount int               `json:"definitionsCount,omitempty"`
	Meaning

	Operators []string `json:"operators"`
	// OperatorsByType covers the types that the entity's fields have.
	OperatorsByType map[catalog.Kind][]string `json:"operatorsByType"`
	DefaultPageSize int                       `json:"defaultPageSize"`
	MaxPageSize     int                       `json:"maxPageSize"`
	// Snapshots are the newest few of SnapshotCount.
	Snapshots     []ListedSnapshot `json:"snapshots"`
	SnapshotCount int              `json:"snapshotCount"`
	Relationships []Relationship   `json:"relationships"`
	// RelationshipsCount is the full count, if there are too many to show.
	RelationshipsCount int     `json:"relationshipsCount,omitempty"`
	Fields             []Field `json:"fields"`
	// Functions holds the signatures of a formula's functions, by group. It is on the
	// first page only, and absent if the byte budget has no room for it.
	Functions map[string][]string `json:"functions,omitempty"`
}

// ListedSnapshot is one load of an entity.
type ListedSnapshot struct {
	SnapshotID string    `json:"snapshotId"`
	SnapshotAt time.Time `json:"snapshotAt"`
	// Rows is null if the snapshot can't be read.
	Rows        *int64            `json:"rows"`
	NullBecause map[string]Reason `json:"_nullBecause,omitempty"`
	IngestedAt  time.Time         `json:"ingestedAt,omitzero"`
}

// History lists an entity's snapshots, newest first. The first is the current one.
type History struct {
	Entity    string           `json:"entity"`
	Snapshots []ListedSnapshot `json:"snapshots"`
}

// Explanation is the SQL behind a request, and the text of its parameters $1, $2 and so on.
type Explanation struct {
	SQL        string   `json:"sql"`
	Parameters []string `json:"parameters"`
}

// Relationship is a way from an entity's rows to another's.
type Relationship struct {
	Name string `json:"name"`
	To   string `json:"to"`
	// Keys maps the entity's own fields to those of To.
	Keys map[string]string `json:"keys"`
	// Kind is toOne or toMany, and Origin declared or inferred.
	Kind   string `json:"kind"`
	Origin string `json:"origin"`
}

// Field is a field and its statistics. A nil statistic does not apply to the
// type. One that applies but has no value is null, and NullBecause says why.
type Field struct {
	Name        string       `json:"name"`
	Type        catalog.Kind `json:"type"`
	Description string       `json:"description"`
	// StoredName is set if the field has been given another name, and Formula if it is worked out.
	StoredName string `json:"storedName,omitempty"`
	Formula    string `json:"formula,omitempty"`
	Unit       string `json:"unit,omitempty"`
	UnitField  string `json:"unitField,omitempty"`
	// Additive, if not nil, lists the only fields across which it adds up.
	Additive []string `json:"additive,omitzero"`
	Nulls    int64    `json:"nulls"`
	// NaNs counts a float field's NaN values, which Min and Max pass over.
	NaNs          int64          `json:"nans,omitempty"`
	Min           *catalog.Value `json:"min,omitempty"`
	Max           *catalog.Value `json:"max,omitempty"`
	Distinct      *int64         `json:"distinct,omitempty"`
	DistinctExact *bool          `json:"distinctExact,omitempty"`
	// Step is how far apart the dates of a date or timestamp come.
	Step catalog.Step `json:"step,omitempty"`
	// TopValues lists every value of a field that has at most 20.
	TopValues *[]TopValue `json:"topValues,omitempty"`
	// Histogram is for drawing, and no part of the JSON: counts in equal steps from Min to Max.
	Histogram []int64 `json:"-"`
	// ValuesCut means that long text in Min, Max or TopValues was shortened.
	ValuesCut   bool              `json:"valuesCut,omitempty"`
	NullBecause map[string]Reason `json:"_nullBecause,omitempty"`
}

// TopValue is a common value and the exact number of rows that hold it.
type TopValue struct {
	Value catalog.Value `json:"value"`
	Count int64         `json:"count"`
}

// SourceCheck says whether an entity's source files still equal its snapshot.
type SourceCheck struct {
	Entity string `json:"entity"`
	// Content is same, different, missing or notApplicable.
	Content   string    `json:"content"`
	CheckedAt time.Time `json:"checkedAt"`
	// NotChecked says what the answer can't vouch for.
	NotChecked string      `json:"notChecked"`
	Freshness  []Freshness `json:"freshness"`
}

// Findings are all the facts about an entity's rows that could mislead.
type Findings struct {
	Entity   string   `json:"entity"`
	Findings []Notice `json:"findings"`
	// Expected are those that the configuration expects. They are not among Findings.
	Expected []Notice `json:"expectedFindings,omitempty"`
}
