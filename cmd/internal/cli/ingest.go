package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest"
)

type ingestFlags struct {
	as, snapshotAt, description string
	skipLines, skipFooter       int
	nullsIn, dateFormats        []string
	types, sheets, tables, key  []string
	append                      bool
	datasets.Options
}

func (a *app) ingest() *cobra.Command {
	var f ingestFlags
	cmd := &cobra.Command{
		Use: "ingest PATH...", Args: cobra.MinimumNArgs(1), SuggestFor: []string{"load", "import", "add"},
		Short: "Load files as snapshots",
		Long: `Load CSV, TSV, Parquet, JSON, xlsx, Arrow, SQLite or zip files as snapshots, all in one commit.
Each path becomes an entity named after it, as does each table of a database and each file of an
archive. A folder is one entity made of parts, and - is standard input.

Whatever is skipped, renamed or assumed is printed, with the flag that settles it.`,
		Example: `  candor ingest orders.csv customers.parquet
  candor ingest exports/ --as orders --snapshot-at 2025-03-01T06:00:00Z
  candor ingest monday.csv --as orders --append --key id
  candor ingest preise.csv --encoding windows-1252 --decimal comma --type plz=string
  gunzip -c events.jsonl.gz | candor ingest - --as events`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := f.readCounts(cmd.Flags()); err != nil {
				return err
			}
			paths, err := expandPaths(paths)
			if err != nil {
				return err
			}
			sources, err := a.sources(&f, paths)
			if err != nil {
				return err
			}
			return a.load(cmd.Context(), sources)
		},
	}
	a.takesFormat(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.as, "as", "", "load all the paths as one entity with this `name`")
	flags.BoolVar(&f.append, "append", false, "add the rows to those that the entity has, reading them with its recorded options")
	flags.StringSliceVar(&f.key, "key", nil, "with --append, a new row replaces the old one that has the same `fields`")
	flags.StringVar(&f.description, "description", "", "a `text` that says what the entity holds")
	f.takesReading(flags)
	return cmd
}

func (a *app) sources(f *ingestFlags, paths []string) (sources []ingest.Source, err error) {
	if err := f.readFieldFlags(); err != nil {
		return nil, err
	}
	if f.Sheets = f.sheets; len(f.sheets) == 1 {
		f.Sheet, f.Sheets = f.sheets[0], nil
	}
	shared := ingest.Source{Name: f.as, Tables: f.tables, Append: f.append, Key: f.key, Description: f.description, Options: f.Options}
	if f.snapshotAt != "" {
		var ok bool
		if shared.SnapshotAt, _, ok = catalog.ParseTime(f.snapshotAt, time.UTC); !ok {
			return nil, badUsage("--snapshot-at takes a date such as 2025-03-01, or a time such as 2025-03-01T06:00:00Z.")
		}
	}
	if f.as != "" && !slices.Contains(paths, "-") {
		shared.Paths = paths
		return []ingest.Source{shared}, nil
	}
	for _, path := range paths {
		source := shared
		if source.Paths = []string{path}; path == "-" {
			source.Name, source.Paths, source.Stream = cmp.Or(f.as, "stdin"), nil, a.in
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func (a *app) load(ctx context.Context, sources []ingest.Source) error {
	dir, err := a.storeDir()
	if err != nil {
		return err
	}
	bar := a.err.Progress()
	for i, source := range sources {
		name := cmp.Or(source.Name, datasets.EntityName(append(source.Paths, "")[0]))
		sources[i].Progress = func(phase string, share float64) { bar.Set(name, phase, share) }
	}
	a.loading = true
	snaps, err := ingest.Load(ctx, dir, sources...)
	if bar.Stop(); err != nil {
		return err
	}
	outcomes := make([]ingest.Outcome, len(snaps))
	for i, snap := range snaps {
		outcomes[i] = ingest.Outcome{Name: snap.Entity, Snapshot: snap}
	}
	return a.reportLoad(ctx, outcomes)
}
