package engine

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/plantest"
)

func threeOrders(t *testing.T) *fixture {
	return newFixture(t).csv("orders", "id,customerId,status,total,weight\n1,7,Open,2.50,15e-1\n2,,,1.25,\n3,5,Held,4.00,25e-2\n")
}

// DuckDB can't be interrupted while it plans, so a fault here shows as a test that never ends.
func TestFieldsThatBuildOnOneAnotherAreAnswered(t *testing.T) {
	f := threeOrders(t)
	for _, step := range plantest.Steps {
		t.Run(step.Name, func(t *testing.T) {
			// After the second field, no step changes the value.
			want := strings.ReplaceAll(f.ask("query", step.Chain(2)).items(), `"f2"`, `"f45"`)
			if got := f.ask("query", step.Chain(45)).items(); got != want || got == "" {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestTheLargestRequestsAreAnsweredOrRefused(t *testing.T) {
	f := threeOrders(t)
	deep := func(wrapper string, levels, fields int) string {
		return plantest.Step{First: "weight", Next: plantest.Nested(wrapper, "x", levels)}.Chain(fields)
	}
	for name, request := range map[string]string{
		"50 formulas of 64 levels": deep("abs(_)", 63, 50),
		"4,000 characters":         plantest.Computing("customerId" + strings.Repeat(" + customerId", 306)),
		"5,000 parts":              plantest.Step{First: "weight", Next: "coalesce(x" + strings.Repeat(",x", 990) + ")"}.Chain(6),
		"250 layers":               deep("runningMax(_ by id)", 61, 5),
	} {
		t.Run(name, func(t *testing.T) {
			if r := f.try("query", request); len(r.Items) == 0 {
				t.Errorf("got %s", r.text)
			}
		})
	}
	f.refused(catalog.LimitExceeded, "query", deep("previous(_ by id)", 62, 20))
	f.refused(catalog.LimitExceeded, "query", deep("round(_, 2)", 62, 39))
}
