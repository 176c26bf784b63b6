package engine

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/query"
)

func TestADescriptionListsEveryFunctionOnItsFirstPage(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprint("field", i))
	}
	f := newFixture(t).csv("wide", strings.Join(names, ",")+"\n"+strings.Repeat("1,", 299)+"1\n")
	first := must(f.Describe(t.Context(), query.Describe{Entity: "wide"}))(t)
	for _, function := range funcs.All() {
		if !slices.Contains(first.Functions[string(function.Group)], function.Signature()) {
			t.Errorf("%s is not listed", function.Name)
		}
	}
	if next := must(f.Describe(t.Context(), query.Describe{Entity: "wide", PageToken: *first.NextPageToken}))(t); next.Functions != nil {
		t.Error("the second page lists them again")
	}
}

func TestFunctionsYieldToFieldsInASmallBudget(t *testing.T) {
	f := newFixture(t).csv("orders", ordersCSV)
	listed := map[bool]int{}
	for budget := 2000; budget < 9000; budget += 250 {
		r := f.config(fmt.Sprintf("limits: {maxResponseBytes: %d}", budget)).ask("describe", `{"entity":"orders"}`)
		lists := bytes.Contains(r.text, []byte(`"functions":`))
		listed[lists]++
		if len(r.text) > budget || lists && r.Truncated {
			t.Errorf("within %d bytes: %s", budget, r.text)
		}
	}
	if len(listed) != 2 {
		t.Errorf("listed: %v", listed)
	}
}
