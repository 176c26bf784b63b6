package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
)

// foreignArguments returns the error for a call that has the arguments of another language's function
// of that name, or nil. It goes by the text alone, as a unit without quotes would not bind.
func foreignArguments(f *funcs.Func, n *formula.Call) error {
	if n.Position == 0 {
		return nil
	}
	remedy := respell(f, n.Args)
	if remedy == "" {
		return nil
	}
	return n.Blame(catalog.Errorf(catalog.InvalidRequest, "These are not the arguments of %s", f.Signature()).Fix("write %s", remedy))
}

func respell(f *funcs.Func, args []formula.Node) string {
	count := len(args)
	switch {
	case f.Name == "dateDiff":
		return respellDateDiff(args)
	case f.Name == "dateAdd" && count == 3 && unitFirst(args):
		return filled("dateAdd(_, _, "+unitIn(args[0])+")", args[2], args[1])
	case f.Name == "dateAdd" && count == 3 && bareUnitLast(args):
		return filled("dateAdd(_, _, "+unitIn(args[2])+")", args[0], args[1])
	case f.Name == "startOf" && count == 2 && unitFirst(args):
		return filled("startOf(_, "+unitIn(args[0])+")", args[1])
	case f.Name == "startOf" && count == 2 && bareUnitLast(args):
		return filled("startOf(_, "+unitIn(args[1])+")", args[0])
	case (f.Name == "formatDate" || f.Name == "parseDate") && count == 2 && isPattern(args[0]) && !isPattern(args[1]),
		f.Name == "percentile" && count == 2 && isConstant(args[0]) && !isConstant(args[1]):
		return filled(f.Name+"(_, _)", args[1], args[0])
	case (f.Name == "previous" || f.Name == "next") && count == 3:
		return filled("coalesce("+f.Name+"(_, _ by …), _)", args...) + ", which also replaces a neighbour's null"
	case f.Name == "min" && count > 1:
		return "least(a, b) for the least of a row's values"
	case f.Name == "max" && count > 1:
		return "greatest(a, b) for the greatest of a row's values"
	case f.Name == "sum" && count > 1:
		return "a + b to add a row's values, with coalesce(a, 0) for one that may be null"
	case f.Name == "floor" && count == 2:
		return filled("bin(_, _)", args...) + " to go down to a multiple"
	}
	return ""
}

// respellDateDiff tells the dialects apart by where the unit stands. Those that put it first go from the
// first time to the second, and the others from the second to the first.
func respellDateDiff(args []formula.Node) string {
	const boundaries = "; it counts whole units, so to count the boundaries crossed, put each time in startOf"
	switch {
	case len(args) == 2:
		return filled("daysBetween(_, _) for the days from _ to _", args[1], args[0], args[1], args[0])
	case len(args) == 3 && unitFirst(args):
		return filled("dateDiff(_, _, "+unitIn(args[0])+")", args[1], args[2]) + boundaries
	case len(args) == 3 && bareUnitLast(args):
		return filled("dateDiff(_, _, "+unitIn(args[2])+") for the time from _ to _", args[1], args[0], args[1], args[0]) + boundaries
	}
	return ""
}

// unitFirst reports whether the first argument is a unit. A bare word is taken for a field unless the last is a time.
func unitFirst(args []formula.Node) bool {
	first, last := args[0], args[len(args)-1]
	written, ok := last.(*formula.Constant)
	endsInTime := unitIn(last) == "" && (!ok || strings.Contains(written.Text, "-"))
	return unitIn(first) != "" && (isText(first) || endsInTime)
}

func bareUnitLast(args []formula.Node) bool {
	last := args[len(args)-1]
	return unitIn(last) != "" && !isText(last)
}

// filled puts a node in the place of each underscore.
func filled(template string, nodes ...formula.Node) string {
	const longest = 60
	pieces := strings.Split(template, "_")
	for i, node := range nodes {
		pieces[i] += catalog.Shorten(formula.Print(node), longest)
	}
	return strings.Join(pieces, "")
}

// unitIn returns, in quotes, the unit that some text or a bare word names, or "".
func unitIn(node formula.Node) string {
	var word string
	switch n := node.(type) {
	case *formula.Name:
		word = n.Text
	case *formula.Constant:
		word = n.Text
	}
	if word = strings.TrimSuffix(formula.Key(word), "s"); slices.Contains(funcs.Units.Words, word) {
		return "'" + word + "'"
	}
	return ""
}

func isConstant(node formula.Node) bool {
	_, ok := node.(*formula.Constant)
	return ok
}

func isText(node formula.Node) bool {
	n, ok := node.(*formula.Constant)
	return ok && (n.Form == formula.Text || n.Form == formula.DoubleQuoted)
}

func isPattern(node formula.Node) bool {
	n, ok := node.(*formula.Constant)
	return ok && strings.Contains(n.Text, "%")
}
