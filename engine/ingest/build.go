package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/profile"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// table is a source as SQL, whatever its format.
type table struct {
	fields  []catalog.StoredField
	inputs  []input
	rows    int64
	notices []catalog.Notice
	// keptTotals is [catalog.Snapshot.KeptTotals].
	keptTotals  []int64
	foreignKeys []catalog.ForeignKey
}

// input is a relation, and the value in it of each of a table's fields.
type input struct {
	label  string
	from   string
	values []string
	// parts are the inputs that were joined to make this one, if any were.
	parts []input
}

// build stages a snapshot: complete, and not yet visible.
func (l *loader) build(ctx context.Context, j *job) (*catalog.Snapshot, error) {
	snap := &catalog.Snapshot{Entity: j.Name, Description: j.Description, IngestedAt: time.Now().UTC().Truncate(time.Second)}
	err := l.stage(ctx, j, snap)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A change explains any other failure, and is one itself.
	if err = cmp.Or(j.unchanged(), err); err != nil && snap.ID != "" {
		_ = l.db.Detach(ctx, snap.ID) // its file goes with the scratch folder
	}
	if duck.Classify(err) == duck.Write && strings.Contains(err.Error(), "Out of Memory") { // DuckDB's words for a full spill folder
		err = errors.New("the disk has no room for the load's working files")
	}
	if duck.Classify(err) == duck.OutOfMemory {
		return nil, catalog.Errorf(catalog.LimitExceeded, "Loading %s needs more memory than it may use", catalog.Quote(j.Name)).
			Fix("raise limits.memory in candor.yaml, or --drop some fields").Because(err)
	}
	return snap, l.store.WriteError(err)
}

func (l *loader) stage(ctx context.Context, j *job, snap *catalog.Snapshot) error {
	work, err := os.MkdirTemp(l.scratch.Dir(), "work")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if j.Append || len(j.replay) > 0 {
		return l.stageBatches(ctx, j, snap, work)
	}
	if err := j.spool(ctx, work); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	stamped := make(chan error, 1)
	var stamping sync.WaitGroup
	stamping.Go(func() { stamped <- j.stamp(ctx, snap, l.fingerprints) }) // hashing takes one core, and loading can't always use them all
	defer stamping.Wait()
	defer cancel()
	t, err := l.tableOf(ctx, j, work, nil)
	if err != nil {
		return err
	}
	if snap.Source.Options, err = json.Marshal(j.Options); err != nil {
		return err
	}
	if err := l.write(ctx, j, t, snap); err != nil {
		return err
	}
	return <-stamped
}

// tableOf reads a job's source, keeping some fields as text unless its options say otherwise.
// It settles those options, for recording.
func (l *loader) tableOf(ctx context.Context, j *job, work string, text []string) (*table, error) {
	opened, err := l.open(ctx, j)
	if err != nil {
		return nil, err
	}
	opened.keepAsText(text...)
	t, err := l.read(ctx, opened, work)
	if err != nil {
		return nil, err
	}
	j.Options.Table, t.notices = opened.Options.Table, slices.Concat(t.notices, opened.passedOver(), j.notices)
	j.family.narrow(&j.Options, t)
	return t, t.apply(j.Options)
}

// write stores a table as a snapshot's data, and examines it.
func (l *loader) write(ctx context.Context, j *job, t *table, snap *catalog.Snapshot) (err error) {
	snap.Fields, snap.Notices, snap.KeptTotals, snap.ForeignKeys = t.fields, t.notices, t.keptTotals, t.foreignKeys
	var path string
	if snap.ID, path, err = l.scratch.Stage(); err != nil {
		return err
	}
	l.staged[snap.ID] = path
	if err := l.db.Create(ctx, snap.ID, path); err != nil {
		return err
	}
	if err := l.fill(ctx, j, t, sqlgen.Table(snap.ID)); err != nil {
		return err
	}
	j.Progress("profiling", 0)
	if err := l.measure(ctx, snap); err != nil {
		return err
	}
	if snap.Rows != t.rows {
		return catalog.Errorf(catalog.BadInput, "%s should have %d rows, but %d were read",
			catalog.Quote(t.inputs[0].label), t.rows, snap.Rows).
			Fix("export it again")
	}
	if err := l.clearInfinities(ctx, snap); err != nil {
		return err
	}
	if err := l.classifyFields(ctx, snap); err != nil {
		return err
	}
	j.Progress("examining", 0)
	if err := l.find(ctx, snap); err != nil {
		return err
	}
	j.Progress("saving", 0)
	return l.db.Finish(ctx, snap.ID)
}

func (l *loader) read(ctx context.Context, j *job, work string) (*table, error) {
	formats, err := j.formats()
	if err != nil {
		return nil, err
	}
	switch formats[0] {
	case datasets.Parquet:
		return l.readParquet(ctx, j)
	case datasets.Arrow:
		return l.readTyped(ctx, j, func(ctx context.Context, part datasets.Part) (*parquetFile, error) { return copyArrow(ctx, part, work) })
	default:
		return readTabular(ctx, j, formats, work)
	}
}

