package plantest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/query"
)

// Golden runs the cases of every file in testdata.
func Golden(t *testing.T, answer func(t *testing.T, command, arguments string) string) {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no golden files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			golden.Run(t, file, func(command, arguments string) string { return answer(t, command, arguments) })
		})
	}
}

// Bind binds a request on the shop. The command is query or aggregate, and may name a role, as in query@clerk.
func Bind(t testing.TB, command, request string) (*bind.Request, error) {
	return compile(t, command, request, bind.Rows, bind.Aggregates)
}

// Plan is [Bind] for a whole plan.
func Plan(t testing.TB, command, request string) (*plan.Plan, error) {
	return compile(t, command, request, plan.Rows, plan.Groups)
}

// phase compiles one kind of request.
type phase[Request, Result any] func(bind.Context, Request) (*Result, error)

func compile[Result any](t testing.TB, command, request string, rows phase[query.Rows, Result], groups phase[query.Groups, Result]) (*Result, error) {
	tool, role, _ := strings.Cut(command, "@")
	ctx := bind.Context{View: Shop(t, role), Now: Now}
	if tool == "aggregate" {
		return groups.run(ctx, request)
	}
	return rows.run(ctx, request)
}

func (p phase[Request, Result]) run(ctx bind.Context, request string) (*Result, error) {
	req, err := query.Decode[Request]([]byte(request))
	if err != nil {
		return nil, err
	}
	return p(ctx, req)
}

// Refusal spells an error with its choices.
func Refusal(err error) string {
	return strings.TrimSuffix(fmt.Sprintf("%v %v", err, catalog.AsError(err).Allowed), " []")
}
