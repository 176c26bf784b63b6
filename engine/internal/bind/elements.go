package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Objects are opened into fields to this depth, if they have no more members than this.
const (
	maxMemberDepth = 4
	maxMembers     = 200
)

// elements are the rows that a list has been expanded into.
type elements struct {
	*selection
	list *ir.Value
	// whyNull, if not nil, is the reason for a null of any element.
	whyNull ir.Expr
	// path tells this expansion's needs from the others'.
	path string
}

func (s *selection) expandList(req *query.Expansion, path string) error {
	list, err := s.nameOrFormula(req.Over, path+".over")
	if err != nil {
		return err
	}
	if list.Kind() != catalog.JSON {
		return catalog.Errorf(catalog.InvalidRequest, "over needs a relationship or a json list, but %s is of type %s", catalog.Quote(list.Name), list.Kind()).
			Fix("to make a list of text, write split(field, ',')").At(path + ".over")
	}
	req.As = cmp.Or(req.As, "element")
	if err := checkAs(req.As, path, s.taken()); err != nil {
		return err
	}
	items := s.Column("items", ir.Apply("json_extract", ir.JSON, list.Expr, ir.Word("$[*]")))
	count := ir.Apply(ir.Coalesce, ir.Integer, ir.Apply("len", ir.Integer, items), ir.Int(0))
	lists := []ir.Expr{ir.Apply(ir.Series, ir.Integer, ir.Int(1), count), ir.Apply(ir.Unnest, ir.JSON, items)}
	if req.KeepEmpty { // the shorter lists are filled out with nulls
		lists = append(lists, ir.Apply(ir.Series, ir.Integer, ir.Int(1), ir.Int(1)))
	} else {
		s.query.Dropped = append(s.query.Dropped, ir.Summary(s.Node, ir.CountOf(ir.Test(ir.Equal, count, ir.Int(0)))))
	}
	columns := s.unnest(lists...)
	s.Order = append(slices.Clip(s.Order), ir.SortKey{Expr: columns[0]})
	s.multiply(nil)

	e := elements{selection: s, list: list, path: path}
	if req.KeepEmpty {
		e.whyNull = ir.Choose(ir.Test(ir.IsNull, columns[0]), ir.Word(result.NoElement))
	}
	rows, known := s.measured("elements of "+path, false, func() ir.Select { return funcs.SurveyValues(s.Node, columns[1]) })
	if !known {
		return s.pending()
	}
	if err := e.open(req.As, columns[1], funcs.ReadSurvey(rows[0]), 0); err != nil {
		return err
	}
	return s.defineIndex(*req, columns[0], result.NoElement, path)
}

// open defines a piece of JSON as a value of the type that fits what it holds, and an object's members in turn.
func (e elements) open(name string, json ir.Expr, held funcs.Survey, depth int) error {
	if err := checkFree(name, e.path, e.taken()); err != nil {
		return err
	}
	v := ir.Element(held.Typed(json), ir.Grain{Label: name, Keys: []*ir.Key{e.Key}}, e.list)
	v.Nullable, v.Why = true, e.whyNull
	e.define(v, name)
	if !held.AllObjects() || depth == maxMemberDepth {
		return nil
	}
	members, known := e.measured("members of "+e.path+" "+name, false, func() ir.Select { return funcs.SurveyMembers(e.Node, json, maxMembers+1) })
	if !known {
		return e.pending()
	}
	if len(members) == 0 || len(members) > maxMembers { // so many are data, and not a schema
		return nil
	}
	e.unlisted = append(e.unlisted, v)
	for _, member := range members {
		key := member[0].Text
		pointer := "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key)
		value := ir.Apply("json_extract", ir.JSON, json, literal.Text(pointer))
		if err := e.open(name+"."+key, value, funcs.ReadSurvey(member[1:]), depth+1); err != nil {
			return err
		}
	}
	return nil
}
