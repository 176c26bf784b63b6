package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// inFormula spells a name as a formula needs it.
func inFormula(name string) string { return formula.Print(nameNode(name)) }

func comparableKinds(a, b catalog.Kind) bool {
	return a == b || a.Numeric() && b.Numeric() || a.Dated() && b.Dated() && (a == catalog.Date || b == catalog.Date)
}

// match returns a name on each side that can be compared, with a liking for one of the same name or kind.
func (p *planner) match(own, theirs []name, is func(catalog.Kind) bool) (x, y name, ok bool) {
	if y, ok = p.pick(p.allowed(theirs), is); !ok {
		return x, y, false
	}
	if i := slices.IndexFunc(own, func(n name) bool { return n.text == y.text && n.kind == y.kind && !n.fuzzy }); i >= 0 && p.chance(50) {
		return own[i], y, true
	}
	strict := p.chance(60)
	x, ok = p.pick(p.allowed(own), func(k catalog.Kind) bool { return k == y.kind || !strict && comparableKinds(k, y.kind) })
	return x, y, ok
}

func (p *planner) join(from *relation) query.Join {
	j := query.Join{As: "j" + p.newName(), To: p.source(), Keys: map[string]string{}}
	if p.sources[from.name] != nil && p.chance(30) {
		j.To = from.name
	}
	to, own := p.sources[j.To], from.names()
	keyed := own
	if w, ok := from.ways["parent"]; ok && p.chance(20) {
		keyed = append(keyed, p.paths(from, "parent.", w.to)...)
	}
	wanted := [][]name{to.names(), to.names()}[:oneOf(p.generator, 0, 1, 1, 1, 2)]
	if p.chance(60) && to.keys != nil {
		wanted = mapped(to.keys, func(key string) []name { return those(to.names(), func(n name) bool { return n.text == key }) })
	}
	for _, theirs := range wanted {
		if x, y, ok := p.match(keyed, theirs, nil); ok && x.text == "k" && p.chance(20) {
			j.Keys["k + 1"] = inFormula(y.text)
		} else if ok {
			j.Keys[inFormula(x.text)] = inFormula(y.text)
		}
	}
	if p.chance(30) {
		j.On = p.on(j.As, own, to.names())
	}
	if x, y, ok := p.match(keyed, to.names(), catalog.Kind.Ordered); ok && p.chance(25) {
		j.Latest = map[string]string{inFormula(x.text): inFormula(y.text)}
	}
	return j
}

func (p *planner) on(as string, own, theirs []name) string {
	var terms []string
	for range oneOf(p.generator, 1, 1, 2) {
		if x, y, ok := p.match(own, theirs, catalog.Kind.Ordered); ok {
			a, b := inFormula(x.text), inFormula(as+"."+y.text)
			op := oneOf(p.generator, " < ", " <= ", " > ", " >= ", " = ", " != ")
			terms = append(terms, oneOf(p.generator, a+op+b, a+op+b, b+op+a, b+op+a, b+" is null", a+" is not null"))
		}
	}
	return strings.Join(terms, oneOf(p.generator, " and ", " or "))
}

func (p *planner) membership(in []name) (string, bool) {
	of := p.sources[p.source()]
	x, y, ok := p.match(in, of.names(), nil)
	return fmt.Sprint(inFormula(x.text), oneOf(p.generator, " in ", " not in "), inFormula(of.name+"."+y.text)), ok
}

func (p *planner) unpivot(from *relation) query.Unpivot {
	first, _ := p.pick(p.allowed(from.names()), nil)
	turned, anyKind := []string{first.text}, p.chance(30)
	for _, n := range p.allowed(from.names()) {
		if n.text != first.text && len(turned) < 4 && (anyKind || comparableKinds(n.kind, first.kind)) && p.chance(50) {
			turned = append(turned, n.text)
		}
	}
	u := query.Unpivot{Fields: turned, Name: p.newName(), Value: p.newName()}
	if others := those(p.allowed(from.names()), func(n name) bool { return !slices.Contains(turned, n.text) }); len(others) > 0 && p.chance(40) {
		u.Fields, u.Except = nil, mapped(others, func(n name) string { return n.text })
	}
	return u
}

// expansion returns one, or none if the stage has nothing of the sort that it tries.
func (p *planner) expansion(s *stage) []query.Expansion {
	e := query.Expansion{As: p.newName(), Index: oneOf(p.generator, "", p.newName()), KeepEmpty: p.chance(40)}
	ways := those(slices.Sorted(maps.Keys(s.in.ways)), func(name string) bool { return !slices.Contains(s.expanded, name) })
	if len(ways) == 0 || p.chance(30) {
		field, ok := p.pick(s.in.names(), func(k catalog.Kind) bool { return k == catalog.String || k == catalog.Date })
		if !ok {
			return nil
		}
		e.Over = fmt.Sprintf("split(toText(%s), '%s')", inFormula(field.text), oneOf(p.generator, "a", "%", "-", "0", "S"))
		return []query.Expansion{e}
	}
	e.Over, e.As = oneOf(p.generator, ways...), oneOf(p.generator, "", "e"+e.As)
	j, joined := s.joinNamed(e.Over)
	byFields := len(j.Keys) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(j.Keys)), func(own string) bool { return !s.in.has(own) })
	e.Repeat = (e.Over == "boss" || joined && j.To == s.entry.Entity && j.On == "" && j.Latest == nil && byFields) && p.chance(70)
	return []query.Expansion{e}
}
