// Package ingest is the only writer of snapshots. It loads each source into a
// DuckDB file of its own, outside the store's lock, profiles it, and publishes
// them all in one commit. If it fails, the store's data is as it was.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// Source is what to load into one entity. With no Name, it is one for each table of
// a SQLite database, each data file of a zip archive, and each of several sheets.
type Source struct {
	// Name defaults to the first path's, without its extension.
	Name string
	// Paths are files and folders of parts. With none, Stream is read.
	Paths  []string
	Stream io.Reader
	// Description defaults to that of the snapshot being replaced.
	Description string
	// SnapshotAt defaults to when the newest part was modified, or for a stream to now.
	SnapshotAt time.Time
	Options    datasets.Options
	// Tables chooses some of a database's, in place of Options.Table.
	Tables []string
	// Append adds the rows to the entity's. They are read with its recorded options, overlaid by Options.
	Append bool
	// Key names the fields by which appended rows replace older ones. Later appends keep to it.
	Key []string
	// Progress, if not nil, is told the share of a phase that is done.
	Progress func(phase string, share float64)
}

// loader holds what the sources of one commit share.
type loader struct {
	store   *store.Store
	config  *catalog.Config
	scratch *store.Scratch
	db      *duck.DB
	// staged maps the ids of the new snapshots to their data files.
	staged   map[string]string
	attached []string
	// fingerprints and copies save reading a file again for each entity in it.
	fingerprints map[version]catalog.Fingerprint
	copies       map[copyKey]string
	// bases maps an entity to the snapshot that its new one was worked out from.
	bases map[string]string
	// values holds, for each field that was last measured, all its values if they were read.
	values [][]catalog.Frequency
}

// Load makes each source its entity's current snapshot: all of them, or none.
func Load(ctx context.Context, storeDir string, sources ...Source) ([]*catalog.Snapshot, error) {
	jobs, err := prepare(sources)
	if err != nil {
		return nil, err
	}
	l, err := begin(ctx, storeDir)
	if err != nil {
		return nil, err
	}
	defer l.close()
	if jobs, err = l.split(ctx, jobs); err != nil {
		return nil, err
	}
	var snaps []*catalog.Snapshot
	for _, j := range jobs {
		snap, err := l.build(ctx, j)
		if err != nil {
			return nil, err
		}
		snaps = append(snaps, snap)
	}
	for _, j := range jobs {
		if err := j.family.check(); err != nil {
			return nil, err
		}
	}
	return snaps, l.commit(ctx, snaps)
}

// prepare checks all that can be checked before the store is touched.
func prepare(sources []Source) (jobs []*job, err error) {
	for _, source := range sources {
		j, err := newJob(source)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

const maxNameLength = 200

func checkName(name string) error {
	if strings.TrimSpace(name) == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return catalog.Errorf(catalog.InvalidRequest, "%s can't name an entity", catalog.Quote(name)).
			Fix("give --as a name of 1 to %d printable characters", maxNameLength)
	}
	return nil
}

func begin(ctx context.Context, storeDir string) (l *loader, err error) {
	l = &loader{staged: map[string]string{}, fingerprints: map[version]catalog.Fingerprint{}, copies: map[copyKey]string{}, bases: map[string]string{}}
	if l.store, err = store.At(storeDir); err != nil {
		return nil, err
	}
	if _, err = l.store.History(); err != nil {
		return nil, err
	}
	if l.config, err = l.store.Config(); err != nil {
		return nil, err
	}
	if l.scratch, err = l.store.Scratch(); err != nil {
		return nil, err
	}
	if l.db, err = duck.Open(ctx, duck.Settings{Scratch: l.scratch.Dir(), Memory: l.config.Limits.Memory}); err != nil {
		return nil, errors.Join(err, l.scratch.Close())
	}
	return l, nil
}

// close discards whatever was not committed. What it fails to remove, gc will.
func (l *loader) close() { _ = errors.Join(l.db.Close(), l.scratch.Close()) }

func (l *loader) commit(ctx context.Context, snaps []*catalog.Snapshot) error {
	return l.store.Commit(ctx, l.scratch, snaps, func(before *catalog.History) error {
		for _, snap := range snaps {
			if err := l.checkBase(snap, before); err != nil {
				return err
			}
			for _, entry := range slices.Backward(before.Entries) {
				if entry.Entity != snap.Entity {
					continue
				}
				// A damaged snapshot must not stand in the way of its replacement.
				if previous, err := before.Manifest(entry); err == nil {
					succeed(snap, previous)
					followMovedFields(snap, previous, l.config.Entity(snap.Entity))
					if entry.Current() {
						snap.PreviousRows = new(previous.Rows)
						noticeOtherSource(snap, previous)
					}
					break
				}
			}
		}
		return cmp.Or(l.link(ctx, snaps, before), l.detach(ctx))
	})
}

// succeed carries over what outlives a snapshot, and says what has changed.
func succeed(snap, previous *catalog.Snapshot) {
	snap.Description = cmp.Or(snap.Description, previous.Description)
	inheritClasses(snap, previous)
	for _, change := range catalog.SchemaChanges(previous.Fields, snap.Fields) {
		snap.Notices = append(snap.Notices, change.Notice())
	}
	earlier, _ := datasets.Recorded(previous.Source) // options that can't be read dropped nothing that is known
	for _, name := range earlier.Drop {
		if i := fieldIndex(snap, name); i >= 0 {
			snap.Notices = append(snap.Notices, catalog.Notice{
				Code: catalog.Assumed, Kind: assumed.NoLongerDropped, Flag: "--drop", Field: snap.Fields[i].Name,
				Message: message.Fact("%s was dropped from the last load, but is in this one", catalog.Quote(snap.Fields[i].Name)).
					Fix("to keep it out of the store, drop the entity and load it again with --drop").String(),
			})
		}
	}
	if snap.SnapshotAt.Before(previous.SnapshotAt) {
		snap.Notices = append(snap.Notices, catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.Backdated, Flag: "--snapshot-at",
			Message: message.Fact("This is now the current snapshot, though it is dated before the one that it replaces").
				Fix("if the date is wrong, load again with --snapshot-at").String(),
		})
	}
}
