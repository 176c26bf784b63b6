package ingest

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/datasets/tabular"
	"github.com/candor/candor/internal/message"
)

// open returns the job as its reader is to see it: each part is a file on disk that holds one table.
func (l *loader) open(ctx context.Context, j *job) (*job, error) {
	opened, formats, err := l.openFiles(ctx, j)
	if err != nil {
		return nil, err
	}
	if name := j.Options.SourceField; name != "" {
		if err := opened.addSourceField(name); err != nil {
			return nil, err
		}
	}
	switch {
	case formats[0] == datasets.SQLite:
		err = opened.chooseTable(ctx)
	case formats[0] == datasets.XLSX && severalSheets(j.Options):
		err = opened.addSheets()
	}
	own := map[datasets.Format]string{datasets.SQLite: opened.Options.Table, datasets.XLSX: opened.Options.Sheet}[formats[0]]
	for i := 0; j.family != nil && own != "" && i < len(opened.Parts); i++ { // an error must say which of several it is about
		opened.Parts[i].Label += "#" + own
	}
	if opened.Options.Table == "" && len(j.Tables) > 0 { // so that the reader says that it did nothing
		opened.Options.Table = j.Tables[0]
	}
	return opened, err
}

// chooseTable settles the one table that every part is read for.
func (j *job) chooseTable(ctx context.Context) error {
	for _, part := range j.Parts {
		names, _, err := tabular.Tables(ctx, part, j.tablesAsked())
		if err != nil {
			return err
		}
		if len(names) > 1 {
			listed := joined(names[:min(len(names), catalog.ListLimit)], catalog.Quote)
			return catalog.Errorf(catalog.BadInput, "%s has several tables", catalog.Quote(part.Label)).
				Fix("choose one of %s with --table%s", listed, message.OrAllTables)
		}
		j.Options.Table = names[0]
	}
	return nil
}

// addSheets makes a part of each chosen sheet of each workbook.
func (j *job) addSheets() error {
	var parts []datasets.Part
	for _, book := range j.Parts {
		names, err := tabular.Sheets(book, j.Options.Sheets)
		if err != nil {
			return err
		}
		for _, name := range names {
			part := book
			if part.Sheet, part.Label = name, book.Label+"#"+name; part.SourceField != "" {
				part.Partition = slices.Clone(part.Partition)
				part.Partition[len(part.Partition)-1].Value += "#" + name
			}
			parts = append(parts, part)
		}
	}
	j.Parts = parts
	return nil
}

// addSourceField gives each part its file's name, as it would a partition's value. The
// folders are left out: they may spell the values of a field that is withheld.
func (j *job) addSourceField(name string) error {
	if len(j.Paths) == 0 && !strings.Contains(j.Parts[0].Label, "/") { // the files in an archive have names
		return catalog.Errorf(catalog.InvalidRequest, "A stream has no file name for --source-field").Fix("give the file's path")
	}
	for i, part := range j.Parts {
		file := datasets.Pair{Key: name, Value: strings.ToValidUTF8(path.Base(part.Label), "\uFFFD")}
		j.Parts[i].SourceField, j.Parts[i].Partition = name, append(slices.Clone(part.Partition), file)
	}
	j.keepAsText(name)
	return nil
}

// keepAsText makes strings of those of some fields that have no --type or --date-format.
func (j *job) keepAsText(fields ...string) {
	types := map[string]catalog.Kind{}
	for _, name := range fields {
		if j.Options.TypeOf(name) == "" && j.Options.DateFormatOf(name) == "" {
			types[name] = catalog.String
		}
	}
	maps.Copy(types, j.Options.Types)
	j.Options.Types = types
}
