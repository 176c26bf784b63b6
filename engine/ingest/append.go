package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/assumed"
)

// stageBatches stages the current snapshot with one batch more, or all of its batches read again.
func (l *loader) stageBatches(ctx context.Context, j *job, snap *catalog.Snapshot, work string) (err error) {
	p, batches := &pile{loader: l, snap: snap}, j.replay
	defer p.release(ctx)
	defer func() { err = p.blameBase(ctx, err) }()
	if j.Append {
		if err := p.start(ctx, j); err != nil {
			return err
		}
		batches = []*job{j}
	}
	for _, batch := range batches {
		batch.Progress = j.Progress
		if err := p.add(ctx, batch, work); err != nil {
			return err
		}
	}
	if err := j.family.check(); err != nil {
		return err
	}
	t, err := p.unite(ctx, batches[len(batches)-1].Options)
	if err != nil {
		return err
	}
	rows := t.rows
	replacing, err := p.replace(ctx, j, t)
	if err != nil {
		return err
	}
	if j.Append {
		snap.Appended = &catalog.Appended{Added: p.tables[1].rows - replacing, Replaced: rows - t.rows}
	}
	return l.write(ctx, j, t, snap)
}

// pile is the tables that a snapshot is being made of, oldest first.
type pile struct {
	*loader
	snap   *catalog.Snapshot
	tables []*table
	// base is the snapshot that is appended to, if any.
	base *catalog.Snapshot
	// key is the one by which the tables from keyedFrom on replace earlier rows.
	key       []string
	keyedFrom int
	// attached lists the databases that are open for it.
	attached []string
}

// release closes them: Windows can't remove an open file.
func (p *pile) release(ctx context.Context) {
	for _, id := range p.attached {
		_ = p.db.Detach(ctx, id) // closing the database does it otherwise
	}
}

// blameBase explains a failure to read by damage to the snapshot that is appended to, if it has any.
func (p *pile) blameBase(ctx context.Context, err error) error {
	if fault := duck.Classify(err); p.base != nil && (fault == duck.Corrupt || fault == duck.File || fault == duck.Fatal) {
		return cmp.Or(duck.Verify(ctx, p.store, p.base), err)
	}
	return err
}

// start puts the entity's current snapshot on the pile, and gives the job its recorded options and key.
func (p *pile) start(ctx context.Context, j *job) error {
	base, err := p.current(j.Name)
	if err != nil {
		return err
	}
	path, err := p.store.DataFile(base)
	if err != nil {
		return err
	}
	if err := p.db.Attach(ctx, base.ID, path); err != nil {
		return cmp.Or(duck.Verify(ctx, p.store, base), err)
	}
	p.base = base
	p.attached, p.bases[base.Entity] = append(p.attached, base.ID), base.ID
	p.snap.Entity, p.snap.SnapshotAt, p.snap.Basis = base.Entity, base.SnapshotAt, base.Basis
	p.snap.Source = catalog.Source{Files: slices.Clone(base.Source.Files), Batches: slices.Clone(base.Source.Loads())}
	t := storedTable(base)
	p.tables, j.family = []*table{t}, &family{label: base.Entity, asked: j.Options}
	if j.Options, err = overlay(base.Source, j.Options, j.Tables); err != nil {
		return err
	}
	j.family.narrow(new(datasets.Options), t)
	key := p.snap.Source.Batches[len(p.snap.Source.Batches)-1].Key
	if len(key) > 0 && len(j.Key) > 0 && !slices.EqualFunc(key, j.Key, strings.EqualFold) {
		return catalog.Errorf(catalog.InvalidRequest, "Rows are appended to %s by the key %s", catalog.Quote(base.Entity), joined(key, catalog.Quote)).
			Fix("leave out --key, or load the entity afresh")
	}
	if len(key) > 0 {
		j.Key = key
	}
	return nil
}

func (l *loader) current(name string) (*catalog.Snapshot, error) {
	history, err := l.store.History()
	if err != nil {
		return nil, err
	}
	var names []string
	entries := slices.DeleteFunc(slices.Clone(history.Entries), func(e catalog.Entry) bool { return !e.Current() })
	for _, entry := range entries {
		names = append(names, entry.Entity)
	}
	i := catalog.Match(names, func(name string) string { return name }, name)
	if i < 0 {
		return nil, catalog.Errorf(catalog.UnknownEntity, "There is no entity %s to append to", catalog.Quote(name)).
			Fix("name one with --as, or load the first file without --append").Suggest(name, names)
	}
	return history.Manifest(entries[i])
}

// checkBase fails a commit that would lose rows, because it or a rival since its start has batches.
func (l *loader) checkBase(snap *catalog.Snapshot, before *catalog.History) error {
	base, derived := l.bases[snap.Entity]
	i := slices.IndexFunc(before.Entries, func(e catalog.Entry) bool { return e.Entity == snap.Entity && e.Current() })
	if !derived || i >= 0 && before.Entries[i].ID == base {
		return nil
	}
	batched := len(snap.Source.Batches) > 0
	if i >= 0 {
		now, err := before.Manifest(before.Entries[i])
		batched = batched || err == nil && len(now.Source.Batches) > 0
	}
	if !batched {
		return nil
	}
	return catalog.Errorf(catalog.BadInput, "Another command changed %s meanwhile, so nothing was loaded", catalog.Quote(snap.Entity)).Fix("run this one again")
}

