package engine

import (
	"context"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/usage"
)

// The names of the tools, as both faces and the usage log know them.
const (
	ListTool        = "list_entities"
	DescribeTool    = "describe_entity"
	QueryTool       = "query_entity"
	AggregateTool   = "aggregate_entity"
	CompareTool     = "compare_snapshots"
	CheckSourceTool = "check_source"
	SearchTool      = "search_data"
)

// Ask answers a tool's request, given as JSON, with a value for [result.Encode].
func (e *Engine) Ask(ctx context.Context, tool string, request []byte) (any, error) {
	switch tool {
	case ListTool:
		return decoded(ctx, e, tool, request, e.List)
	case DescribeTool:
		return decoded(ctx, e, tool, request, e.Describe)
	case QueryTool:
		return decoded(ctx, e, tool, request, e.Query)
	case AggregateTool:
		return decoded(ctx, e, tool, request, e.Aggregate)
	case CompareTool:
		return decoded(ctx, e, tool, request, e.Compare)
	case SearchTool:
		return decoded(ctx, e, tool, request, e.Search)
	case CheckSourceTool:
		return decoded(ctx, e, tool, request, e.CheckSource)
	}
	return nil, catalog.Errorf(catalog.InvalidRequest, "There is no tool %s", catalog.Quote(tool)).
		Fix("list the tools to see which there are")
}

func decoded[R, A any](ctx context.Context, e *Engine, tool string, request []byte, method func(context.Context, R) (A, error)) (any, error) {
	req, err := query.Decode[R](request)
	if err != nil {
		e.record(ctx, usage.Call{Time: time.Now(), Tool: tool}, err)
		return nil, err
	}
	return method(ctx, req)
}
