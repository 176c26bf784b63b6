package optimize_test

import (
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/optimize"
	"github.com/candor/candor/engine/internal/plantest"
)

// A case is a request. It shows the tree as it was bound, and then what each rewrite made of it.
func TestRewrites(t *testing.T) {
	plantest.Golden(t, func(t *testing.T, command, request string) string {
		r, err := plantest.Bind(t, command, request)
		if err != nil {
			t.Fatalf("%s: %v", request, err)
		}
		sorted := &ir.Sort{Input: r.Kept(), By: append(r.OrderBy, r.Result().Order...)}
		bound := ir.Select{From: sorted, Values: ir.Exprs(r.Outputs), Repeatable: r.Repeatable}
		before := ir.Print(bound)
		rewritten := optimize.Select(bound)
		if ir.Print(bound) != before {
			t.Errorf("%s: the bound tree, which the checks share, was changed", request)
		}

		lines := []string{before, "-- stays as it is"}
		if after := ir.Print(rewritten); after != before {
			lines = []string{before, "-- becomes", after}
		}
		if rewritten.Late != nil {
			lines = append(lines, "-- a page is fetched late, from", new(ir.Printer).Node(rewritten.Late.Rows))
		}
		return strings.Join(lines, "\n")
	})
}
