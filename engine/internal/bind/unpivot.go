package bind

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/engine/query"
)

// unpivot turns some fields into rows. They are then no longer fields.
func (s *selection) unpivot(req query.Unpivot) error {
	if req.IsZero() {
		return nil
	}
	if s.root.Relation = s.withNamed(req.Fields); req.Except != nil {
		whole, err := s.complete(s.root)
		if err != nil {
			return err
		}
		s.root.Relation = whole
	}
	fields, err := s.unpivoted(&req)
	if err != nil {
		return err
	}
	rest := *s.root.Relation
	rest.Fields = without(rest.Fields, fields)
	s.root.Relation, s.root.turned = &rest, s.root.Relation
	req.Name, req.Value = cmp.Or(req.Name, "name"), cmp.Or(req.Value, "value")
	if err := cmp.Or(checkName(req.Name, "unpivot.name", s.taken()), checkName(req.Value, "unpivot.value", append(s.taken(), req.Name))); err != nil {
		return err
	}
	s.applied.Unpivot = req

	values, err := s.widen(fields, "unpivot", func(*ir.Value) ir.Node { return s.Node })
	if err != nil {
		return err
	}
	var layers []ir.Layer
	var reasons []ir.Expr
	for _, field := range fields {
		layers, reasons = append(layers, ir.Layer{Value: field, Row: s.Key}), append(reasons, cmp.Or[ir.Expr](field.Why, ir.Null(ir.Text)))
	}
	names, _ := json.Marshal(ir.Names(fields)) // strings always encode
	lists := []ir.Expr{
		ir.Apply(ir.Series, ir.Integer, ir.Int(1), ir.Int(len(fields))),
		ir.Apply(ir.Unnest, ir.Text, ir.Apply(ir.TextList, ir.JSON, literal.Text(string(names)))),
		ir.Bounded(ir.Apply(ir.Unnest, values[0].Type(), ir.Apply(ir.List, ir.JSON, values...)), funcs.MostDigits(values)),
	}
	hasReasons := slices.ContainsFunc(fields, func(v *ir.Value) bool { return v.Why != nil })
	if hasReasons {
		lists = append(lists, ir.Apply(ir.Unnest, ir.Text, ir.Apply(ir.List, ir.JSON, reasons...)))
	}
	columns := s.unnest(lists...)
	s.Order = append(slices.Clip(s.Order), ir.SortKey{Expr: columns[0]})

	before := s.multiply(nil)
	name := ir.Element(columns[1], ir.Grain{Label: req.Name, Keys: []*ir.Key{s.Key}})
	s.Key.FollowsFrom(before, name.Identity)
	value := ir.Stacked(columns[2], ir.Grain{Label: req.Value}, s.Key, layers)
	if hasReasons {
		value.Why = columns[3]
	}
	value.Flaws = traps.Unpivoted(fields, columns[0], columns[2], req.Value)
	s.define(name, req.Name)
	s.define(value, req.Value)
	return nil
}

// unpivoted returns the fields that become rows, and rewrites their names as understood.
func (s *selection) unpivoted(req *query.Unpivot) ([]*ir.Value, error) {
	if (len(req.Fields) > 0) == (len(req.Except) > 0) {
		return nil, catalog.Errorf(catalog.InvalidRequest, "unpivot takes one of fields and except").
			Fix("list the columns that become rows in fields, or those that stay in except").At("unpivot")
	}
	list, path := &req.Fields, "unpivot.fields"
	if len(req.Except) > 0 {
		list, path = &req.Except, "unpivot.except"
	}
	var listed []*ir.Value
	for i, name := range *list {
		v, err := s.root.Field(name)
		if d := s.root.definition(name); d != nil {
			if _, failure := s.named(s.root, *d); failure != nil {
				err = catalog.AsError(failure)
			}
		}
		if err != nil && err.Code == catalog.UnknownField {
			err = err.Suggest(name, ir.Names(s.root.Fields))
		}
		if err != nil {
			return nil, err.At(index(path, i))
		}
		if !slices.Contains(listed, v) {
			listed = append(listed, v)
		}
	}
	*list = ir.Names(listed)
	if list == &req.Except {
		listed = without(s.root.Fields, listed)
	}
	if len(listed) == 0 {
		return nil, catalog.Errorf(catalog.InvalidRequest, "except leaves no field to unpivot").Fix("list only the columns that stay").At(path)
	}
	return listed, nil
}

func without(all, some []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(all), func(v *ir.Value) bool { return slices.Contains(some, v) })
}
