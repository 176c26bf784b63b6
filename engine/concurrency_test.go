package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/candor/candor/catalog"
)

func TestManyCallsAtOnceLeaveNothingBehind(t *testing.T) {
	checked, original := memory.NewCheckedAllocator(memory.DefaultAllocator), memory.DefaultAllocator
	memory.DefaultAllocator = checked
	defer func() { memory.DefaultAllocator = original }()
	f := newFixture(t).parquet("t", "SELECT i AS n, i % 1000 AS part FROM range(200000) AS r(i)")
	var calls sync.WaitGroup
	for i := range 64 {
		calls.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), []time.Duration{time.Minute, time.Minute, time.Duration(i) * time.Millisecond, 0}[i%4])
			defer cancel()
			if i%8 == 2 {
				time.AfterFunc(time.Millisecond, cancel)
			}
			request := fmt.Sprintf(`{"entity":"t","filter":{"field":"n","operator":"gt","value":%d},"orderBy":[{"field":"part"}]}`, i%5)
			if _, err := f.Ask(ctx, QueryTool, []byte(request)); err != nil && (i%4 < 2 || !errors.Is(err, ctx.Err())) {
				t.Errorf("call %d: %v", i, err)
			}
		})
	}
	calls.Wait()
	f.config("limits: {queryTimeout: 1ms}").refused(catalog.Timeout, "aggregate", `{"entity":"t","groupBy":[{"field":"n"}],"measures":[{"function":"median","field":"part"}]}`)
	if r := f.config("").ask("query", `{"entity":"t"}`); r.Total != 200_000 {
		t.Errorf("got %s", r.text)
	}
	check(t, f.Close())
	checked.AssertSize(t, 0)
}

func TestPagesByASumOfFloatsCoverEveryGroupOnce(t *testing.T) {
	// Every group holds the same numbers in a different order, so only rounding sets them apart.
	const groups = 60
	f := newFixture(t).parquet("t", fmt.Sprintf("SELECT i %% %d AS g, sqrt(i // %[1]d) AS x FROM range(%[1]d * 6000) AS r(i) ORDER BY hash(i)", groups))
	for _, order := range []string{"sum_x", "place"} {
		request := `{"entity":"t","groupBy":[{"field":"g"}],"measures":[{"function":"sum","field":"x"}],"derive":[{"as":"place","op":"rank","args":["sum_x"]}],"orderBy":[{"field":"` + order + `"}],"pageSize":13}`
		seen := map[string]bool{}
		for _, page := range pages(t, func(token string) reply {
			return f.reopened(Options{}).ask("aggregate", with(request, "pageToken", token))
		}, itemCount) {
			for _, item := range page.Items {
				group, _, _ := strings.Cut(string(item), ",")
				seen[group] = true
			}
		}
		if len(seen) != groups {
			t.Errorf("by %s, %d groups were seen", order, len(seen))
		}
	}
}

func TestAQueryThatCannotFitIsRefused(t *testing.T) {
	f := newFixture(t).parquet("t", "SELECT i AS n FROM range(4000000) AS r(i)").config("limits: {memory: 16MB}")
	f.refused(catalog.LimitExceeded, "aggregate", `{"entity":"t","groupBy":[{"field":"n"}],"measures":[{"function":"median","field":"n"}]}`)
	f.ask("query", `{"entity":"t"}`)
}