// overlay returns the recorded options with those that are given laid over them. What was dropped stays dropped.
func overlay(source catalog.Source, given datasets.Options, tables []string) (datasets.Options, error) {
	opts, err := datasets.Recorded(source)
	if err != nil {
		return opts, err
	}
	if len(tables) > 0 {
		opts.Table = ""
	}
	if given.Sheet != "" || severalSheets(given) {
		opts.Sheet, opts.Sheets, opts.AllSheets = "", nil, false
	}
	given.Drop = slices.Compact(slices.Sorted(slices.Values(slices.Concat(opts.Drop, given.Drop))))
	text, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(text, &opts)
	}
	return opts, cmp.Or(err, opts.Check())
}

// storedTable returns a snapshot as a table, with the notices that still hold of its rows.
func storedTable(snap *catalog.Snapshot) *table {
	t := &table{rows: snap.Rows, keptTotals: snap.KeptTotals, foreignKeys: snap.ForeignKeys}
	in := input{label: snap.Entity, from: sqlgen.Table(snap.ID)}
	for i, f := range snap.Fields {
		if f.Type.Kind == catalog.String && f.Profile.Nulls == snap.Rows {
			f.Type = catalog.Type{}
		}
		t.fields, in.values = append(t.fields, catalog.StoredField{Name: f.Name, Type: f.Type}), append(in.values, sqlgen.StoredColumn(i))
	}
	t.inputs, t.notices = []input{in}, slices.DeleteFunc(slices.Clone(snap.Notices), aboutTheCommit)
	return t
}

// add reads a batch onto the pile, and records it.
func (p *pile) add(ctx context.Context, j *job, work string) error {
	work, err := os.MkdirTemp(work, "batch")
	if err != nil {
		return err
	}
	if err := j.spool(ctx, work); err != nil {
		return err
	}
	stamp := catalog.Snapshot{IngestedAt: p.snap.IngestedAt}
	if err := j.stamp(ctx, &stamp, p.fingerprints); err != nil {
		return err
	}
	if len(j.Paths) == 0 {
		fingerprint, err := store.Fingerprint(ctx, j.Parts[0].Path)
		if err != nil {
			return err
		}
		stamp.Source.Files = []catalog.SourceFile{{Fingerprint: fingerprint}}
	}
	// The options are kept whole: a later batch may have a field that this one lacks.
	read := *j
	read.family = cmp.Or(j.family, new(family))
	t, err := p.tableOf(ctx, &read, work, p.fieldsOf(func(k catalog.Kind) bool { return k == catalog.String }))
	if err != nil {
		return err
	}
	j.Options.Table = read.Options.Table
	if stamp.Source.Options, err = json.Marshal(j.Options); err != nil {
		return err
	}
	chosen := choiceOf(stamp.Source, t.notices)
	given := read.family.asked.Ignored(datasets.Parquet, false)            // no flag applies to that, so each that was given is listed
	t.notices = slices.DeleteFunc(t.notices, func(n catalog.Notice) bool { // a recorded flag may be for another batch's format
		return (n.Kind == assumed.FlagIgnored || n.Kind == assumed.SkipIgnored) && !slices.Contains(given, n)
	})
	if err := cmp.Or(p.refuseRepeat(stamp.Source, chosen, j.Parts[0].Label), p.refuseDoubt(t), p.untypeBlanks(ctx, t)); err != nil {
		return err
	}
	if p.key == nil && len(j.Key) > 0 {
		p.key, p.keyedFrom = j.Key, len(p.tables)
	}
	if stamp.Basis == catalog.Declared || !stamp.SnapshotAt.Before(p.snap.SnapshotAt) {
		p.snap.SnapshotAt, p.snap.Basis = stamp.SnapshotAt, stamp.Basis
	}
	source := &p.snap.Source
	source.Files, source.Options = append(source.Files, stamp.Source.Files...), stamp.Source.Options
	source.Batches, p.tables = append(source.Batches, catalog.Batch{Source: stamp.Source, Key: j.Key}), append(p.tables, t)
	return nil
}

// refuseRepeat fails if a batch has content that an earlier one had.
func (p *pile) refuseRepeat(batch catalog.Source, chosen choice, label string) error {
	own := contents(batch)
	for n, earlier := range p.snap.Source.Batches {
		sameFile := slices.ContainsFunc(contents(earlier.Source), func(content string) bool { return slices.Contains(own, content) })
		if sameFile && chosen.overlaps(choiceOf(earlier.Source, nil)) {
			return catalog.Errorf(catalog.BadInput, "%s has content that is already in %s, from batch %d", catalog.Quote(label), catalog.Quote(p.snap.Entity), n+1).
				Fix("append only what is new, or load the entity afresh without --append")
		}
	}
	return nil
}

// contents identifies each of a load's files. A journal counts with its database.
func contents(load catalog.Source) (found []string) {
	for i, file := range load.Files {
		if i > 0 && (file.Path == load.Files[i-1].Path+"-wal" || file.Path == load.Files[i-1].Path+"-journal") {
			found[len(found)-1] += file.SHA256
		} else {
			found = append(found, file.SHA256)
		}
	}
	return found
}
