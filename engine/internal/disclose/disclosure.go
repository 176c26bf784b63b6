package disclose

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// Disclosure is what a query's result says about itself. It is complete once its checks have been run.
type Disclosure struct {
	Total      int64
	Population result.Population
	Coverage   []result.Coverage
	Notices    []result.Notice
	// Incomplete means that some notice says that the data is incomplete for the question.
	Incomplete bool

	subject subject
	tasks   []*task
	facts   facts
}

// Of applies every rule to a query.
func Of(q *bind.Query) *Disclosure {
	d := &Disclosure{subject: subject{q}, Coverage: []result.Coverage{}}
	for i := range rules {
		t := &task{rule: &rules[i]}
		t.lead(t.rule.apply(d.subject))
		d.tasks = append(d.tasks, t)
	}
	return d
}

// Check is a statement that disclosure needs run.
type Check struct {
	Statement ir.Select
	// Lasting means that the answer describes snapshots, and is worth keeping for other requests.
	Lasting bool
	// Optional means that the answer is right without it, so that the caller may give up, and set Skipped.
	Optional, Skipped bool
	// Rows is for the caller to fill in.
	Rows [][]catalog.Value
}

// runner hands checks to the caller. Once the caller has stopped, every answer is nulls.
type runner struct {
	yield   func(*Check) bool
	stopped bool
}

func (r *runner) rows(statement ir.Select, lasting bool) [][]catalog.Value {
	check := &Check{Statement: statement, Lasting: lasting}
	r.stopped = r.stopped || !r.yield(check)
	if r.stopped {
		return [][]catalog.Value{make([]catalog.Value, len(statement.Values))}
	}
	return check.Rows
}

// answer returns the steps that follow from a question.
func (r *runner) answer(question ask) []step {
	if question.otherwise == nil {
		return question.then(r.rows(question.statement, question.lasting))
	}
	check := &Check{Statement: question.statement, Lasting: question.lasting, Optional: true}
	r.stopped = r.stopped || !r.yield(check)
	if r.stopped || check.Skipped {
		return question.otherwise
	}
	return question.then(check.Rows)
}

// Checks yields each statement that is still needed. The caller gives it its rows before taking the next.
func (d *Disclosure) Checks(seen Observed) iter.Seq[*Check] {
	return func(yield func(*Check) bool) {
		run := &runner{yield: yield}
		d.settleAhead(seen)
		d.measurePopulation(run, seen)
		d.measureCoverage(run)
		if d.Population.EntityRows == 0 {
			d.tasks = slices.DeleteFunc(d.tasks, func(t *task) bool { return !t.rule.evenIfEmpty })
		}
		for more := true; more && !run.stopped; {
			more = d.advance(run)
		}
		d.collect()
	}
}

// advance takes each open step, and reports whether there was any.
func (d *Disclosure) advance(run *runner) (took bool) {
	for _, t := range leaves(d.tasks) {
		if t.done {
			continue // with another count of the same rows
		}
		switch s := t.step.(type) {
		case say:
			continue
		case later:
			t.lead(s(&d.facts))
		case ask:
			t.lead(run.answer(s))
		case count:
			d.tally(run, s.rows)
		}
		took = true
	}
	return took
}

// collect lists the notices, leaving out any that says the same of the same thing as another.
func (d *Disclosure) collect() {
	said := map[[2]string]bool{}
	for _, t := range leaves(d.tasks) {
		n, ok := t.step.(say)
		n.In = d.subject.Name
		if n.In != "" {
			n.Parts.Fact = message.Phrasef("In %s: %s", catalog.Quote(n.In), n.Parts.Fact)
		}
		n.Message = n.Parts.String()
		key := [2]string{n.Field, n.Message}
		if t.rule.once {
			key[1] = fmt.Sprintf("%s %q %q", n.Code, n.Entity, *cmp.Or(n.Value, new("")))
		}
		if ok && !said[key] {
			said[key] = true
			d.Notices, d.Incomplete = append(d.Notices, result.Notice(n)), d.Incomplete || t.rule.incomplete
		}
	}
}
