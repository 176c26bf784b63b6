package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// disclosure is what a response must say about itself.
type disclosure struct {
	population        result.Population
	coverage, notices expectation
	// types are those of the names that the request defines.
	types map[string]catalog.Kind
}

// expectation is the facts that a response must state, and those that it may.
type expectation struct {
	// due holds lists of facts, of each of which one must be stated.
	due     [][]string
	allowed []string
	// open are the notices of which nothing is known.
	open []catalog.NoticeCode
}

func (e *expectation) require(anyOne ...string) {
	e.due = append(e.due, anyOne)
	e.allow(anyOne...)
}

func (e *expectation) allow(facts ...string) { e.allowed = append(e.allowed, facts...) }

func (e *expectation) unstated(stated []string) [][]string {
	return those(e.due, func(anyOne []string) bool {
		return !slices.ContainsFunc(anyOne, func(fact string) bool { return slices.Contains(stated, fact) })
	})
}

func (e *expectation) needless(stated []string) []string {
	return those(stated, func(fact string) bool {
		code, _, _ := strings.Cut(fact, " ")
		return !slices.Contains(e.allowed, fact) && !slices.Contains(slices.Concat(e.open, ofTheData), catalog.NoticeCode(code))
	})
}

// ofTheData are findings that random tables have by chance. [TestATrapThatChangesAnAnswerIsNamed] plants its own.
var ofTheData = []catalog.NoticeCode{catalog.PlaceholderValues, catalog.SpellingVariants, catalog.DuplicateRows, catalog.DuplicateKey, catalog.DominantValue}

// factOf spells out what a notice carries, without its advice. It starts with the code.
func factOf(n result.Notice) string {
	fact := fmt.Sprint(n.Code, " ", n.Field, n.Relationship)
	if n.Rows > 0 {
		fact += fmt.Sprint(" rows ", n.Rows)
	}
	if n.Value != nil {
		fact += fmt.Sprintf(" value %q", *n.Value)
	}
	if n.Min != nil && !n.Min.IsNull() {
		fact += " from " + n.Min.Text + " to " + n.Max.Text
	}
	for _, bucket := range n.Buckets {
		fact += " " + bucket.Text
	}
	for _, c := range n.Conditions {
		fact += fmt.Sprint(" ", c.Path, " matches ", c.Matches)
	}
	return fact
}

func factAbout(code catalog.NoticeCode, c column) string {
	return factOf(result.Notice{Code: code, Field: c.String()})
}

func coverageFact(c result.Coverage) string {
	return c.Field + " from " + c.Min.Text + " to " + c.Max.Text
}

func (n *naive) types() map[string]catalog.Kind {
	types := map[string]catalog.Kind{}
	for name := range cmp.Or(n.having.in, n.filter.in).defined {
		types[name] = cmp.Or(n.having.in, n.filter.in).kindOfName(name)
	}
	return types
}

// disclose follows [naive.rows] or [naive.groups], and is given the items that it returned.
func (n *naive) disclose(items []*record) disclosure {
	d := disclosure{population: result.Population{EntityRows: int64(len(n.filter.rows)), MatchedRows: int64(len(n.matched))}}
	d.types = n.types()
	n.coverage(&d.coverage)
	n.comparedAsText(&d.notices)
	n.repeatedValues(&d.notices)
	n.notAdditive(&d.notices)
	if len(n.filter.rows) == 0 {
		d.notices.require(factOf(result.Notice{Code: result.EmptyEntity}))
		return d
	}
	n.noMatch(&d.notices, items)
	n.valueNotFound(&d.notices)
	n.nullsNotCompared(&d.notices)
	n.hazards(&d.notices)
	n.unmatchedRows(&d.notices)
	if n.reworksTime() {
		d.notices.open = append(d.notices.open, result.OutsideData, result.PartialPeriod, result.BucketsOmitted, result.StartsAtFilter)
		return d
	}
	n.outsideData(&d.notices)
	n.bucketsOmitted(&d.notices)
	n.partialPeriod(&d.notices, items)
	n.trendNotices(&d.notices, items)
	return d
}
