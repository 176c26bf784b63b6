package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/query"
)

// translate puts DuckDB's failures in Candor's words. Its own can quote cells.
func (c *call) translate(ctx context.Context, err error, snaps []*catalog.Snapshot) error {
	if _, explained := errors.AsType[*catalog.Error](err); explained || err == nil {
		return err
	}
	switch fault := duck.Classify(err); {
	case strings.HasSuffix(err.Error(), bind.TooManyBuckets):
		return catalog.Errorf(catalog.LimitExceeded, "With its gaps filled the result would have more than %d groups", query.MaxFilledGroups).
			Fix("use a coarser grain or a narrower filter").At("fillGaps")
	case fault == duck.Overflow:
		return catalog.Errorf(catalog.LimitExceeded, "A value outgrew its type (exact numbers have %d digits)", catalog.MaxDigits).
			Fix("round or divide before adding or multiplying").Because(err)
	case fault == duck.OutOfMemory:
		return c.blameJoins(catalog.Errorf(catalog.LimitExceeded, "The query needs more memory than it may use").
			Fix("narrow it, or raise limits.memory in candor.yaml").Because(err))
	case fault == duck.Write:
		return c.blameJoins(catalog.Errorf(catalog.LimitExceeded, "The disk has no room for the query's working files").
			Fix("narrow it, or free some space where the store is").Because(err))
	case fault == duck.Corrupt && len(snaps) > 0:
		// One of them is, so the largest need not be read.
		bySize := slices.SortedFunc(slices.Values(snaps), func(a, b *catalog.Snapshot) int { return cmp.Compare(b.Data.Size, a.Data.Size) })
		return cmp.Or(duck.Verify(ctx, c.store, bySize[1:]...), c.store.UnreadableData(bySize[0]))
	case fault == duck.File, fault == duck.Fatal:
		return cmp.Or(duck.Verify(ctx, c.store, snaps...), err)
	}
	return err
}
