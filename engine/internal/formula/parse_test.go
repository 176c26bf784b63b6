package formula

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/query"
)

func TestGolden(t *testing.T) {
	for _, file := range goldenFiles(t) {
		golden.Run(t, file, func(command, text string) string {
			tree, err := checkedParse(t, text)
			if err != nil {
				return err.Error()
			}
			return outline(tree, command == "places") + "\n" + Print(tree)
		})
	}
}

func goldenFiles(t testing.TB) []string {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	return files
}

// outline shows a tree's shape without relying on the printer.
func outline(node Node, places bool) string {
	var head string
	switch n := node.(type) {
	case *Name:
		head = "<" + n.Text + ">"
	case *Constant:
		head = []string{"null", "boolean:", "", "text:", "quoted:"}[n.Form] + n.Text
	case *Call:
		head = n.Name
	case *Comparison:
		head = "?" + string(n.Operator)
	case *Membership:
		head = pick(n.Negated, "notMember:", "member:") + n.Of.Text
	case *Logic:
		head = pick(n.Any, "any", "all")
	case *Not:
		head = "not"
	}
	if places {
		head += fmt.Sprintf("@%d", node.At().Position)
	}
	call, isCall := node.(*Call)
	parts := []string{head}
	for _, child := range Children(node) {
		parts = append(parts, outline(child, places))
	}
	if isCall {
		clauses := parts[1+len(call.Args):]
		if call.Where != nil {
			clauses[0] = "where:" + clauses[0]
			clauses = clauses[1:]
		}
		for i := range call.Per {
			clauses[i] = "per:" + clauses[i]
		}
		for i, order := range call.By {
			clauses[len(call.Per)+i] = pick(order.Descending, "desc:", "asc:") + clauses[len(call.Per)+i]
		}
	} else if len(parts) == 1 {
		return head
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	nest := func(opener, closer string, n int) string { return repeat(opener, n) + "x" + repeat(closer, n) }
	for name, c := range map[string]struct {
		text string
		fits bool
	}{
		"longest":           {repeat("é", MaxLength), true},
		"too long":          {repeat("é", MaxLength+1), false},
		"deepest":           {nest("(", ")", MaxLevels), true},
		"deepest calls":     {nest("f(", ")", MaxLevels), true},
		"deepest cases":     {nest("case when a then ", " end", MaxLevels), true},
		"parentheses":       {nest("(", ")", MaxLevels+1), false},
		"unclosed":          {repeat("(", MaxLength), false},
		"calls":             {nest("f(", ")", MaxLevels+1), false},
		"lists":             {nest("a in (", ")", MaxLevels+1), false},
		"nots":              {nest("not ", "", 900), false},
		"minuses":           {nest("- ", "", 900), false},
		"casts":             {nest("", "::text", 100), false},
		"sum":               {nest("a+", "", 1999), true},
		"mixed chain":       {nest("a-b+", "", 999), true},
		"ors":               {nest("a = 1 or ", "", 400), true},
		"tight list":        {"x in (" + repeat("1,", 1990) + "1)", true},
		"tight subtraction": {nest("2025 - 3 - 1 - -a+", "", 5) + repeat("+a", 1900), true},
		"wide case":         {"case status" + repeat(" when 1 then 2", 200) + " end", true},
		"cases in subjects": {nest("case ", " when 1 then 2 when 3 then 4 when 5 then 6 end", 60), false},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := checkedParse(t, c.text)
			refusal, refused := errors.AsType[*catalog.Error](err)
			if refused == c.fits || refused && refusal.Code != catalog.LimitExceeded {
				t.Errorf("fits is %v, but got %v", c.fits, err)
			}
		})
	}
}

func TestPrintsStructuredForms(t *testing.T) {
	a, part := &Name{Text: "a"}, &Constant{Form: Text, Text: "x"}
	number := &Constant{Form: JSONNumber, Text: "-1.5"}
	either := &Logic{Any: true, Terms: []Node{a, a}}
	for want, tree := range map[string]Node{
		"add(a)":              &Call{Name: Add, Args: []Node{a}},
		"subtract(a, a, a)":   &Call{Name: Subtract, Args: []Node{a, a, a}},
		"a - -1.5":            &Call{Name: Subtract, Args: []Node{a, number}},
		"notContains(a, 'x')": &Comparison{Operator: query.NotContains, Left: a, Right: []Node{part}},
		"between(a, 'x')":     &Comparison{Operator: query.Between, Left: a, Right: []Node{part}},
		"not (a or a)":        &Not{Term: &Logic{Terms: []Node{either}}},
		"true":                &Logic{},
	} {
		if got := Print(tree); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEqual(t *testing.T) {
	// Formulas are equal just when they share a row.
	rows := [][]string{
		{"row_number(by a)", " ROWNUMBER( by [a] asc )"}, {"rowNumber(by a desc)"}, {"rowNumber(per a)"},
		{"rowNumber(where a)"}, {"rowNumber(a)"}, {"a"}, {"A"}, {"'a'"}, {`"a"`}, {"1"}, {"'1'"},
		{"a + b", "add(a, b)"}, {"b + a"}, {"a + b + c"}, {"(a + b) + c"}, {"a and b"}, {"a or b"}, {"not a"},
		{"a = b"}, {"a != b"}, {"a in b.c"}, {"a in b.d"}, {"a not in b.c"},
	}
	rowOf := map[Node]int{}
	for i, row := range rows {
		for _, text := range row {
			tree, err := Parse(text, text)
			if err != nil {
				t.Fatal(err)
			}
			rowOf[tree] = i
		}
	}
	for a, i := range rowOf {
		for b, j := range rowOf {
			if Equal(a, b) != (i == j) {
				t.Errorf("Equal(%s, %s) is %v", a.At().Path, b.At().Path, i != j)
			}
		}
	}
}
