package bind

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// today is what a request that calls today() adds to its own account of itself.
type today struct {
	Today string `json:"today,omitempty"`
}

// Rows binds a request for rows.
func Rows(ctx Context, req query.Rows) (*Request, error) {
	b := newBinder(ctx)
	from, entries, err := b.begin(req.Selection)
	if err != nil {
		return nil, err
	}
	_, applied, err := b.rows(from, req)
	if err != nil {
		return nil, err
	}
	applied.With = entries
	r, err := b.finish(req.Paging, &applied.Selection, &applied.Paging)
	if err != nil {
		return nil, err
	}
	r.Applied = struct {
		query.Rows
		today
	}{applied, b.today()}
	return r, nil
}

// Aggregates binds a request for groups.
func Aggregates(ctx Context, req query.Groups) (*Request, error) {
	b := newBinder(ctx)
	from, entries, err := b.begin(req.Selection)
	if err != nil {
		return nil, err
	}
	_, applied, err := b.groups(from, req)
	if err != nil {
		return nil, err
	}
	applied.With = entries
	r, err := b.finish(req.Paging, &applied.Selection, &applied.Paging)
	if err != nil {
		return nil, err
	}
	r.Applied = struct {
		query.Groups
		today
	}{applied, b.today()}
	return r, nil
}

// begin binds a request's named results, and opens what it is about.
func (b *binder) begin(req query.Selection) (from *Relation, entries []query.Entry, err error) {
	if err := b.adopt(req.Calendar, req.TimeZone); err != nil {
		return nil, nil, err
	}
	if err := b.readAsOf(RootEntity(req.Entity, req.With), req.AsOf); err != nil {
		return nil, nil, err
	}
	if entries, err = b.with(req.With); err != nil {
		return nil, nil, err
	}
	from, err = b.subject(req.Entity)
	return from, entries, err
}

func (b *binder) today() today {
	if !b.asksToday {
		return today{}
	}
	return today{b.Now.In(b.clock.Zone).Format(time.DateOnly)}
}

// finish checks the size and shape of a page, and records them and the calendar as understood.
func (b *binder) finish(req query.Paging, selection *query.Selection, paging *query.Paging) (r *Request, err error) {
	b.touch(b.query.Outputs...)
	b.written(b.query.Outputs...)
	b.sumUp()
	withheld := slices.Concat(b.query.From.Withheld, b.withheldFields(b.query.From))
	r = &Request{Withheld: withheld, Input: b.finishInput(), Query: b.query, Arrays: req.Shape == query.Arrays}
	for _, result := range b.results {
		r.Stages = append(r.Stages, result.Query)
	}
	r.Unexamined = b.unexamined(append([]*Query{r.Query}, r.Stages...)...)
	root := r.From.Root
	others := slices.DeleteFunc(r.Reads, func(e *catalog.Entity) bool { return e.Stamp.ID == root.Stamp.ID })
	r.Reads = slices.Insert(others, 0, root)
	if r.PageSize, err = pageSize(root, req.PageSize); err != nil {
		return nil, err
	}
	paging.PageSize, paging.Shape = r.PageSize, req.Shape
	state(b.usedCalendar(), selection)
	return r, oneOf(cmp.Or(req.Shape, query.Objects), "shape", query.Objects, query.Arrays)
}

func pageSize(e *catalog.Entity, asked int) (int, error) {
	switch {
	case asked < 0:
		return 0, catalog.Errorf(catalog.InvalidValue, "%s must be from 1 to %d.", message.PageSize, e.MaxPageSize).At("pageSize")
	case asked > e.MaxPageSize:
		return 0, catalog.Errorf(catalog.LimitExceeded, "%s may be at most %d", message.PageSize, e.MaxPageSize).Fix("%s", message.GetTheRest).At("pageSize")
	}
	return cmp.Or(asked, e.DefaultPageSize), nil
}

func (b *binder) rows(from *Relation, req query.Rows) (s *selection, applied query.Rows, err error) {
	if s, err = b.selectRows(from, req.Selection); err != nil {
		return nil, applied, err
	}
	q := b.query
	if q.Outputs, err = s.env().names(req.Fields, "fields"); err != nil {
		return nil, applied, err
	}
	applied = query.Rows{Selection: s.applied, Fields: ir.Names(q.Outputs)}
	if len(q.Outputs) == 0 {
		q.passesOn = q.passesOn && !q.Multiplied
		if q.Outputs, err = s.everything(q.passesOn); err != nil {
			return nil, applied, err
		}
	}
	if applied.OrderBy, err = s.env().orderBy(req.OrderBy); err != nil {
		return nil, applied, err
	}
	return s, applied, s.close()
}

// orderBy binds the order of the result, and returns it as understood.
func (e env) orderBy(orders []query.Order) ([]query.Order, error) {
	if err := checkLength(len(orders), "orderBy"); err != nil {
		return nil, err
	}
	applied := []query.Order{}
	for i, by := range orders {
		at := index("orderBy", i)
		v, key, err := e.sortKey(&by, at+".field", at+".direction")
		if err != nil {
			return nil, err
		}
		e.query.OrderBy, e.query.SortedBy = append(e.query.OrderBy, key), append(e.query.SortedBy, v)
		applied = append(applied, by)
	}
	return applied, nil
}

// sortKey binds an order, and rewrites it as understood.
func (e env) sortKey(by *query.Order, fieldPath, directionPath string) (*ir.Value, ir.SortKey, error) {
	v, err := e.value(nameAt(by.Field, fieldPath))
	if err != nil {
		return nil, ir.SortKey{}, err
	}
	if err := e.sortable(v); err != nil {
		return nil, ir.SortKey{}, err.At(fieldPath)
	}
	by.Field, by.Direction = v.Name, cmp.Or(by.Direction, query.Ascending)
	key := ir.SortKey{Expr: v.Expr, Descending: by.Direction == query.Descending}
	return v, key, oneOf(by.Direction, directionPath, query.Ascending, query.Descending)
}

// sortable checks that rows can be sorted by a value, and records that they are.
func (b *binder) sortable(v *ir.Value) *catalog.Error {
	if v.Kind() == catalog.JSON {
		return catalog.Errorf(catalog.InvalidRequest, "%s is json, which has no order", catalog.Quote(v.Name)).Fix("sort by another field")
	}
	b.query.Compared = append(b.query.Compared, v)
	return nil
}
