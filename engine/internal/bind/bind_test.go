package bind_test

import (
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plantest"
)

// A case is a request, or two on either side of == that must give the same tree.
func TestRequestsBecomeTrees(t *testing.T) {
	plantest.Golden(t, func(t *testing.T, command, arguments string) string {
		request, twin, paired := strings.Cut(arguments, " == ")
		got := bound(t, command, request)
		if !paired {
			return got
		}
		if other := bound(t, command, twin); other != got {
			t.Errorf("%s gives\n%s\nbut %s gives\n%s", request, got, twin, other)
		}
		return got
	})
}

// bound spells a request's tree and the lineage of each output, or its refusal.
func bound(t *testing.T, command, request string) string {
	r, err := plantest.Bind(t, command, request)
	if err != nil {
		return plantest.Refusal(err)
	}
	var p ir.Printer
	lines := []string{p.Select(ir.Select{From: resultOf(r), Values: ir.Exprs(r.Outputs)})}
	if len(r.Needs) > 0 {
		lines = append(lines, "-- not to be run: a relationship must be measured, and the request bound again")
	}
	for _, v := range r.Outputs {
		heading := v.Name + ": " + string(v.Kind())
		if v.Nullable {
			heading += " or null"
		}
		lines = append(lines, strings.Join(append([]string{heading}, p.Lineage(v.Lineage)...), "\n  "))
	}
	return strings.Join(lines, "\n")
}

func resultOf(r *bind.Request) ir.Node {
	rows := r.Selected
	if r.Groups != nil {
		rows = ir.Filtered(r.Groups.Node, r.Groups.Having.Expr())
	}
	if len(r.OrderBy) == 0 {
		return rows
	}
	return &ir.Sort{Input: rows, By: r.OrderBy}
}
