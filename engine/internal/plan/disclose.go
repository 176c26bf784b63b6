package plan

import (
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// Prober runs the small statements that disclosure needs.
type Prober interface {
	// Ask is for one that describes this request, and Recall for one that
	// describes snapshots and is worth keeping.
	Ask(Select) ([][]catalog.Value, error)
	Recall(Select) ([][]catalog.Value, error)
}

// Disclosure is what a result says about itself.
type Disclosure struct {
	Total      int64
	Population result.Population
	Coverage   []result.Coverage
	Notices    []result.Notice

	plan   *Plan
	prober Prober
	// err is the first failure to probe. After one, every probe comes back null.
	err  error
	ends map[*operand][2]catalog.Value
}

// Disclose works out a result's total and notices, asking only what the profiles
// don't settle. tallied is the row of [Plan.Tally], and first any row of the
// result, or nil if it is empty.
func (p *Plan) Disclose(prober Prober, tallied []catalog.Value, first Values) (*Disclosure, error) {
	s := p.selection
	d := &Disclosure{plan: p, prober: prober, Coverage: []result.Coverage{}, ends: map[*operand][2]catalog.Value{}}
	d.Population = result.Population{EntityRows: s.root.entity.Stamp.Rows, Restricted: p.Restricted()}
	if s.root.entity.RowFilter != nil {
		d.Population.EntityRows = count(d.row(prober.Recall, summary(s.root.node, countOf(nil)))[0])
	}
	d.count(tallied, first)
	d.cover()
	if d.Population.EntityRows == 0 {
		d.Notices = append(d.Notices, EmptyEntity(s.root.entity))
	} else {
		d.noMatch()
		d.valuesNotFound()
		d.outsideData()
		d.partialPeriods(first)
		d.leftOut(tallied, first)
	}
	d.Notices = append(d.Notices, s.notices...)
	return d, d.err
}

// Restricted reports whether a row filter narrows any entity that is read.
func (in Input) Restricted() bool {
	return slices.ContainsFunc(in.Reads, func(e *catalog.Entity) bool { return e.RowFilter != nil })
}

func (d *Disclosure) rows(run func(Select) ([][]catalog.Value, error), s Select) (rows [][]catalog.Value) {
	if s.Repeatable = d.plan.selection.repeatable; d.err == nil {
		rows, d.err = run(s)
	}
	return rows
}

func (d *Disclosure) row(run func(Select) ([][]catalog.Value, error), s Select) []catalog.Value {
	if rows := d.rows(run, s); len(rows) > 0 {
		return rows[0]
	}
	return make([]catalog.Value, len(s.Values))
}

func (d *Disclosure) count(tallied []catalog.Value, first Values) {
	p, s := d.plan, d.plan.selection
	switch {
	case s.filter == nil:
		d.Population.MatchedRows = d.Population.EntityRows
	case tallied != nil:
		d.Population.MatchedRows = count(tallied[0])
	case first != nil:
		d.Population.MatchedRows = first.count(p.matched)
	case p.groups != nil && p.groups.having != nil:
		d.Population.MatchedRows = count(d.row(d.prober.Ask, p.tallies[0].statement)[0])
	}
	if d.Total = d.Population.MatchedRows; p.total > 0 {
		d.Total = first.count(p.total)
	}
}

// EmptyEntity is the notice for an entity with no rows in scope.
func EmptyEntity(e *catalog.Entity) result.Notice {
	message := "%s has no rows at all in this snapshot; report that there is no data, not that the answer is zero."
	if e.RowFilter != nil {
		message = "%s has no rows that this role may see; report that none are in scope, not that none exist."
	}
	return result.Notice{Code: result.EmptyEntity, Message: fmt.Sprintf(message, catalog.Quote(e.Name))}
}

func (d *Disclosure) noMatch() {
	s, g := d.plan.selection, d.plan.groups
	from, failed, what := s.node, s.filter, "No row passed the filter"
	switch {
	case d.Population.MatchedRows == 0:
	case g != nil && g.having != nil && d.Total == 0:
		from, failed, what = g.node, g.having, "No group passed having"
	default:
		return
	}
	conditions, total := result.Bounded(failed.conditions())
	counts := make([]catalog.Value, 1) // a lone condition is known to match nothing
	if len(conditions) > 1 {
		var each []Expr
		for _, c := range conditions {
			each = append(each, countOf(c.test))
		}
		counts = d.row(d.prober.Ask, summary(from, each...))
	}
	n := result.Notice{Code: result.NoMatch, ConditionsCount: total, Message: what + "; check in conditions what each one matches alone before concluding that there are none."}
	for i, c := range conditions {
		n.Conditions = append(n.Conditions, result.ConditionCount{Path: c.path, Matches: count(counts[i])})
	}
	d.Notices = append(d.Notices, n)
}

func (b *binder) notify(n result.Notice) { b.notices = appendOnce(b.notices, n) }

// appendOnce adds a notice unless the same has been said of the same thing.
func appendOnce(notices []result.Notice, n result.Notice) []result.Notice {
	if slices.ContainsFunc(notices, func(have result.Notice) bool { return have.Message == n.Message && have.Field == n.Field }) {
		return notices
	}
	return append(notices, n)
}

// ordered notes that a value's order matters to the answer.
func (b *binder) ordered(o *operand) {
	if flag := o.settledBy(); flag != "" {
		b.notify(result.Notice{
			Code: result.ComparedAsText, Field: o.name, Flag: flag,
			Message: fmt.Sprintf(`%s was kept as text, so it is ordered letter by letter ("10" before "9"); don't rely on this order until it is loaded again with %s.`, catalog.Quote(o.name), flag),
		})
	}
}

// settledBy returns the ingest flag that would type a field that was kept as text, or "".
func (o *operand) settledBy() string {
	if o.field != nil {
		for _, n := range o.entity.Notices {
			if n.Code == catalog.KeptAsText && n.Field == o.field.Name {
				return n.Flag
			}
		}
	}
	return ""
}
