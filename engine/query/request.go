// Package query defines the typed questions that Candor answers, and decodes
// them strictly from JSON. No part of a request is ever SQL, a path or code.
//
// In every request, a zero field is an absent argument.
package query

// Limits on a request's size. Going past one is limitExceeded.
const (
	MaxBytes       = 1 << 20
	MaxFilterDepth = 8
	MaxConditions  = 200
	// MaxValues bounds a condition's values, and MaxItems every other list but a filter's.
	MaxValues = 1000
	MaxItems  = 50
)

// List asks what entities there are.
type List struct {
	PageToken string `json:"pageToken,omitempty"`
}

// Describe asks what an entity holds, and what may be asked of it.
type Describe struct {
	Entity    string   `json:"entity"`
	Fields    []string `json:"fields,omitempty"`
	PageToken string   `json:"pageToken,omitempty"`
}

// Rows asks which records match.
type Rows struct {
	Selection
	// Fields defaults to all visible fields, then those the request defines.
	Fields []string `json:"fields,omitempty"`
	Paging
}

// Selection says which rows a question is about.
type Selection struct {
	Entity string `json:"entity,omitempty"`
	Filter Filter `json:"filter,omitzero"`
	// TimeZone is an IANA name. It affects only timestamptz fields.
	TimeZone string `json:"timeZone,omitempty"`
}

// Paging says in what order, and in what portions, a result is wanted.
type Paging struct {
	OrderBy   []Order `json:"orderBy,omitzero"`
	PageSize  int     `json:"pageSize,omitempty"`
	PageToken string  `json:"pageToken,omitempty"`
	Shape     Shape   `json:"shape,omitempty"`
}

// Order sorts by one field. Nulls come last in both directions.
type Order struct {
	Field     string    `json:"field"`
	Direction Direction `json:"direction,omitempty"`
}

// Direction is the way that a sort runs.
type Direction string

// The directions. Ascending is the default.
const (
	Ascending  Direction = "asc"
	Descending Direction = "desc"
)

// Shape is the way that rows are written in JSON.
type Shape string

// The shapes. Objects is the default; Arrays names each field only once.
const (
	Objects Shape = "objects"
	Arrays  Shape = "arrays"
)
