package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Plan is a request that has passed every check.
type Plan struct {
	Input
	// Result yields the whole result, in its one order.
	Result Select
	// Tally, if not nil, yields one row for [Plan.Disclose]. It can run beside Result.
	Tally      *Select
	Steadiness Steadiness

	Columns         []result.Column
	Notes, Skipping []string
	PageSize        int
	Arrays          bool
	// Applied is the request as understood, with its defaults, to be written as JSON.
	Applied any

	selection *selection
	// groups is nil in a plan for rows.
	groups *grouping
	layout
	tallies []*tally
}

// Input is what a plan reads.
type Input struct {
	// Reads lists the entities, the requested one first.
	Reads []*catalog.Entity
	// Snapshots are theirs, and any that a row filter reads.
	Snapshots []*catalog.Snapshot
	Needs     []Need
}

// Uses returns what a plan reads.
func (in Input) Uses() Input { return in }

// binder holds what one request's scopes share.
type binder struct {
	view  *catalog.View
	zone  *time.Location
	known Facts
	// unbound means that a row filter is being bound.
	unbound bool

	reads             []*catalog.Entity
	snapshots         []*catalog.Snapshot
	needs             []Need
	conditions, joins int
	// zoned means that the time zone shapes the answer.
	zoned bool
	// repeatable means that which rows there are depends on sums of floats.
	repeatable bool

	// sites, covered and notices are for disclosure.
	sites   []*site
	covered []*operand
	notices []result.Notice
}

func (b *binder) input() Input {
	slices.SortFunc(b.snapshots, func(x, y *catalog.Snapshot) int { return cmp.Compare(x.ID, y.ID) })
	return Input{Reads: b.reads, Needs: b.needs, Snapshots: slices.CompactFunc(slices.Clone(b.snapshots), func(x, y *catalog.Snapshot) bool { return x.ID == y.ID })}
}

// Rows plans a request for rows.
func Rows(view *catalog.View, req query.Rows, known Facts) (*Plan, error) {
	s, err := selectRows(view, req.Selection, known)
	if err != nil {
		return nil, err
	}
	outputs, err := resolveAll(s, req.Fields, "fields")
	if err != nil {
		return nil, err
	}
	p, applied := &Plan{selection: s}, query.Rows{Fields: namesOf(outputs)}
	if len(outputs) == 0 {
		outputs = s.everything()
	}
	order, err := p.paging(s, req.Paging, &applied.Paging)
	if err != nil {
		return nil, err
	}
	p.layOutRows(outputs, order)
	applied.Selection = s.understood()
	p.Applied = applied
	return p.finish(), nil
}

// layOutRows chooses how to count and fetch. A count of its own is the quickest,
// unless it would have to work the same aggregates or ranks out again.
func (p *Plan) layOutRows(outputs []*operand, order []SortKey) {
	s := p.selection
	if p.output(outputs); p.Steadiness != Steady || len(outputs) == 0 {
		p.identity = []position{p.place(s.root.rowID)}
	}
	selected, matched := s.rows()
	f, late := frame{node: selected}, aggregated(s.node)
	switch {
	case s.rank != nil || uses(s.filter.expr(), late):
		if p.total = p.place(f.column("total", &Window{Call: Call{Fn: CountRows, Of: integer}})); s.rank == nil {
			p.matched = p.total
		} else if s.filter != nil && s.joins > 0 {
			p.matched = p.place(matched)
		}
	case len(order) > 0 && len(late) == 0:
		p.Result.Late = s.node
	}
	p.Result.From = sorted(f.node, order)
}

func (p *Plan) finish() *Plan {
	p.planTallies()
	p.Input = p.selection.input()
	if p.Result.Repeatable = p.selection.repeatable; p.Result.Repeatable {
		p.Steadiness = Steady
	}
	return p
}

// paging checks the order, size and shape, and records them as understood.
func (p *Plan) paging(in names, req query.Paging, applied *query.Paging) (keys []SortKey, err error) {
	if p.PageSize, err = pageSize(p.selection.root.entity, req.PageSize); err != nil {
		return nil, err
	}
	if err := cmp.Or(oneOf(cmp.Or(req.Shape, query.Objects), "shape", query.Objects, query.Arrays), checkLength(len(req.OrderBy), "orderBy")); err != nil {
		return nil, err
	}
	p.Arrays = req.Shape == query.Arrays
	*applied = query.Paging{OrderBy: []query.Order{}, PageSize: p.PageSize, Shape: req.Shape}
	for i, by := range req.OrderBy {
		at := index("orderBy", i)
		o, key, err := p.selection.sortKey(in, &by, at+".field", at+".direction")
		if err != nil {
			return nil, err
		}
		p.orderedBy(o)
		keys, applied.OrderBy = append(keys, key), append(applied.OrderBy, by)
	}
	return keys, nil
}

func pageSize(e *catalog.Entity, asked int) (int, error) {
	switch {
	case asked < 0:
		return 0, catalog.Errorf(catalog.InvalidValue, "pageSize must be from 1 to %d.", e.MaxPageSize).At("pageSize")
	case asked > e.MaxPageSize:
		return 0, catalog.Errorf(catalog.LimitExceeded, "pageSize may be at most %d; ask for fewer and follow nextPageToken.", e.MaxPageSize).At("pageSize")
	}
	return cmp.Or(asked, e.DefaultPageSize), nil
}

// sortKey binds an order, and rewrites it as understood.
func (b *binder) sortKey(in names, by *query.Order, fieldPath, directionPath string) (*operand, SortKey, error) {
	o, err := required(in, by.Field, fieldPath)
	if err != nil {
		return nil, SortKey{}, err
	}
	if o.kind() == catalog.JSON {
		return nil, SortKey{}, catalog.Errorf(catalog.InvalidRequest, "%s is json, which has no order; sort by another field.", catalog.Quote(o.name)).At(fieldPath)
	}
	b.ordered(o)
	by.Field, by.Direction = o.name, cmp.Or(by.Direction, query.Ascending)
	return o, SortKey{Expr: o.expr, Descending: by.Direction == query.Descending}, oneOf(by.Direction, directionPath, query.Ascending, query.Descending)
}

// oneOf checks a word against the choices for it.
func oneOf[W ~string](word W, path string, choices ...W) error {
	if slices.Contains(choices, word) {
		return nil
	}
	allowed := make([]string, len(choices))
	for i, choice := range choices {
		allowed[i] = string(choice)
	}
	return catalog.Errorf(catalog.InvalidRequest, "%s is not a choice here; use one of the allowed ones.", catalog.Quote(string(word))).At(path).Suggest(string(word), allowed)
}

func checkLength(n int, path string) error {
	if n > query.MaxItems {
		return catalog.Errorf(catalog.LimitExceeded, "The list has %d entries and may have %d; split the request.", n, query.MaxItems).At(path)
	}
	return nil
}
