package result

import "github.com/candor/candor/catalog"

// SearchIncomplete is the notice that a search ran out of time, or could not read an entity.
const SearchIncomplete catalog.NoticeCode = "searchIncomplete"

// Search says where some text is. Its paging counts the matches in what was searched.
type Search struct {
	Paging
	// ResultsFinal is false if values that the role may see went unsearched for want of time, or were never loaded.
	ResultsFinal bool `json:"resultsFinal"`
	// Restricted means that the role hides some entity or row that would have been searched.
	Restricted bool     `json:"restricted"`
	Searched   Searched `json:"searched"`
	// Freshness covers each entity that has a match on this page, and then the oldest of the others.
	Freshness []Freshness `json:"freshness"`
	// FreshnessCount is the full count, if there are too many to show.
	FreshnessCount int `json:"freshnessCount,omitempty"`
	Noticed
	// Definitions holds what the configuration does to the rows before they are searched.
	Definitions map[string]string `json:"definitions,omitempty"`
	// DefinitionsCount is the full count, if there are too many to show.
	DefinitionsCount int     `json:"definitionsCount,omitempty"`
	Matches          []Match `json:"matches"`
}

// Searched says whose values a search covered.
type Searched struct {
	Entities int `json:"entities"`
	// Rows counts those in scope, in all the entities.
	Rows int64 `json:"rows"`
	// Fields counts those whose every value was searched, and FieldsNotCovered the others.
	Fields           int         `json:"fields"`
	FieldsNotCovered int         `json:"fieldsNotCovered"`
	NotCovered       []Uncovered `json:"notCovered"`
	// NotCoveredCount is the full count, if there are too many to show.
	NotCoveredCount int `json:"notCoveredCount,omitempty"`
}

// Uncovered is some fields of an entity whose values were not searched.
type Uncovered struct {
	Entity string   `json:"entity"`
	Reason Omission `json:"reason"`
	// Fields is absent if the entity or view can't be read at all.
	Fields []string `json:"fields,omitempty"`
	// FieldsCount is the full count, if there are too many to name.
	FieldsCount int `json:"fieldsCount,omitempty"`
}

// Omission is why values were not searched.
type Omission string

// The omissions.
const (
	OutOfTime  Omission = "timeBudget"
	Unreadable Omission = "unreadable"
	Withheld   Omission = "withheld"
	// Broken is a named field or a view that does not bind.
	Broken Omission = "brokenDefinition"
	// InView is a field that a view works out. It is searched only if the request names the view.
	InView  Omission = "view"
	NotText Omission = "notText"
)

// Match is one place where the text is.
type Match struct {
	Kind   MatchKind `json:"kind"`
	Entity string    `json:"entity"`
	// Field names the field, filter or measure. It is absent for an entity or a view.
	Field string `json:"field,omitempty"`
	// Value and Rows are only for a value: its exact spelling, and the rows in scope that hold it.
	Value string `json:"value,omitempty"`
	Rows  int64  `json:"rows,omitempty"`
	// ValueCut means that Value is only the start of a long one.
	ValueCut bool      `json:"valueCut,omitempty"`
	Match    Closeness `json:"match"`
	// In is description or storedName if that matched, and not the name.
	In          string `json:"in,omitempty"`
	Description string `json:"description,omitempty"`
}

// MatchKind is the kind of thing that matched.
type MatchKind string

// The kinds of match.
const (
	EntityMatch  MatchKind = "entity"
	ViewMatch    MatchKind = "view"
	MeasureMatch MatchKind = "measure"
	FilterMatch  MatchKind = "filter"
	FieldMatch   MatchKind = "field"
	ValueMatch   MatchKind = "value"
)

// Closeness is how well something matched, case, accents and extra spaces aside.
type Closeness string

// The degrees of closeness: the text alone, as whole words among others, each of its words somewhere, and that but for a slip.
const (
	ExactMatch Closeness = "exact"
	WordMatch  Closeness = "word"
	PartMatch  Closeness = "part"
	TypoMatch  Closeness = "typo"
)
