package sqlgen_test

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/plantest"
)

// checkLinear compares the SQL, without its indents, of requests of three sizes. If it grows linearly
// the second step adds what the first did. If it grows with the square, that adds two thirds more.
func checkLinear(t *testing.T, step int, request func(n int) string) {
	t.Helper()
	var sizes [3]int
	for i := range sizes {
		statements, err := compile(t, "query", request((i+1)*step))
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range statements {
			sizes[i] += len(strings.Join(strings.Fields(s.SQL), " "))
		}
	}
	if first, second := sizes[1]-sizes[0], sizes[2]-sizes[1]; first <= 0 || second > first*5/4 {
		t.Errorf("in steps of %d the SQL has %v bytes", step, sizes)
	}
}

func TestSQLGrowsLinearlyWithFieldsThatBuildOnOneAnother(t *testing.T) {
	for _, step := range plantest.Steps {
		t.Run(step.Name, func(t *testing.T) { checkLinear(t, 15, step.Chain) })
	}
}

func TestSQLGrowsLinearlyWithNesting(t *testing.T) {
	for _, wrapper := range []string{"abs(_)", "round(_, 2)", "nullIf(_, 0)", "mod(_, 7)", "previous(_ by id)", "max(_ per status)"} {
		t.Run(wrapper, func(t *testing.T) {
			checkLinear(t, 18, func(n int) string { return plantest.Computing(plantest.Nested(wrapper, "weight", n)) })
		})
	}
}

func TestSQLGrowsLinearlyWithLongChains(t *testing.T) {
	for _, link := range []string{" + weight", " * weight", " + max(weight)", " || status"} {
		t.Run(link, func(t *testing.T) {
			first := strings.Fields(link)[1]
			checkLinear(t, 80, func(n int) string { return plantest.Computing(first + strings.Repeat(link, n)) })
		})
	}
}

func TestRequestsPastALimitAreRefused(t *testing.T) {
	for _, c := range []struct{ says, request string }{
		{"may have 50", plantest.Steps[0].Chain(51)},
		{"4000 characters", plantest.Computing("id" + strings.Repeat(" + id", 800))},
		{"64 levels", plantest.Computing(plantest.Nested("abs(_)", "id", 65))},
		{"5000 parts", plantest.Step{First: "id", Next: "x" + strings.Repeat("+x", 900)}.Chain(7)},
		{"500 conditions", plantest.Step{First: "id", Next: "if(" + strings.Repeat("x > 1, 1, ", 20) + "0)"}.Chain(30)},
		{"too complex", plantest.Step{First: "weight", Next: plantest.Nested("previous(_ by id)", "x", 60)}.Chain(6)},
		{"too complex", plantest.Step{First: "weight", Next: plantest.Nested("round(_, 2)", "x", 60)}.Chain(4)},
	} {
		_, err := compile(t, "query", c.request)
		if err == nil || catalog.AsError(err).Code != catalog.LimitExceeded || !strings.Contains(err.Error(), c.says) {
			t.Errorf("want limitExceeded with %q, got %v", c.says, err)
		}
	}
}
