package engine

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
)

// entryOf returns what the function table says of a call's parameters and result.
func entryOf(call *formula.Call) *funcs.Func {
	if call.Name == "band" {
		return &funcs.Func{Params: funcs.Named("multiply").Params}
	}
	return funcs.Named(call.Name)
}

func takesAt(call *formula.Call, i int) *funcs.Takes {
	return entryOf(call).ParamAt(i, len(call.Args)).Takes
}

func traitsOf(function string) traits {
	if twin, ok := aggregateTwins[function]; ok {
		return twin.traits
	}
	if twin, ok := windowTwins[function]; ok {
		return twin.traits
	}
	return scalarTwins[function].traits
}

// typing gives the kind of each name.
type typing func(name string) catalog.Kind

func (f *frame) kindOf(node formula.Node) catalog.Kind { return typing(f.kindOfName).kindOf(node) }

func (f *frame) kindOfName(text string) catalog.Kind {
	if def, defined := f.defined[text]; defined {
		return def.in.kindOf(def.node)
	}
	if text == restMark {
		return catalog.Boolean
	}
	if f.over != nil {
		a, _ := f.over.resolve(text)
		return a.kind
	}
	entity, field := column{f, text}.home()
	return those(schemas[entity], func(n name) bool { return n.text == field })[0].kind
}

// kindOf returns "" for a call whose arguments don't go together.
func (t typing) kindOf(node formula.Node) catalog.Kind {
	switch node := node.(type) {
	case *formula.Name:
		return t(node.Text)
	case *formula.Constant:
		return kindOfConstant(node)
	case *formula.Call:
		return t.kindOfCall(node)
	}
	return catalog.Boolean
}

func kindOfConstant(c *formula.Constant) catalog.Kind {
	switch {
	case c.Form == formula.Boolean:
		return catalog.Boolean
	case c.Form != formula.Number:
		return catalog.String
	case asSpelled(constantValue(c)).IsInt():
		return catalog.Integer
	}
	return catalog.Decimal
}

func (t typing) kindOfCall(call *formula.Call) catalog.Kind {
	kinds := t.argumentKinds(call)
	if kind := traitsOf(call.Name).kind; kind != nil {
		var words []string
		for _, arg := range call.Args {
			if text, constant := textOf(arg); constant {
				words = append(words, text)
			}
		}
		return kind(kinds, words)
	}
	if returns := entryOf(call).Returns; returns != "" {
		return returns
	}
	for i, kind := range kinds {
		if takesAt(call, i).Alike {
			return kind
		}
	}
	return kinds[0]
}

// yields reports whether a node takes its kind from where it stands.
func yields(node formula.Node) bool {
	c, ok := node.(*formula.Constant)
	return ok && kindOfConstant(c) == catalog.String
}

// argumentKinds returns the kinds that a call reads its arguments as. Where text won't do, a random request's is a date.
func (t typing) argumentKinds(call *formula.Call) []catalog.Kind {
	kinds, common := mapped(call.Args, t.kindOf), catalog.Kind("")
	for i, arg := range call.Args {
		if takesAt(call, i).Alike && !yields(arg) {
			common = widerKind(cmp.Or(common, kinds[i]), kinds[i])
		}
	}
	for i, arg := range call.Args {
		_, isText := textOf(arg)
		switch takes := takesAt(call, i); {
		case takes.Alike:
			kinds[i] = cmp.Or(common, catalog.String)
		case !yields(arg) || takes.Accepts(catalog.String):
		case isText:
			kinds[i] = catalog.Date
		default:
			kinds[i] = takes.Like.Kind
		}
	}
	return kinds
}

func always(kind catalog.Kind) func([]catalog.Kind, []string) catalog.Kind {
	return func([]catalog.Kind, []string) catalog.Kind { return kind }
}

func widest(args []catalog.Kind, _ []string) catalog.Kind {
	kind := args[0]
	for _, next := range args {
		kind = widerKind(kind, next)
	}
	return kind
}

func wholeKind(args []catalog.Kind, _ []string) catalog.Kind {
	if args[0].Exact() {
		return catalog.Integer
	}
	return args[0]
}

func kindOfSum(args []catalog.Kind, _ []string) catalog.Kind {
	switch {
	case !slices.Contains(args, catalog.Date):
		return widest(args, nil)
	case len(those(args, is(catalog.Integer))) == len(args)-1:
		return catalog.Date
	}
	return ""
}

func kindOfDifference(args []catalog.Kind, _ []string) catalog.Kind {
	switch {
	case args[1] != catalog.Date:
		return kindOfSum(args, nil)
	case args[0] == catalog.Date:
		return catalog.Integer
	}
	return ""
}

func kindOfBucket(args []catalog.Kind, words []string) catalog.Kind {
	switch {
	case !withinADay(words[len(words)-1]):
		return catalog.Date
	case args[0] == catalog.Date:
		return ""
	}
	return args[0]
}

func kindOfMoved(args []catalog.Kind, words []string) catalog.Kind {
	if args[0] == catalog.Date && withinADay(words[len(words)-1]) {
		return catalog.Timestamp
	}
	return args[0]
}

func kindOfTimestamp(args []catalog.Kind, _ []string) catalog.Kind {
	if args[0] == catalog.TimestampTZ {
		return args[0]
	}
	return catalog.Timestamp
}

// onOneClock is for a function of two times, of which one can't be an instant and the other a plain timestamp.
func onOneClock(gives catalog.Kind) func([]catalog.Kind, []string) catalog.Kind {
	return func(args []catalog.Kind, _ []string) catalog.Kind {
		if slices.Contains(args, catalog.Timestamp) && slices.Contains(args, catalog.TimestampTZ) {
			return ""
		}
		return gives
	}
}
