package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// Plan is a request that has passed every check.
type Plan struct {
	// Result yields the whole result, in its one order.
	Result  Select
	Outputs []Output
	// Matched counts the rows that pass the filter. It is nil if they all do.
	Matched *Select

	// Reads lists every entity that is read, the requested one first.
	Reads    []*catalog.Entity
	Zone     *time.Location
	PageSize int
	Arrays   bool
	// Applied is the request as understood, with its defaults.
	Applied query.Rows
}

// Output is one value of each item.
type Output struct {
	Name string
	// Value is its position in the result.
	Value int
}

// binder holds what one request's scopes share.
type binder struct {
	view       *catalog.View
	zone       *time.Location
	reads      []*catalog.Entity
	conditions int
}

// Rows plans a request for rows.
func Rows(view *catalog.View, req query.Rows) (*Plan, error) {
	s, err := selectRows(view, req.Selection)
	if err != nil {
		return nil, err
	}
	p := &Plan{Applied: query.Rows{Selection: s.applied}}
	outputs, err := s.project(req.Fields)
	if err != nil {
		return nil, err
	}
	for _, o := range outputs {
		p.Outputs = append(p.Outputs, Output{Name: o.name, Value: p.Result.Add(o.expr)})
		if len(req.Fields) > 0 {
			p.Applied.Fields = append(p.Applied.Fields, o.name)
		}
	}
	order, err := p.paging(s, s.root.entity, req.Paging, &p.Applied.Paging)
	if err != nil {
		return nil, err
	}
	p.Result.From = sorted(s.rows(), order)
	if s.filter != nil {
		matched := &Column{Label: "matched", Of: integer}
		p.Matched = &Select{From: &Aggregate{Input: s.rows(), Measures: []Definition{{matched, countOf(nil)}}}, Values: []Expr{matched}}
	}
	p.Reads, p.Zone = s.reads, s.zone
	return p, nil
}

// project resolves the fields that each item has.
func (s *selection) project(fields []string) ([]*operand, error) {
	if len(fields) == 0 {
		return s.everything(), nil
	}
	if err := checkLength(len(fields), "fields"); err != nil {
		return nil, err
	}
	var outputs []*operand
	for i, name := range fields {
		o, err := required(s, name, index("fields", i))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(outputs, func(have *operand) bool { return have.name == o.name }) {
			outputs = append(outputs, o)
		}
	}
	return outputs, nil
}

// paging checks the order, size and shape, and records them as understood.
func (p *Plan) paging(in names, e *catalog.Entity, req query.Paging, applied *query.Paging) ([]SortKey, error) {
	switch {
	case req.PageSize < 0:
		return nil, catalog.Errorf(catalog.InvalidValue, "pageSize must be from 1 to %d.", e.MaxPageSize).At("pageSize")
	case req.PageSize > e.MaxPageSize:
		return nil, catalog.Errorf(catalog.LimitExceeded, "pageSize may be at most %d; ask for fewer and follow nextPageToken.", e.MaxPageSize).At("pageSize")
	}
	if err := cmp.Or(oneOf(cmp.Or(req.Shape, query.Objects), "shape", query.Objects, query.Arrays), checkLength(len(req.OrderBy), "orderBy")); err != nil {
		return nil, err
	}
	p.PageSize, p.Arrays = cmp.Or(req.PageSize, e.DefaultPageSize), req.Shape == query.Arrays
	*applied = query.Paging{OrderBy: []query.Order{}, PageSize: p.PageSize, Shape: req.Shape}
	var keys []SortKey
	for i, by := range req.OrderBy {
		at := index("orderBy", i)
		_, key, err := sortKey(in, &by, at+".field", at+".direction")
		if err != nil {
			return nil, err
		}
		keys, applied.OrderBy = append(keys, key), append(applied.OrderBy, by)
	}
	return keys, nil
}

// sortKey binds an order, and rewrites it as understood.
func sortKey(in names, by *query.Order, fieldPath, directionPath string) (*operand, SortKey, error) {
	o, err := required(in, by.Field, fieldPath)
	if err != nil {
		return nil, SortKey{}, err
	}
	if o.kind() == catalog.JSON {
		return nil, SortKey{}, catalog.Errorf(catalog.InvalidRequest, "%s is json, which has no order; sort by another field.", catalog.Quote(o.name)).At(fieldPath)
	}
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
