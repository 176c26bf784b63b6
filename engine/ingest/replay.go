package ingest

import (
	"io/fs"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
)

// examineBatches looks at the sources of an entity that has been appended to. It is
// loaded again only from all of them, so that no batch's rows are ever dropped.
func examineBatches(s *store.Store, o Outcome) (Outcome, *job) {
	source := o.Snapshot.Source
	_, damage := s.DataFile(o.Snapshot)
	changed := damage != nil
	for _, load := range source.Watched() {
		listing, err := datasets.FindAgain(load)
		if err != nil {
			return o.failed(err), nil
		}
		changed = changed || !listing.Matches(load.Files)
	}
	if o.Status = Unchanged; !changed {
		return o, nil
	}
	j := &job{Source: Source{Name: o.Name, Progress: func(string, float64) {}}}
	for n, batch := range source.Batches {
		overwritten := func(later catalog.Batch) bool {
			return slices.Equal(later.Paths, batch.Paths) && !slices.EqualFunc(later.Files, batch.Files, sameContent)
		}
		if len(batch.Paths) == 0 || slices.ContainsFunc(source.Batches[n+1:], overwritten) {
			return o.failed(catalog.Errorf(catalog.BadInput, "Batch %d came from a stream, or from a file that a later batch overwrote, so it can't be read again", n+1).
				Fix("if the changed file holds new rows, load it with --append").Because(fs.ErrNotExist)), nil
		}
		opts, err := datasets.Recorded(batch.Source)
		if err != nil {
			return o.failed(err), nil
		}
		again, err := newJob(Source{Name: o.Name, Paths: batch.Paths, Options: opts, Append: true, Key: batch.Key})
		if err != nil {
			return o.failed(err), nil
		}
		j.replay = append(j.replay, again)
	}
	return o, j
}

func sameContent(a, b catalog.SourceFile) bool { return a.Fingerprint == b.Fingerprint }
