package query

// Limits on the stages of a request, and on the shape of its result.
const (
	MaxEntries      = 20
	MaxPivotColumns = 200
)

// Entry names a result, which later entries and the request itself can use as an entity.
// It is an aggregate if it has GroupBy or Measures, and else rows. It has no pages.
type Entry struct {
	As string `json:"as"`
	// Union stacks entities or results by field name, in place of Entity.
	Union []string `json:"union,omitempty"`
	// Label names a field that holds the member that each row of a union came from.
	Label string `json:"label,omitempty"`
	Groups
	Fields []string `json:"fields,omitempty"`
	// Limit, if not 0, keeps only the first rows.
	Limit int `json:"limit,omitempty"`
}

// Join defines a relationship for one request. With no Keys, On or Latest, every row of To is a partner.
type Join struct {
	As string `json:"as,omitempty"`
	To string `json:"to"`
	// Keys maps own fields, paths or formulas to the fields of To that they must equal.
	Keys map[string]string `json:"keys,omitempty"`
	// On is a further condition, a formula in which the fields of To follow As and a dot.
	On string `json:"on,omitempty"`
	// Latest maps one own value to a field of To. Of the partners in which that is at most the own value, the greatest are kept.
	Latest map[string]string `json:"latest,omitempty"`
}

// Expansion gives a row for each element of a list, or for each partner of a relationship.
type Expansion struct {
	// Over is a relationship, or a field or formula that holds a list.
	Over string `json:"over"`
	As   string `json:"as,omitempty"`
	// Index names a counter from 1, which under Repeat is the depth.
	Index string `json:"index,omitempty"`
	// KeepEmpty keeps, with nulls, a row that has no element or partner.
	KeepEmpty bool `json:"keepEmpty,omitempty"`
	// Repeat follows a relationship of an entity to itself to any depth.
	Repeat bool `json:"repeat,omitempty"`
}

// Unpivot turns columns into rows: Fields, or else all but Except.
type Unpivot struct {
	Fields []string `json:"fields,omitempty"`
	Except []string `json:"except,omitempty"`
	// Name and Value name the two new fields. Those words are their defaults too.
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
}

// IsZero reports whether nothing is to be unpivoted.
func (u Unpivot) IsZero() bool {
	return len(u.Fields)+len(u.Except) == 0 && u.Name == "" && u.Value == ""
}

// Top keeps the N values of a key that have the largest measure, and gathers the rest.
type Top struct {
	N int `json:"n"`
	// By is the measure. It defaults to the first.
	By string `json:"by,omitempty"`
}
