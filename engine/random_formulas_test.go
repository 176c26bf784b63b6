package engine

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
)

// scope is what a random formula may use where it stands.
type scope struct {
	names []name
	// members are the names inside the aggregates of a measure or a rollup.
	members             []name
	aggregates, windows bool
	// ofGroups means that the rows are groups, which have keys.
	ofGroups bool
	keys     []name
}

func overRows(in []name) scope { return scope{names: in, aggregates: true, windows: true} }

func (s scope) allows(f *funcs.Func) bool {
	return f.Scalar() || f.Group == funcs.Aggregates && s.aggregates || f.Group == funcs.Windows && s.windows
}

func (s scope) kindOf(text string) catalog.Kind {
	return typing(func(text string) catalog.Kind {
		return those(slices.Concat(s.names, s.members), func(n name) bool { return n.text == text })[0].kind
	}).kindOf(parsed(text, ""))
}

// term is a random formula. Its text can be an operand without more parentheses.
type term struct {
	name
	// varies means that it reads some row, so that the engine can't take it for a constant.
	varies bool
}

// wish is what a term must be.
type wish struct {
	accepts func(catalog.Kind) bool
	// fuzzy means that its last digits may be in doubt.
	fuzzy, varies bool
}

func (w wish) metBy(t term) bool {
	return t.kind != "" && w.accepts(t.kind) && (w.fuzzy || !t.fuzzy) && (t.varies || !w.varies)
}

func anyKind(catalog.Kind) bool { return true }

func notJSON(k catalog.Kind) bool { return k != catalog.JSON }

// tries bounds the search for a term that meets a wish.
const tries = 12

// term returns one with no kind if it finds none.
func (g *generator) term(s scope, w wish, depth int) term {
	for try := range tries {
		var t term
		switch {
		case depth > 0 && w.accepts(catalog.Boolean) && g.chance(12):
			t = g.condition(s, depth-1)
		case depth > 0 && g.chance(60), try > tries/2 && depth >= 0:
			t = g.call(s, g.function(s, w), depth-1)
		case s.members != nil && g.chance(75):
			t = g.call(s, g.function(s, w, funcs.Aggregates), depth-1)
		default:
			if fitting := those(s.names, func(n name) bool { return w.metBy(term{n, true}) }); len(fitting) > 0 {
				t = term{oneOf(g, fitting...), true}
			}
		}
		if w.metBy(t) {
			return t
		}
	}
	return term{}
}

// function picks one that may meet a wish, of the given groups if there are any.
func (g *generator) function(s scope, w wish, groups ...funcs.Group) *funcs.Func {
	if groups == nil && g.chance(20) {
		groups = []funcs.Group{funcs.Choices}
	}
	return oneOf(g, those(funcs.All(), func(f *funcs.Func) bool {
		return s.allows(f) && (f.Returns == "" || w.accepts(f.Returns)) && (groups == nil || slices.Contains(groups, f.Group))
	})...)
}

// call returns a term with no kind if the arguments that it tries won't do. depth is theirs.
func (g *generator) call(s scope, f *funcs.Func, depth int) term {
	inner := s
	if f.Group == funcs.Aggregates && s.members != nil {
		inner = scope{names: s.members}
	}
	args := g.arguments(inner, f, depth)
	clauses, ok := g.clauses(inner, f, len(args), depth)
	if !ok || slices.ContainsFunc(args, func(arg term) bool { return arg.kind == "" }) {
		return term{}
	}
	t := term{name{text: g.spell(f, mapped(args, func(arg term) string { return arg.text }), clauses), fuzzy: traitsOf(f.Name).fuzzy}, !f.Scalar()}
	for _, arg := range args {
		// Only the floats that have names add up exactly in any order.
		addsRounded := f.Weighing == funcs.Summed && arg.kind == catalog.Float && !slices.Contains(inner.names, arg.name)
		t.fuzzy, t.varies = t.fuzzy || arg.fuzzy || addsRounded, t.varies || arg.varies
	}
	t.kind = s.kindOf(t.text)
	return t
}

func (g *generator) arguments(s scope, f *funcs.Func, depth int) (args []term) {
	count := oneOf(g, those([]int{0, 1, 2, 3, 4, 5}, func(n int) bool { return f.Accepts(n) && (n <= 3 || f.Repeats != funcs.RepeatsLast) })...)
	var like catalog.Kind
	for i := range count {
		takes := f.ParamAt(i, count).Takes
		w := wish{accepts: takes.Accepts, fuzzy: traitsOf(f.Name).steady}
		var arg term
		switch {
		case takes == funcs.Condition:
			arg = g.condition(s, depth)
		case f.Name == "shareOfTotal" && s.ofGroups:
			arg = g.term(scope{names: those(s.names, func(n name) bool { return n.addsUp })}, w, -1)
		case takes.Alike && like != "":
			arg = g.alikeArgument(s, like, w, depth)
		default:
			arg = g.argument(s, takes, w, depth)
		}
		if takes.Alike && like == "" {
			like = arg.kind
		}
		args = append(args, arg)
	}
	return args
}

var nullTerm = term{name: name{text: "null", kind: catalog.String}}

