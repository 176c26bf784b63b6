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
			if cmd.Flags().Changed("skip-lines") {
				f.SkipLines = &f.skipLines
			}
			if cmd.Flags().Changed("header-rows") && f.HeaderRows == 0 {
				return badUsage("--header-rows takes 1 or more; for a file with no header, give --no-header.")
			}
			if cmd.Flags().Changed("skip-footer") {
				f.SkipFooter = &f.skipFooter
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
	flags.StringVar(&f.snapshotAt, "snapshot-at", "", "the `time` that the data is as of (default: when the file was modified)")
	flags.StringVar(&f.description, "description", "", "a `text` that says what the entity holds")
	flags.StringVar((*string)(&f.Format), "input-format", "", "the files' `format`: csv, tsv, parquet, json, jsonl, xlsx, arrow or sqlite")
	flags.StringVar(&f.Encoding, "encoding", "", "the text's `encoding`, such as windows-1252 (default UTF-8)")
	flags.StringVar(&f.Delimiter, "delimiter", "", "the `character` between values, or tab")
	flags.IntVar(&f.skipLines, "skip-lines", 0, "skip `N` lines above the header; 0 says that there is no title")
	flags.IntVar(&f.skipFooter, "skip-footer", 0, "skip the last `N` lines; 0 says that there is no footer")
	flags.BoolVar(&f.NoHeader, "no-header", false, "the first line is a row")
	flags.IntVar(&f.HeaderRows, "header-rows", 0, "join `N` rows of the header into the names")
	flags.StringVar((*string)(&f.Escape), "escape", "", "the `style` of a quote or separator within a value: backslash")
	flags.BoolVar(&f.NoQuotes, "no-quotes", false, "a quote is ordinary text, as in many tab-separated dumps")
	flags.StringVar((*string)(&f.DateOrder), "date-order", "", "the `order` in dates such as 01/02/2025: dmy, mdy or ymd")
	flags.StringVar((*string)(&f.Decimal), "decimal", "", "the decimal `mark`: point or comma")
	flags.StringArrayVar(&f.Nulls, "null", nil, "read this `text` as null in every field")
	flags.StringArrayVar(&f.types, "type", nil, "give a field its type, as `FIELD=TYPE`; epoch and epochMillis read counts since 1970")
	flags.StringArrayVar(&f.nullsIn, "null-in", nil, "read a text as null in one field, as `FIELD=TEXT`")
	flags.StringArrayVar(&f.dateFormats, "date-format", nil, "read a field's dates by a pattern such as %d.%m.%Y, as `FIELD=PATTERN`")
	flags.StringVar(&f.Records, "records", "", "the dotted `path` to the rows in JSON, or . for the members of the whole file")
	flags.StringArrayVar(&f.sheets, "sheet", nil, "the workbook's `sheet`; repeat it to load several")
	flags.BoolVar(&f.AllSheets, "all-sheets", false, "load every sheet that has anything in it")
	flags.StringArrayVar(&f.tables, "table", nil, "load only this `table` or view of a SQLite database")
	flags.StringVar(&f.Member, "member", "", "load only the file at this `path` in a zip archive")
	flags.StringVar(&f.SourceField, "source-field", "", "add a field with this `name` that holds each row's file name")
	flags.StringArrayVar(&f.Drop, "drop", nil, "keep this `field` out of the store")
	flags.StringVar((*string)(&f.OnBadRow), "on-bad-row", "", "the `action` for a row that can't be read: fail (default) or skip")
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
