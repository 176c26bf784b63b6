package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/usage"
)

// unlogged stands for a word that may be a value.
const unlogged = "?"

// filterLog gathers the fields and operators of a filter, for the usage log.
type filterLog struct {
	view   *catalog.View
	entity *catalog.Entity
	// accepted means that the request was answered, so each condition's field is a name.
	accepted   bool
	conditions []usage.Condition
}

func (l *filterLog) full() bool { return len(l.conditions) > query.MaxConditions }

func (l *filterLog) add(field string, known bool, operator string) {
	if !known {
		field = unlogged
	}
	l.conditions = append(l.conditions, usage.Condition{Field: catalog.Shorten(field, 80), Operator: operator})
}

func (l *filterLog) filter(f query.Filter) {
	if l.full() {
		return
	}
	if f.IsCondition() {
		operator := unlogged
		if _, known := f.Operator.Spec(); known {
			operator = string(f.Operator)
		}
		l.add(f.Field, l.accepted || l.knows(l.entity, f.Field), operator)
	}
	if f.Formula != "" {
		if tree, err := formula.Parse(f.Formula, ""); err == nil {
			l.formula(tree, "")
		} else {
			l.add("", false, unlogged)
		}
	}
	for _, inner := range slices.Concat(f.All, f.Any) {
		l.filter(inner)
	}
}

// mirrored gives the operator as the right side of a comparison sees it.
var mirrored = map[query.Operator]query.Operator{query.Lt: query.Gt, query.Lte: query.Gte, query.Gt: query.Lt, query.Gte: query.Lte}

// formula logs each name with the nearest test around it. operator is "" outside any.
func (l *filterLog) formula(node formula.Node, operator string) {
	if l.full() {
		return
	}
	children := formula.Children(node)
	switch n := node.(type) {
	case *formula.Name:
		l.add(n.Text, l.knows(l.entity, n.Text), cmp.Or(operator, string(query.Eq)))
	case *formula.Comparison:
		l.formula(n.Left, string(n.Operator))
		children, operator = n.Right, string(cmp.Or(mirrored[n.Operator], n.Operator))
	case *formula.Membership:
		operator = string(query.In)
		if n.Negated {
			operator = string(query.NotIn)
		}
	case *formula.Call:
		if f := funcs.Named(n.Name); f != nil {
			operator = cmp.Or(string(f.Operator), operator, f.Name)
		}
		operator = cmp.Or(operator, unlogged)
	default:
		operator = ""
	}
	for _, child := range children {
		l.formula(child, operator)
	}
}

// knows reports whether a name is that of an entity's field, or a path to one.
func (l *filterLog) knows(e *catalog.Entity, name string) bool {
	if _, err := e.Field(name); err == nil || err.Code == catalog.RedactedField || e.Definition(name) != nil {
		return true
	}
	for _, r := range l.view.Relationships(e) {
		step := r.Name + "."
		if r.Err == nil && len(name) > len(step) && strings.EqualFold(name[:len(step)], step) {
			return l.knows(r.To, name[len(step):])
		}
	}
	return false
}