func (g *generator) argument(s scope, takes *funcs.Takes, w wish, depth int) term {
	switch {
	case takes.Constant || takes.Samples != nil && g.chance(40):
		return written(takes.Like.Kind, oneOf(g, takes.Samples...))
	case takes.Samples != nil && takes.Like.Kind == catalog.Integer: // it counts something, and not every constant can
		w.accepts, w.varies = is(catalog.Integer), true
	case g.chance(2) && takes.Like.Kind != catalog.JSON:
		return nullTerm
	case g.chance(20):
		kinds := []catalog.Kind{catalog.Integer, catalog.Decimal, catalog.String, catalog.Boolean}
		if !takes.Accepts(catalog.String) {
			kinds = append(kinds, catalog.Date)
		}
		if kinds = those(kinds, takes.Accepts); len(kinds) > 0 {
			return g.constant(oneOf(g, kinds...))
		}
	}
	return g.term(s, w, depth)
}

func (g *generator) alikeArgument(s scope, like catalog.Kind, w wish, depth int) term {
	switch {
	case g.chance(6):
		return nullTerm
	case g.chance(30) && like.Numeric():
		return g.constant(oneOf(g, catalog.Integer, catalog.Decimal))
	case g.chance(30) && like != catalog.JSON && !like.Numeric():
		return g.constant(like)
	}
	w.accepts = func(k catalog.Kind) bool { return k == like || k.Numeric() && like.Numeric() }
	return g.term(s, w, depth)
}

// moreTexts are constants that give the text functions something to do.
var moreTexts = []string{"", " ", "a", "-", ",", "0", "1", "%", "ab", " Crème\u00a0 BRÛLÉE\t", "e\u0301ø", "a,b,,a", "2025", "9/3/2025", "2025-03-09 02:30", "NaN"}

func (g *generator) constant(kind catalog.Kind) term {
	pool := samples[kind]
	switch kind {
	case catalog.String:
		pool = slices.Concat(pool, moreTexts)
	case catalog.Timestamp: // not every timestamp can hold nanoseconds
		pool = those(pool, func(text string) bool { return !strings.HasSuffix(text, "999") })
	default:
	}
	return written(kind, oneOf(g, pool...))
}

// written spells a constant of a kind.
func written(kind catalog.Kind, text string) term {
	if kind != catalog.Boolean && (!kind.Numeric() || !numberText.MatchString(text)) {
		text = formula.Print(textNode(text))
	}
	return term{name: name{text: text, kind: kind}}
}

var symbols = map[string]string{
	formula.Add: " + ", formula.Subtract: " - ", formula.Multiply: " * ", formula.Divide: " / ", formula.Remainder: " % ", formula.Append: " || ",
}

func (g *generator) spell(f *funcs.Func, args []string, clauses string) string {
	switch {
	case symbols[f.Name] != "" && g.chance(90):
		return "(" + strings.Join(args, symbols[f.Name]) + ")"
	case f.Name == formula.Negate && g.chance(90):
		return "(- " + args[0] + ")"
	case f.Name == "if" && g.chance(40):
		text := "case"
		for ; len(args) > 1; args = args[2:] {
			text += " when " + args[0] + " then " + args[1]
		}
		return strings.Join(append([]string{text}, args...), " else ") + " end"
	}
	return f.Name + "(" + strings.TrimSpace(strings.Join(args, ", ")+clauses) + ")"
}

// clauses reports false if the function needs one that it can't find.
func (g *generator) clauses(s scope, f *funcs.Func, args, depth int) (text string, ok bool) {
	if f.Scalar() {
		return "", true
	}
	if where := g.condition(s, depth-1); where.kind != "" && g.chance(30) {
		text += " where " + where.text
	}
	var per, by []string
	goesAlongAKey := f.Group == funcs.Windows && len(s.keys) > 0 && g.chance(70)
	switch {
	case goesAlongAKey:
		along := g.IntN(len(s.keys))
		per = mapped(slices.Concat(s.keys[:along], s.keys[along+1:]), func(n name) string { return n.text })
		if g.chance(40) {
			by = []string{s.keys[along].text}
		}
	case s.ofGroups:
		per, by = g.some(s.names, 1), g.terms(s, catalog.Kind.Ordered, 2, depth-1)
	case s.aggregates:
		per = g.terms(s, notJSON, oneOf(g, 0, 1, 1, 2), depth-1)
		fallthrough
	default:
		by = g.terms(s, catalog.Kind.Ordered, oneOf(g, 0, 1, 1, 1, 2), depth-1)
	}
	if len(per) > 0 {
		text += " per " + strings.Join(per, ", ")
	}
	if len(by) > 0 && f.By != funcs.Unordered {
		text += " by " + strings.Join(mapped(by, func(key string) string { return key + oneOf(g, "", "", " desc") }), ", ")
	}
	needsOrder := f.By == funcs.MustOrder || f.By == funcs.Ranks && args == 0
	return text, !needsOrder || goesAlongAKey || len(by) > 0
}

func (g *generator) terms(s scope, accepts func(catalog.Kind) bool, most, depth int) (texts []string) {
	for range most {
		if t := g.term(s, wish{accepts: accepts, varies: true}, depth); t.kind != "" {
			texts = append(texts, t.text)
		}
	}
	return texts
}
