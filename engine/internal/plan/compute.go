package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

func (s *selection) compute(requests []query.Compute) error {
	if err := checkLength(len(requests), "compute"); err != nil {
		return err
	}
	for i, req := range requests {
		path := index("compute", i)
		err := oneOf(req.Op, path+".op", slices.Concat(query.RowOps(), query.Grains(), query.Functions())...)
		if err == nil {
			err = checkAs(req.As, path, s.taken())
		}
		if err != nil {
			return err
		}
		var o *operand
		switch {
		case slices.Contains(query.Functions(), req.Op):
			o, err = s.across(&req, path)
		case len(req.Per) > 0 || !(query.Filter{All: req.Where}).IsZero():
			err = catalog.Errorf(catalog.InvalidRequest, "%s works on one row, so it takes neither per nor where; remove them, or use a function such as sum.", req.Op).At(path)
		default:
			o, err = s.rowOp(s, &req.Derive, path)
		}
		if err != nil {
			return err
		}
		s.define(o, req.As)
		s.applied.Compute = append(s.applied.Compute, req)
	}
	return nil
}

// across gives each row an aggregate of the rows in scope that share its per values.
func (s *scope) across(req *query.Compute, path string) (*operand, error) {
	asked, args := query.Measure{Function: req.Op, Fraction: req.Fraction, Where: req.Where}, req.Args
	if req.Op == "percentile" && len(args) == 2 && req.Fraction.Text() == "" {
		asked.Fraction, args = args[1].Value, args[:1]
	}
	if len(args) > 1 || len(args) == 1 && args[0].Name == "" {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s takes the name of one field in args; compute a value first if it needs working out.", req.Op).At(path + ".args")
	}
	if len(args) == 1 {
		asked.Field = args[0].Name
	}
	m, err := s.measure(asked, path, path+".args[0]")
	if err != nil {
		return nil, err
	}
	per, err := resolveAll(s, req.Per, path+".per")
	if err != nil {
		return nil, err
	}
	req.Per, req.Where = namesOf(per), m.understood.Where
	s.sites = append(s.sites, &site{rows: s, test: m.where, own: true})

	total := m.where == nil || len(per) == 0
	a := &Aggregate{Input: filtered(s.node, m.where.expr())}
	keys, on := a.group("per", exprsOf(per)...), []Expr{}
	for i, key := range per {
		on = append(on, test(map[bool]Fn{true: Same, false: Equal}[key.nullable], key.expr, keys[i]))
	}
	o := m.addTo(a, always, m.where != nil)
	o.uniform = len(per) == 0
	o.unsteady = o.unsteady || derived(always, per...).unsteady
	s.node = &Join{Left: s.node, Right: a, On: allOf(on...), Total: total, Lookup: exprsOf(per)}
	return o, nil
}
