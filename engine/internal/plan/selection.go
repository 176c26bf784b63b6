package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// selection is the rows that a request is about.
type selection struct {
	*scope
	filter  *predicate
	applied query.Selection
}

func selectRows(view *catalog.View, req query.Selection) (*selection, error) {
	entity, err := view.Entity(req.Entity)
	if err != nil {
		return nil, err
	}
	b := &binder{view: view}
	if b.zone, err = zoneNamed(req.TimeZone); err != nil {
		return nil, err
	}
	s := &selection{applied: query.Selection{TimeZone: req.TimeZone}}
	if s.scope, err = b.open(entity); err != nil {
		return nil, err
	}
	if s.filter, err = b.filter(s, req.Filter, "filter", 0); err != nil {
		return nil, err
	}
	s.applied.Filter = s.filter.understood()
	if slices.ContainsFunc(s.filter.conditions(), func(c *condition) bool { return c.field.kind() == catalog.TimestampTZ }) {
		s.applied.TimeZone = b.zone.String()
	}
	return s, nil
}

// rows returns the selected rows. Call it once every name has been resolved.
func (s *selection) rows() Node {
	return filtered(s.node, s.filter.expr())
}
