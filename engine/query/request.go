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

// Paged is a request whose answer is rows in an envelope: [Rows], [Groups] or [Changes].
type Paged interface{ paged() }

func (Rows) paged()    {}
func (Groups) paged()  {}
func (Changes) paged() {}

// List asks what entities there are.
type List struct {
	PageToken string `json:"pageToken,omitempty"`
}

// Describe asks what an entity holds, and what may be asked of it.
type Describe struct {
	Entity    string   `json:"entity"`
	Fields    []string `json:"fields,omitempty"`
	AsOf      string   `json:"asOf,omitempty"`
	PageToken string   `json:"pageToken,omitempty"`
}

// Search asks where some text is, among names, descriptions and the values of text fields.
type Search struct {
	Text string `json:"text"`
	// Entity, if not "", is the only one to look in.
	Entity    string `json:"entity,omitempty"`
	PageSize  int    `json:"pageSize,omitempty"`
	PageToken string `json:"pageToken,omitempty"`
}

// CheckSource asks whether an entity's source files still equal its snapshot.
type CheckSource struct {
	Entity string `json:"entity"`
}

// Changes asks what changed between two snapshots, each named by an id or a time.
type Changes struct {
	Entity string `json:"entity,omitempty"`
	// To defaults to the current snapshot, and From to the one before To.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Key pairs the rows up. It defaults to the entity's.
	Key Words `json:"key,omitzero"`
	// Change lists the kinds of item that are wanted: added, removed or changed.
	Change Words `json:"change,omitempty"`
	// Filter keeps a pair of rows if either passes.
	Filter Filter `json:"filter,omitzero"`
	// Fields are the ones compared.
	Fields    []string `json:"fields,omitempty"`
	PageSize  int      `json:"pageSize,omitempty"`
	PageToken string   `json:"pageToken,omitempty"`
	// Calendar is the one in which From, To and Filter are read.
	Calendar Calendar `json:"calendar,omitzero"`
}

// Rows asks which records match.
type Rows struct {
	Selection
	// Fields defaults to all visible fields, then those the request defines.
	Fields []string `json:"fields,omitempty"`
	Paging
}

// Selection says which rows a question is about. Its parts apply in this order.
type Selection struct {
	With []Entry `json:"with,omitempty"`
	// Entity may name one of With.
	Entity  string      `json:"entity,omitempty"`
	Joins   []Join      `json:"joins,omitempty"`
	Unpivot Unpivot     `json:"unpivot,omitzero"`
	Expand  []Expansion `json:"expand,omitempty"`
	Rollups []Rollup    `json:"rollups,omitempty"`
	Compute []Compute   `json:"compute,omitempty"`
	Filter  Filter      `json:"filter,omitzero"`
	TopPer  TopPer      `json:"topPer,omitzero"`
	// AsOf is a snapshot's id, or a time.
	AsOf string `json:"asOf,omitempty"`
	// TimeZone is an IANA name. It affects only timestamptz fields.
	TimeZone string   `json:"timeZone,omitempty"`
	Calendar Calendar `json:"calendar,omitzero"`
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
