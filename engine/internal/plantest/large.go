package plantest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Step is a formula that uses x three times or more, and a first value for x. Both read the shop's orders.
type Step struct{ Name, First, Next string }

// Steps are those that a chain is tried with. Written out in full, each would grow exponentially.
var Steps = []Step{
	{"decimals", "total", "x + x - x"},
	{"floats", "weight", "x * x / x"},
	{"rounded floats", "weight", "round(x + x - x, 2)"},
	{"if", "weight", "if(x > 0, x, -x)"},
	{"coalesce", "customerId", "coalesce(x, nullIf(x, 0), x)"},
	{"text", "status", "coalesce(lower(x), lower(x), x)"},
	{"booleans", "weight > 0", "x and id > 0 or x and id < 0 or x and total > 0"},
	{"conditions with nulls", "customerId", "if(x < 0 or not x < 1000, null, x)"},
	{"aggregates", "total", "x + max(x per status) - max(x per status)"},
	{"windows", "weight", "coalesce(x, previous(x by id), next(x by id))"},
}

// Chain returns a request for n computed fields that each build on the one before. It tests, sorts and returns the last.
func (s Step) Chain(n int) string {
	formulas := []string{s.First}
	for i := 1; i < n; i++ {
		formulas = append(formulas, s.Of(fmt.Sprint("f", i)))
	}
	return Computing(formulas...)
}

// Of returns the step's formula with something in the place of x.
func (s Step) Of(x string) string { return wordX.ReplaceAllLiteralString(s.Next, x) }

var wordX = regexp.MustCompile(`\bx\b`)

// Computing returns a request of orders that computes some formulas as f1, f2 and so on. It tests, sorts and returns the last.
func Computing(formulas ...string) string {
	var compute []map[string]string
	for i, formula := range formulas {
		compute = append(compute, map[string]string{"as": fmt.Sprint("f", i+1), "formula": formula})
	}
	list, _ := json.Marshal(compute) // strings always encode
	const request = `{"entity":"orders","compute":%s,"fields":["id","f%[2]d"],"filter":{"formula":"f%[2]d is not null"},"orderBy":[{"field":"f%[2]d"}]}`
	return fmt.Sprintf(request, list, len(formulas))
}

// Nested puts a formula in the place of the _ in a wrapper, n times over.
func Nested(wrapper, formula string, n int) string {
	before, after, _ := strings.Cut(wrapper, "_")
	return strings.Repeat(before, n) + formula + strings.Repeat(after, n)
}
