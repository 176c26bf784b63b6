package bind

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// Request is a request for rows or groups that has passed every check.
type Request struct {
	Input
	*Query
	Clock    *literal.Clock
	PageSize int
	Arrays   bool
	// Applied is the request as understood, with its defaults, to be written as JSON.
	Applied any
}

// Query is one pass from a relation to a result.
type Query struct {
	From *Relation
	// Rows are those of From, with all that the request adds to them, before Filter.
	Rows   *Frame
	Filter *Predicate
	// Selected yields the rows that pass Filter and topPer.
	Selected ir.Node
	// Matched, under topPer, counts in each of them all that passed Filter.
	Matched ir.Expr
	// Groups is nil in a query for rows.
	Groups *Groups

	Outputs []*ir.Value
	// OrderBy is the order that was asked for, and SortedBy its values.
	OrderBy  []ir.SortKey
	SortedBy []*ir.Value
	// Repeatable means that which rows there are depends on sums of floats.
	Repeatable bool

	Uses
}

// Groups are the groups of a query, before Having.
type Groups struct {
	*Frame
	Keys []*ir.Value
	// Size counts each group's rows.
	Size   ir.Expr
	Having *Predicate
}

// Uses records what a query does with its values that can bear on what its answer means.
type Uses struct {
	Filters []FilterUse
	// Dated are the values that are filtered or bucketed by time.
	Dated []*ir.Value
	// Compared are the values whose order matters.
	Compared   []*ir.Value
	Statistics []Statistic
	Followed   []Followed
}

// FilterUse is a place where a query tests rows.
type FilterUse struct {
	Role Role
	Rows *Frame
	// Test is nil if it passes every row.
	Test *Predicate
}

// Role is what a test is for.
type Role string

// The roles.
const (
	// Selects is the query's own filter, and Having that of its groups.
	Selects Role = "filter"
	Having  Role = "having"
	// MeasureWhere picks among the rows that passed the filter.
	MeasureWhere Role = "measure"
	// RollupWhere picks among related rows.
	RollupWhere Role = "rollup"
	// OwnWhere picks among all the rows of its frame, whatever the filter.
	OwnWhere Role = "where"
	// InValue is a condition that is part of a value.
	InValue Role = "value"
)

// Statistic is an aggregate or a window to which it matters how often a value comes.
type Statistic struct {
	Func   *funcs.Func
	Inputs []*ir.Value
	// Of names the rows that it takes in, and Row identifies them.
	Of  string
	Row *ir.Key
	// Agreed are the keys on which all the rows of one result agree.
	Agreed []*ir.Key
}

// Followed is the use of a relationship of the catalog.
type Followed struct {
	// Label is its path from the requested entity.
	Label string
	*catalog.Relationship
}

// SnapshotAt returns the time that a timeline is as of.
func (q *Query) SnapshotAt(line *ir.Timeline) time.Time {
	if line.SnapshotAt.IsZero() {
		return q.From.SnapshotAt
	}
	return line.SnapshotAt
}

// Result returns the frame whose rows are the result's, before the last filter.
func (q *Query) Result() *Frame {
	if q.Groups != nil {
		return q.Groups.Frame
	}
	return q.Rows
}
