package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// job is a source whose files have been found.
type job struct {
	Source
	datasets.Listing
	// pipe is a path that can be read only once, and so is read as a stream.
	pipe string
	// named means that the entity's name was given, so the source is not split.
	named bool
	// family is shared by the jobs that one source was split into, and notices tell of that.
	family  *family
	notices []catalog.Notice
	// replay, if not empty, is the batches that the entity is to be made from again.
	replay []*job
}

func newJob(source Source) (*job, error) {
	j := &job{Source: source, named: source.Name != "" || source.Append}
	if j.Progress == nil {
		j.Progress = func(string, float64) {}
	}
	j.Paths = nil
	for _, path := range source.Paths {
		abs, err := filepath.Abs(path)
		if err != nil {
			return nil, datasets.Unreadable(path, err)
		}
		j.Paths, j.Name = append(j.Paths, abs), cmp.Or(j.Name, datasets.EntityName(abs))
	}
	if err := cmp.Or(checkName(j.Name), j.Options.Check()); err != nil {
		return nil, err
	}
	if len(j.Key) > 0 && !j.Append {
		return nil, catalog.Errorf(catalog.InvalidRequest, "--key is for --append").Fix("to declare an entity's key, set key in candor.yaml")
	}
	// A day's grace allows for a date given in a zone that is ahead of UTC.
	if j.SnapshotAt.After(time.Now().Add(24 * time.Hour)) {
		return nil, catalog.Errorf(catalog.InvalidRequest, "--snapshot-at is in the future").
			Fix("give the time at which the data was exported")
	}
	if len(j.Paths) == 1 {
		if info, err := os.Stat(j.Paths[0]); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			j.pipe, j.Paths = j.Paths[0], nil
		}
	}
	var err error
	if j.Listing, err = datasets.Find(j.Paths, j.Options.Format); err != nil {
		return nil, err
	}
	for i, part := range j.Parts {
		if len(j.Paths) > 1 && slices.ContainsFunc(j.Parts[:i], func(p datasets.Part) bool { return p.Path == part.Path }) {
			return nil, catalog.Errorf(catalog.InvalidRequest, "%s is named twice, which would double its rows",
				catalog.Quote(part.Label)).
				Fix("name it once")
		}
	}
	return j, nil
}

// spool copies a stream, if the source is one, to a file, which can be read twice.
func (j *job) spool(ctx context.Context, dir string) error {
	if len(j.Paths) > 0 {
		return nil
	}
	part := datasets.Part{Path: filepath.Join(dir, "stream"+filepath.Ext(j.pipe)), Label: "standard input"}
	to, err := os.Create(part.Path)
	if err != nil {
		return err
	}
	defer to.Close()
	copied := make(chan error, 1)
	go func() { // a read that waits for its writer can't be interrupted
		from, err := io.NopCloser(j.Stream), error(nil)
		if j.pipe != "" {
			if from, err = os.Open(j.pipe); err != nil {
				copied <- datasets.Unreadable(j.pipe, err)
				return
			}
			part.Label = filepath.Base(j.pipe)
		}
		part.Size, err = io.Copy(to, from)
		copied <- errors.Join(err, from.Close(), to.Close())
	}()
	select {
	case err := <-copied:
		j.Parts = []datasets.Part{part}
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// formats returns each part's format, if they can be loaded together.
func (j *job) formats() (formats []datasets.Format, err error) {
	family := map[datasets.Format]datasets.Format{datasets.TSV: datasets.CSV, datasets.JSONLines: datasets.JSON}
	for _, part := range j.Parts {
		format, err := part.Format(j.Options.Format)
		if err != nil {
			return nil, err
		}
		if formats = append(formats, format); cmp.Or(family[format], format) != cmp.Or(family[formats[0]], formats[0]) {
			return nil, datasets.Unrelated(j.Parts[0].Label, part.Label, "are in different formats")
		}
	}
	return formats, nil
}

// stamp records what was read, and the time that the data is as of.
func (j *job) stamp(ctx context.Context, snap *catalog.Snapshot, known map[version]catalog.Fingerprint) error {
	snap.SnapshotAt, snap.Basis = snap.IngestedAt, catalog.Ingested
	if len(j.Paths) > 0 {
		newest := slices.MaxFunc(j.Parts, func(a, b datasets.Part) int { return a.Modified.Compare(b.Modified) })
		snap.SnapshotAt, snap.Basis, snap.Source.Paths = newest.Modified.UTC().Truncate(time.Second), catalog.FileModified, j.Paths
		for _, part := range j.Parts {
			if _, ok := known[versionOf(part)]; !ok {
				fingerprint, err := store.Fingerprint(ctx, part.Path)
				if err != nil {
					return datasets.Unreadable(part.Path, err)
				}
				known[versionOf(part)] = fingerprint
			}
			snap.Source.Files = append(snap.Source.Files, catalog.SourceFile{Path: part.Path, Modified: part.Modified.UTC(), Fingerprint: known[versionOf(part)]})
		}
	}
	if !j.SnapshotAt.IsZero() {
		snap.SnapshotAt, snap.Basis = j.SnapshotAt.UTC(), catalog.Declared
	}
	return nil
}

// version identifies a file as it was when found. Several entities may come from one.
type version struct {
	path           string
	size, modified int64
}

func versionOf(part datasets.Part) version {
	return version{part.Path, part.Size, part.Modified.UnixNano()}
}

// unchanged fails if the source is no longer as it was found.
func (j *job) unchanged() error {
	for _, batch := range j.replay {
		if err := batch.unchanged(); err != nil {
			return err
		}
	}
	if len(j.Paths) == 0 {
		return nil
	}
	now, err := datasets.Find(j.Paths, j.Options.Format)
	if err != nil || !slices.EqualFunc(now.Parts, j.Parts, func(a, b datasets.Part) bool {
		return a.Path == b.Path && a.Size == b.Size && a.Modified.Equal(b.Modified)
	}) {
		return datasets.Changed(filepath.Base(j.Paths[0]))
	}
	return nil
}

func (j *job) passedOver() []catalog.Notice {
	if len(j.Others) == 0 {
		return nil
	}
	files := catalog.Quote(filepath.Base(j.Others[0]))
	if more := len(j.Others) - 1; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	return []catalog.Notice{{
		Code: catalog.Assumed, Kind: assumed.FilesPassedOver, Flag: "--input-format",
		Message: message.Fact("Passed over %s in the folder or archive as not data", files).
			Fix("if they are parts, give --input-format").String(),
	}}
}
