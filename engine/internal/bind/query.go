package bind

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/internal/traps"
)

// Request is a request for rows or groups that has passed every check.
type Request struct {
	Input
	*Query
	// Stages are the queries of the named results.
	Stages []*Query
	// Withheld names the fields of what it is about that the role may not see.
	Withheld []string
	PageSize int
	Arrays   bool
	// Applied is the request as understood, with its defaults, to be written as JSON.
	Applied any
}

// Query is one pass from a relation to a result.
type Query struct {
	// Name is that of a named result, and Path starts the paths of its parts. Both are "" for the request itself.
	Name, Path string
	Clock      *literal.Clock
	From       *Relation
	// Rows are those of From, with all that the request adds to them, before Filter.
	Rows   *Frame
	Filter *Predicate
	// Selected yields the rows that pass Filter and topPer.
	Selected ir.Node
	// Matched, under topPer, counts in each of them all that passed Filter.
	Matched ir.Expr
	// Groups is nil in a query for rows.
	Groups *Groups

	Totals *Totals

	Outputs []*ir.Value
	// OrderBy is the order that was asked for, and SortedBy its values.
	OrderBy  []ir.SortKey
	SortedBy []*ir.Value
	// Limit, if not 0, keeps only the first rows of a named result.
	Limit int
	// Multiplied means that Rows may have more or fewer than From, by unpivot or expand.
	Multiplied bool
	// Upstream ties each timeline that comes from a named result to the query that made it.
	Upstream map[*ir.Timeline]Upstream
	// Repeatable means that which rows there are depends on sums of floats.
	Repeatable bool

	Uses
	// use keeps its needs apart: it counts the times that a view has been bound, and is -1 where definitions are tried.
	use int
	// passesOn means that the result has all the fields of its rows, so that their definitions still apply.
	passesOn bool
}

// Upstream is a timeline as an earlier query had it.
type Upstream struct {
	Query *Query
	Line  *ir.Timeline
}

// Uses records what a query does with its values that can bear on what its answer means.
type Uses struct {
	Filters []FilterUse
	// Dated are the values that are filtered or bucketed by time.
	Dated []*ir.Value
	// Compared are the values whose order matters.
	Compared   []*ir.Value
	Statistics []Statistic
	Splits     []Split
	Followed   []Followed
	// Trends are the windows that take a change, or a running sum, along time.
	Trends []Trend
	// Scans are the entities that the query itself reads.
	Scans []*catalog.Entity

	// Dropped each count the rows that an expansion drops.
	Dropped []ir.Select
	Walks   []Walk
	Cuts    []Cut
	Absent  []Absence
	// IdleJoins names the joins that nothing uses.
	IdleJoins []string
	// Widened are pairs of values that share a column of text, for want of another type.
	Widened [][]*ir.Value
}

// Walk is a relationship that is followed to any depth.
type Walk struct {
	Label string
	// Cycles counts the rows from which it leads round in a circle.
	Cycles ir.Select
}

// Absence is some fields of a union, and the members that lack them.
type Absence struct{ Fields, From []string }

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
	// Joined passes all the rows that a join of the request's own reads.
	Joined Role = "joined"
	// Totalled passes the one group of the totals.
	Totalled Role = "totals"
	// OwnWhere picks among all the rows of its frame, whatever the filter.
	OwnWhere Role = "where"
	// InValue is a condition that is part of a value.
	InValue Role = "value"
)

// Statistic is the use of an aggregate or a window.
type Statistic struct {
	Func   *funcs.Func
	Inputs []*ir.Value
	// Of names the rows that it takes in, and Row identifies them.
	Of  string
	Row *ir.Key
	// Agreed are the keys on which all the rows of one result agree. Part is the same as an [ir.Partition].
	Agreed, Part []*ir.Key
	// Rows yields those rows, and Level is set if they may include subtotals.
	Rows  ir.Node
	Level *ir.Value
	// Counts, if not nil, is what it is meant to take in once each.
	Counts *ir.Grain
	// Strikes are those that only all of the rows together can show.
	Strikes []traps.Strike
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

// Kept yields the rows or groups of the result, in no order and before any limit.
func (q *Query) Kept() ir.Node {
	if q.Groups != nil {
		return ir.Filtered(q.Groups.Node, q.Groups.Having.Expr())
	}
	return q.Selected
}

// Order ends the order that was asked for with the rows' own, which makes it total, and so makes pages exact.
func (q *Query) Order() []ir.SortKey { return slices.Concat(q.OrderBy, q.Result().Order) }

// Selects reports whether the rows that match can be other than those of From.
func (q *Query) Selects() bool { return q.Filter != nil || q.Multiplied }

// ReadIn names the first entry that reads an entity, or returns "" if the request itself does.
func (r *Request) ReadIn(e *catalog.Entity) string {
	for _, q := range append([]*Query{r.Query}, r.Stages...) {
		if slices.ContainsFunc(q.Scans, func(read *catalog.Entity) bool { return read.Stamp.ID == e.Stamp.ID }) {
			return q.Name
		}
	}
	return ""
}

// Measured lists the stored fields that the request's aggregates take in.
func (r *Request) Measured() []ir.Source {
	var sources []ir.Source
	for _, q := range append([]*Query{r.Query}, r.Stages...) {
		for _, statistic := range q.Statistics {
			for _, input := range statistic.Inputs {
				if statistic.Func.Group == funcs.Aggregates {
					sources = append(sources, input.Sources...)
				}
			}
		}
	}
	return sources
}
