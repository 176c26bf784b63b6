package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/candor/candor/engine/usage"
)

func TestTheLogHoldsAFormulasFieldsAndOperators(t *testing.T) {
	f := newFixture(t).csv("orders", ordersCSV, "customers", customersCSV)
	for filter, want := range map[string]string{
		`status = 'Ada' and 77 < total`:                "[{status eq} {total gt}]",
		`status = "Ada" or not rating is null`:         "[{status eq} {rating isNull}]",
		`status = Ada`:                                 "[{status eq} {? eq}]",
		`customers.name in ('Ada') or customers.Ada`:   "[{customers.name in} {? eq}]",
		`contains(lower(status), 'Ada')`:               "[{status contains}]",
		`if(rating >= 4, total, 77) between 1 and 777`: "[{rating gte} {total between}]",
		`Ada(status)`:                                  "[{status ?}]",
		`status = 'Ada`:                                "[{? ?}]",
		`'Ada' = 'Ada'`:                                "[]",
	} {
		f.try("query", with(`{"entity":"orders"}`, "filter", filter))
		lines := bytes.Split(bytes.TrimSpace(f.usageLog()), []byte("\n"))
		var call usage.Call
		check(t, json.Unmarshal(lines[len(lines)-1], &call))
		if got := fmt.Sprint(call.Filter); got != want {
			t.Errorf("%s was logged as %s, want %s", filter, got, want)
		}
	}
	f.ask("query", `{"entity":"orders","compute":[{"as":"Ada","formula":"total"}],"filter":"Ada > 1"}`)
	if log := f.usageLog(); bytes.Contains(log, []byte("Ada")) {
		t.Errorf("logged %s", log)
	}
}

func TestARowFilterMayBeAFormulaAlone(t *testing.T) {
	f := newFixture(t).csv("customers", customersCSV)
	f.config("roles:\n  default:\n    rowFilters:\n      customers: region in ('EU', 'APAC')\n")
	if r := f.ask("query", `{"entity":"customers"}`); r.Total != 2 || bytes.Contains(f.usageLog(), []byte("region")) {
		t.Errorf("got %s, and logged %s", r.text, f.usageLog())
	}
	for _, filter := range []string{`""`, `" "`, `"[]"`, `"region ="`} {
		f.config("roles: {default: {rowFilters: {customers: "+filter+"}}}").refused("badConfig", "query", `{"entity":"customers"}`)
	}
}
