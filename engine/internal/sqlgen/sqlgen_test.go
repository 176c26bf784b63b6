package sqlgen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/plantest"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// compile returns a request's own statement, and then its tally if it has one.
func compile(t testing.TB, tool, request string) ([]sqlgen.Statement, error) {
	p, err := plantest.Plan(t, tool, request)
	if err != nil {
		return nil, err
	}
	statement, err := sqlgen.Select(p.Statement)
	if err != nil || p.Tally == nil {
		return []sqlgen.Statement{statement}, err
	}
	tally, err := sqlgen.Select(*p.Tally)
	return []sqlgen.Statement{statement, tally}, err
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
