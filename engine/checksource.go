package engine

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// CheckSource reads an entity's source files to see whether they still equal its
// snapshot. The role needs the probe grant.
func (e *Engine) CheckSource(ctx context.Context, req query.CheckSource) (*result.SourceCheck, error) {
	return answer(ctx, e, question{tool: CheckSourceTool, entity: req.Entity}, func(ctx context.Context, c *call) (*result.SourceCheck, error) {
		if !c.view.MayProbe() {
			return nil, catalog.Errorf(catalog.Forbidden, "This role may not read source files").
				Fix("it needs probe: true in candor.yaml, and until then freshness says what their size and time show")
		}
		entity, err := c.stored(ctx, req.Entity, "source files")
		if err != nil {
			return nil, err
		}
		check := &result.SourceCheck{
			Entity: entity.Name, CheckedAt: c.now.UTC().Truncate(time.Second),
			NotChecked: "Whether the files are an up-to-date export of the system that they came from.",
		}
		if check.Freshness, err = c.freshness(ctx, entity); err != nil {
			return nil, err
		}
		done := make(chan error, 1)
		go func() { // a dead mount must not outlast the time limit
			var err error
			check.Content, err = sourceContent(ctx, entity.Stamp.Source)
			done <- err
		}()
		select {
		case err := <-done:
			return check, err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
}

// sourceContent returns the most pressing finding about any of a source's loads.
func sourceContent(ctx context.Context, source catalog.Source) (string, error) {
	order, worst := []string{"notApplicable", "same", "missing", "different"}, 0
	for _, load := range source.Watched() {
		content, err := loadContent(ctx, load)
		if err != nil {
			return "", err
		}
		worst = max(worst, slices.Index(order, content))
	}
	return order[worst], nil
}

func loadContent(ctx context.Context, source catalog.Source) (string, error) {
	listing, err := datasets.FindAgain(source)
	same := len(listing.Parts) == len(source.Files)
	for i := 0; err == nil && same && i < len(source.Files); i++ {
		if part, was := listing.Parts[i], source.Files[i]; part.Path != was.Path || part.Size != was.Size {
			same = false
		} else {
			var now catalog.Fingerprint
			now, err = store.Fingerprint(ctx, part.Path)
			same = now == was.Fingerprint
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "missing", nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil: // its text names a path, which is not the caller's to see
		return "", catalog.Errorf(catalog.BadInput, "A source file is there but can't be read, so nothing is known of it").
			Fix("the store's owner should check its permissions")
	case same:
		return "same", nil
	}
	return "different", nil
}
