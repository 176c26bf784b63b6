package chart

import (
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

func TestNumbersAreBrief(t *testing.T) {
	for _, c := range []struct {
		value      float64
		unit, want string
	}{
		{0, "", "0"}, {1_200_000, "", "1.2M"}, {1234.4, "", "1,234"}, {9999.6, "", "10K"}, {999_999, "", "1M"}, {999.9, "", "1,000"},
		{3.14159, "", "3.14"}, {0.00123456, "", "0.00123"}, {7.44e9, "", "7.44B"}, {1e20, "", "1e+20"},
		{35, "%", "35%"}, {-45_600, "$", "-$45.6K"}, {12, "EUR", "12 EUR"},
	} {
		if got := Number(c.value, c.unit); got != c.want {
			t.Errorf("%v %s is written %q, want %q", c.value, c.unit, got, c.want)
		}
	}
}

func TestPeriodsAreNamedAsPeopleDo(t *testing.T) {
	april := catalog.Value{Kind: catalog.Date, Text: "2025-04-01"}
	for grain, want := range map[query.Op]string{
		"year": "2025", "quarter": "Q2 2025", "month": "Apr 2025", "day": "1 Apr 2025", "fiscalYear": "FY 2025/26", "fiscalQuarter": "Apr–Jun 2025",
	} {
		if got := Period(april, grain); got != want {
			t.Errorf("the %s is %q, want %q", grain, got, want)
		}
	}
	for grain, want := range map[query.Op]string{"monthOfYear": "Jul", "dayOfWeek": "Sun", "hourOfDay": "07:00", "": "7"} {
		if got := Period(catalog.Value{Kind: catalog.Integer, Text: "7"}, grain); got != want {
			t.Errorf("the %s is %q, want %q", grain, got, want)
		}
	}
}

func TestWhatAFormulaMeans(t *testing.T) {
	for _, c := range []struct {
		formula        string
		adds, fraction bool
	}{
		{"sum(a * (1 - b))", true, false},
		{"COUNT(*)", true, false},
		{"round(revenue / 1000, 1)", true, false},
		{"sum(a where b = ') / (') - revenue", true, false},
		{"revenue / sum(revenue per region)", true, true},
		{"share_of_total(revenue)", true, true},
		{"count(where late) / count()", false, true},
		{"sum(a where late) / sum(a)", false, true},
		{"100 * count(where late) / count()", false, false},
		{"sum(a where late) / sum(b)", false, false},
		{"sum(a) / count()", false, false},
		{"sum(a) * sum(b)", false, false},
		{"sum(a) + 1", false, false},
		{"count(distinct a)", false, false},
		{"avg(a)", false, false},
		{"loop", false, false},
	} {
		f := formulas{"m": c.formula, "revenue": "sum(total)", "loop": "loop + loop"}
		if adds, fraction := f.adds("m"), f.isFraction("m"); adds != c.adds || fraction != c.fraction {
			t.Errorf("%s: adds is %v and fraction %v", c.formula, adds, fraction)
		}
	}
}
