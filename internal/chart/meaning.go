package chart

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/lazy"
)

// formulas holds the text of each name that an answer defines. What a column means is read from the outline of
// its formula, and whatever has no known outline is a plain number that does not add up.
type formulas map[string]string

func measureText(m query.Measure) string {
	if m.Formula != "" {
		return m.Formula
	}
	if len(m.Where) > 0 {
		return string(m.Function) + "(" + m.Field + " where …)"
	}
	return string(m.Function) + "(" + m.Field + ")"
}

func deriveText(d query.Derive) string {
	var args []string
	for _, arg := range d.Args {
		args = append(args, cmp.Or(arg.Name, arg.Value.Text()))
	}
	if symbol := map[query.Op]string{"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}[d.Op]; symbol != "" {
		return strings.Join(args, symbol)
	}
	return cmp.Or(d.Formula, string(d.Op)+"("+strings.Join(args, ", ")+")")
}

// outer returns the positions in a formula of some characters, where they are outside any brackets and quotes.
func outer(text, characters string) (at []int) {
	depth, closer := 0, rune(0)
	for i, r := range text {
		switch {
		case closer != 0:
			if r == closer {
				closer = 0
			}
		case r == '\'' || r == '"' || r == '`':
			closer = r
		case r == '[':
			closer = ']'
		case r == '(':
			depth++
		case r == ')':
			depth--
		}
		if depth == 0 && closer == 0 && strings.ContainsRune(characters, r) {
			at = append(at, i)
		}
	}
	return at
}

// outline is the outermost step of a formula: an operator or a function's name in lower case, and its arguments.
type outline struct {
	op   string
	args []string
}

const maxDepth = 12

var call = lazy.Regexp(`^(\w*)\s*\(`)

// outline looks through names, brackets and rounding.
func (f formulas) outline(text string) outline {
	for range maxDepth {
		text = strings.TrimSpace(text)
		if defined := f[strings.Trim(text, "[]`")]; defined != "" && defined != text {
			text = defined
			continue
		}
		for _, operators := range []string{"+-", "*/"} {
			if at := outer(text, operators); at != nil {
				last := at[len(at)-1]
				return outline{text[last : last+1], []string{text[:last], text[last+1:]}}
			}
		}
		start := call().FindStringSubmatch(text)
		if start == nil || !slices.Equal(outer(text, ")"), []int{len(text) - 1}) {
			break
		}
		name, inside := strings.ToLower(strings.ReplaceAll(start[1], "_", "")), strings.TrimSpace(text[len(start[0]):len(text)-1])
		first := inside[:append(outer(inside, ","), len(inside))[0]]
		if name != "" && name != "round" {
			return outline{name, []string{first, inside[len(first):]}}
		}
		text = first
	}
	return outline{}
}

func isConstant(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}

// counts reports whether a formula counts rows.
func (f formulas) counts(text string) bool {
	o := f.outline(text)
	return o.op == "count" && !strings.HasPrefix(strings.ToLower(o.args[0]), "distinct")
}

// AddsUp reports whether a measure's values for some groups add up to its value for all of them.
func AddsUp(m query.Measure, definitions map[string]string) bool {
	return formulas(definitions).adds(measureText(m))
}

// adds reports whether the values of a measure for some groups add up to its value for all of them.
func (f formulas) adds(text string) bool {
	// Each step may double the work, since a name can be used twice.
	steps := 0
	var adds func(string) bool
	adds = func(text string) bool {
		if steps++; steps > 100 {
			return false
		}
		switch o := f.outline(text); o.op {
		case "sum", "shareoftotal":
			return f.outline(o.args[0]).op != "countdistinct" && !strings.HasPrefix(strings.ToLower(o.args[0]), "distinct")
		case "coalesce":
			return strings.Trim(o.args[1], ", ") == "0" && adds(o.args[0])
		case "+", "-":
			return (strings.TrimSpace(o.args[0]) == "" || adds(o.args[0])) && adds(o.args[1])
		case "*":
			return isConstant(o.args[0]) && adds(o.args[1]) || isConstant(o.args[1]) && adds(o.args[0])
		case "/":
			return (isConstant(o.args[1]) || f.isOverOwnSum(o)) && adds(o.args[0])
		}
		return f.counts(text)
	}
	return adds(text)
}

var clause = lazy.Regexp(`(?is)(^|\s)(where|per)\s.*|^\*$`)

// subject is an aggregate's argument, without its clauses.
func subject(argument string) string {
	return strings.TrimSpace(clause().ReplaceAllString(argument, ""))
}

// isOverOwnSum reports whether a quotient is x / sum(x).
func (f formulas) isOverOwnSum(quotient outline) bool {
	whole := f.outline(quotient.args[1])
	return whole.op == "sum" && subject(whole.args[0]) == strings.TrimSpace(quotient.args[0])
}

var shareName = lazy.Regexp(`(?i)share|margin|growth`)

// isFraction reports whether a column is a part of a whole, so that 0.35 is 35%.
func (f formulas) isFraction(name string) bool {
	o := f.outline(name)
	if o.op == "-" && (strings.TrimSpace(o.args[0]) == "1" || strings.TrimSpace(o.args[1]) == "1") {
		return shareName().MatchString(name) && strings.Contains(f[name], "/")
	}
	if o.op != "/" {
		return o.op == "shareoftotal" || o.op == "percentrank"
	}
	part, whole := f.outline(o.args[0]), f.outline(o.args[1])
	if part.op == whole.op && slices.Contains([]string{"count", "countdistinct", "sum"}, part.op) &&
		clause().MatchString(part.args[0]) && part.args[0] != "*" && subject(part.args[0]) == subject(whole.args[0]) && !clause().MatchString(strings.Trim(whole.args[0], "*")) {
		return true
	}
	return f.isOverOwnSum(o) || shareName().MatchString(name) && !strings.Contains(f[name], "100")
}

var window = lazy.Regexp(`(?i)\b(row_?number|\w*rank\w*|ntile|previous|next|\w*change|running\w+|moving\w+)\s*\(`)

// readsOtherGroups reports whether a measure would change if other groups were merged.
func readsOtherGroups(formula string) bool { return window().MatchString(formula) }

var formulaGrains = map[string]query.Op{"year": "year", "month": "monthOfYear", "dayofweek": "dayOfWeek", "hour": "hourOfDay", "quarter": quarterOfYear}

// bucket returns a key's grain or the width of its bins, and the field that they divide.
func bucket(g query.Group) (grain query.Op, width float64, field string) {
	o := formulas{}.outline(g.Formula)
	grain, field = cmp.Or(g.Grain, formulaGrains[o.op]), cmp.Or(g.Field, g.Formula)
	if o.op == "startof" || formulaGrains[o.op] != "" {
		field = o.args[0]
	}
	widthText := g.BinWidth.Text()
	switch o.op {
	case "startof":
		grains := query.Grains()
		if i := slices.IndexFunc(grains, func(op query.Op) bool { return strings.EqualFold(string(op), strings.Trim(o.args[1], `, '"`)) }); i >= 0 {
			grain = grains[i]
		}
	case "bin":
		widthText, field = strings.Trim(o.args[1], ", "), o.args[0]
	}
	width, _ = strconv.ParseFloat(widthText, 64) // 0 if it has no bins
	return grain, width, field
}