// apply checks the fields that options name, and leaves out those to be dropped.
func (t *table) apply(opts datasets.Options) error {
	names := make([]string, len(t.fields))
	for i, f := range t.fields {
		names[i] = f.Name
	}
	find := func(name string) int { return catalog.Match(names, func(n string) string { return n }, name) }
	// Dropping a struct drops its members.
	drops := func(name string, i int) bool { return find(name) == i || strings.HasPrefix(names[i], name+".") }
	dropped := make([]bool, len(names))
	for n, name := range slices.Concat(opts.Drop, opts.FieldsNamed()) {
		found := find(name) >= 0
		for i := 0; n < len(opts.Drop) && i < len(names); i++ {
			if drops(name, i) {
				dropped[i], found = true, true
			}
		}
		if !found {
			return catalog.Errorf(catalog.BadInput, "%s has no field %s for --drop, --type, --date-format or --null-in",
				catalog.Quote(t.inputs[0].label), catalog.Quote(name)).
				Fix("use one of its own names").Suggest(name, names)
		}
	}
	for i := len(names) - 1; i >= 0; i-- {
		if dropped[i] {
			t.fields = slices.Delete(t.fields, i, i+1)
			t.notices = slices.DeleteFunc(t.notices, func(n catalog.Notice) bool { return n.Field == names[i] })
			for j := range t.inputs {
				t.inputs[j].values = slices.Delete(t.inputs[j].values, i, i+1)
			}
		}
	}
	if len(t.fields) == 0 {
		return catalog.Errorf(catalog.BadInput, "No field of %s is left to load", catalog.Quote(t.inputs[0].label)).
			Fix("drop fewer")
	}
	return nil
}

// fill creates the stored table, with the rows in source order.
func (l *loader) fill(ctx context.Context, j *job, t *table, name string) error {
	for n, in := range t.inputs {
		values := make([]string, len(t.fields))
		for i, f := range t.fields {
			values[i] = fmt.Sprintf("CAST(%s AS %s) AS %s", in.values[i], sqlgen.Type(f.Type), sqlgen.StoredColumn(i))
		}
		verb := "INSERT INTO " + name
		if n == 0 {
			verb = "CREATE TABLE " + name + " AS"
		}
		progress := func(share float64) { j.Progress("loading", (float64(n)+share)/float64(len(t.inputs))) }
		if err := l.db.ExecWatched(ctx, verb+" SELECT "+strings.Join(values, ", ")+" FROM "+in.from, progress); err != nil {
			return l.blame(ctx, in, err)
		}
	}
	return nil
}

// unreadable blames a source for DuckDB's failure to read it, unless the fault is the machine's.
func unreadable(label string, err error) error {
	if fault := duck.Classify(err); fault == duck.OutOfMemory || fault == duck.Write {
		return err
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	return catalog.Errorf(catalog.BadInput, "%s is damaged, or uses something that can't be read (%s)",
		catalog.Quote(label), catalog.Shorten(reason, 200)).
		Fix("export it again, with default settings").Because(err)
}

func (l *loader) relation(from string) profile.Source {
	return profile.Source{From: from, Stored: true, Query: func(ctx context.Context, sql string) (*duck.Table, error) { return l.db.Query(ctx, sql) }}
}

// measure profiles a snapshot, and verifies the key that is configured for it.
func (l *loader) measure(ctx context.Context, snap *catalog.Snapshot) error {
	src, columns := l.relation(sqlgen.Table(snap.ID)), make([]profile.Column, len(snap.Fields))
	const mostListed = 250 // fields, which bounds the memory
	l.values = make([][]catalog.Frequency, len(snap.Fields))
	for i, f := range snap.Fields {
		if columns[i] = (profile.Column{SQL: sqlgen.StoredColumn(i), Type: f.Type}); i < mostListed {
			columns[i].Values = &l.values[i]
		}
	}
	rows, profiles, err := profile.Measure(ctx, src, columns)
	if err != nil {
		return err
	}
	snap.Rows = rows
	for i, p := range profiles {
		snap.Fields[i].Profile = p
	}
	declared, key, complete := l.declaredKey(snap), []string{}, true
	for _, name := range declared {
		if i := fieldIndex(snap, name); i >= 0 {
			key, complete = append(key, columns[i].SQL), complete && profiles[i].Nulls == 0
		}
	}
	if len(key) > 0 && len(key) == len(declared) {
		unique, err := profile.Unique(ctx, src, key...)
		snap.DeclaredKey = &catalog.KeyCheck{Fields: declared, Unique: unique && complete}
		return err
	}
	return nil
}

func (l *loader) declaredKey(snap *catalog.Snapshot) []string {
	conf := l.config.Entity(snap.Entity)
	return snap.StoredNames(conf, conf.Key)
}

// literalPath quotes a path for DuckDB, to which file names are patterns.
func literalPath(path string) string {
	if filepath.Separator != '\\' && strings.Contains(path, `\`) {
		return sqlgen.Quote(path) // as a pattern it would name a folder and match nothing, so DuckDB takes it as it is
	}
	return sqlgen.Quote(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path))
}
