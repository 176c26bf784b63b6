// Package disclose works out what a result says about itself: its population, its
// coverage and its notices.
//
// Each notice is a rule, in a file of its own. A rule is a pure function from a bound
// query to steps: something to say, or a check and what follows from its answer.
// Counts of the same rows are merged into one scan, and the caller runs the checks.
package disclose

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// rule finds one kind of notice.
type rule struct {
	// rank orders the notices of an answer, least first. What most changes its meaning comes first.
	rank int
	// incomplete means that the data is incomplete for the question, so that the results are not final.
	incomplete bool
	// evenIfEmpty means that it applies when there are no rows in scope.
	evenIfEmpty bool
	// once means that of its notices with one code, field and value, only the first is given.
	once  bool
	apply func(subject) []step
}

// rules is filled as the package starts, so that no list names them all.
var rules []rule

func register(r rule) {
	rules = append(rules, r)
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.rank, b.rank) })
}

// subject is what a rule looks at.
type subject struct{ *bind.Query }

// step is one of say, count, ask and later.
type step interface{ isStep() }

// say gives a notice, whose Parts are its message.
type say result.Notice

// count works out some totals, such as counts of rows. Each must pass over any row that fails the set's test and is not excused.
type count struct {
	rows   rowSet
	totals []ir.Expr
	// excused lets rows past some of the test's conditions, where they would fail.
	excused map[*bind.Condition]ir.Expr
	// only, if not nil, is true of every row that is counted.
	only ir.Expr
	then func(counts []int64) []step
}

// countOne counts the rows of which where is true, and gives a notice if there are any.
// The conditions that are excused share one excuse, which is true of all those rows.
func countOne(rows rowSet, where ir.Expr, excused map[*bind.Condition]ir.Expr, notice func(n int64) say) count {
	var only ir.Expr
	for _, excuse := range excused {
		only = excuse
	}
	return count{rows: rows, totals: []ir.Expr{ir.CountOf(where)}, excused: excused, only: only, then: func(counts []int64) []step {
		if counts[0] == 0 {
			return nil
		}
		return []step{notice(counts[0])}
	}}
}

// countsOf counts the rows of which each test is true.
func countsOf(tests []ir.Expr) []ir.Expr {
	counts := make([]ir.Expr, len(tests))
	for i, test := range tests {
		counts[i] = ir.CountOf(test)
	}
	return counts
}

// sayIfAny runs a statement that yields a count, and gives a notice unless that is 0.
func sayIfAny(statement ir.Select, notice func(n int64) say) ask {
	return ask{statement: statement, then: func(rows [][]catalog.Value) []step {
		if n := Count(rows[0][0]); n > 0 {
			return []step{notice(n)}
		}
		return nil
	}}
}

// ask runs a statement of its own.
type ask struct {
	statement ir.Select
	// lasting means that the answer describes snapshots, and is worth keeping for other requests.
	lasting bool
	then    func(rows [][]catalog.Value) []step
	// otherwise, if not nil, makes the statement optional, and follows if the caller gives up on it.
	otherwise []step
}

// later waits until the population and the coverage are known.
type later func(*facts) []step

func (say) isStep()   {}
func (count) isStep() {}
func (ask) isStep()   {}
func (later) isStep() {}

// rowSet is the rows of a frame that pass a test, which may be nil.
type rowSet struct {
	frame *bind.Frame
	test  *bind.Predicate
}

func (s subject) matching() rowSet { return rowSet{s.Rows, s.Filter} }

func (s subject) keptGroups() rowSet { return rowSet{s.Groups.Frame, s.Groups.Having} }

// longGroups returns the groups as they were before any pivot, or nil in a query for rows.
func (s subject) longGroups() *bind.Groups {
	if s.Groups != nil && s.Groups.Unpivoted != nil {
		return s.Groups.Unpivoted
	}
	return s.Groups
}

// facts are what every answer measures.
type facts struct {
	result.Population
	total int64
	// ends holds the least and greatest value of each timeline that is filtered or bucketed.
	ends map[*ir.Timeline][2]catalog.Value
}
