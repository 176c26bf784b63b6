package disclose

import (
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
)

// task is a step, and the tasks that it led to. The tree keeps notices in the order of their rules.
type task struct {
	rule     *rule
	step     step
	done     bool
	children []*task
}

func (t *task) lead(steps []step) {
	t.done = true
	for _, s := range steps {
		t.children = append(t.children, &task{rule: t.rule, step: s})
	}
}

// leaves lists the tasks that have led to no others yet.
func leaves(tasks []*task) []*task {
	var found []*task
	for _, t := range tasks {
		if !t.done {
			found = append(found, t)
		}
		found = append(found, leaves(t.children)...)
	}
	return found
}

// tally is all the counts of one set of rows, to be made in one scan.
type tally struct {
	rows   rowSet
	tasks  []*task
	counts []count
}

// tallyOf gathers the open counts of some rows.
func tallyOf(rows rowSet, tasks []*task) *tally {
	t := &tally{rows: rows}
	for _, open := range leaves(tasks) {
		if c, ok := open.step.(count); ok && c.rows == rows {
			t.tasks, t.counts = append(t.tasks, open), append(t.counts, c)
		}
	}
	return t
}

func (t *tally) totals() []ir.Expr {
	var all []ir.Expr
	for _, c := range t.counts {
		all = append(all, c.totals...)
	}
	return all
}

// statement yields the number of rows that pass the test, and then each count.
func (t *tally) statement() ir.Select {
	rows, loosened := t.read()
	values := []ir.Expr{ir.CountOf(nil)}
	if loosened {
		values[0] = ir.CountOf(t.rows.test.Expr())
	}
	return ir.Summary(rows, append(values, t.totals()...)...)
}

// read returns the rows that pass or are excused, and whether any can be.
func (t *tally) read() (rows ir.Node, loosened bool) {
	test := t.rows.test.With(func(c *bind.Condition) ir.Expr {
		excuses := t.excusesOf(c)
		loosened = loosened || len(excuses) > 0
		return ir.AnyOf(append([]ir.Expr{c.Test}, excuses...)...)
	})
	return ir.Filtered(t.rows.frame.Node, test), loosened
}

func (t *tally) excusesOf(c *bind.Condition) (excuses []ir.Expr) {
	for _, count := range t.counts {
		if excuse := count.excused[c]; excuse != nil && !slices.Contains(excuses, excuse) {
			excuses = append(excuses, excuse)
		}
	}
	return excuses
}

// settle gives each count its answer.
func (t *tally) settle(answers []catalog.Value) {
	for i, open := range t.tasks {
		counts := make([]int64, len(t.counts[i].totals))
		for j := range counts {
			counts[j], answers = Count(answers[0]), answers[1:]
		}
		open.lead(t.counts[i].then(counts))
	}
}

// Count reads a count, or null as 0.
func Count(v catalog.Value) int64 {
	n, _ := strconv.ParseInt(v.Text, 10, 64)
	return n
}
