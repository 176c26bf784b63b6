package sqlgen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plantest"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// compile returns a request's own statement, and then its tallies.
func compile(t testing.TB, tool, request string) ([]sqlgen.Statement, error) {
	p, err := plantest.Plan(t, tool, request)
	if err != nil {
		return nil, err
	}
	var statements []sqlgen.Statement
	for _, s := range append([]ir.Select{p.Statement}, p.Tallies...) {
		statement, err := sqlgen.Select(s)
		if err != nil {
			return nil, err
		}
		statements = append(statements, statement)
	}
	return statements, nil
}

func TestRequestsBecomeSQL(t *testing.T) {
	plantest.Golden(t, func(t *testing.T, tool, request string) string {
		statements, err := compile(t, tool, request)
		if err != nil {
			return plantest.Refusal(err)
		}
		return strings.TrimSuffix(fmt.Sprintf("%s\n%q", statements[0].SQL, statements[0].Params), "\n[]")
	})
}
