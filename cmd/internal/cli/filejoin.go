package cli

import (
	"errors"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/internal/shell"
)

var notInName = regexp.MustCompile(`^\pN|[^\pL\pN_]`)

// joinedFiles adds to a file's source those that --join names, which are read with no flags. A join
// that has no name gets that of its file without the extension, so that its fields can be written other.field.
func (a *app) joinedFiles(cmd *cobra.Command, first ingest.Source) ([]ingest.Source, error) {
	sources := []ingest.Source{first}
	texts, _ := cmd.Flags().GetStringArray("join") // a command without the flag has none
	for i, text := range texts {
		join, err := readJoin(text)
		switch {
		case err != nil:
			return nil, err
		case join.To == first.Name:
		case a.meansFile(join.To) && join.To != "-":
			if !slices.ContainsFunc(sources, func(s ingest.Source) bool { return s.Name == join.To }) {
				sources = append(sources, ingest.Source{Name: join.To, Paths: []string{join.To}})
			}
		default:
			continue // it may be a result that the request names
		}
		if join.As == "" {
			texts[i] = notInName.ReplaceAllString(datasets.EntityName(join.To), "_") + "=" + text
		}
	}
	if len(texts) == 0 {
		return sources, nil
	}
	flag, _ := cmd.Flags().Lookup("join").Value.(pflag.SliceValue) // it has just been read as one
	return sources, flag.Replace(texts)
}

// notJoinable explains a join to an unknown entity, if the cause is that just one of the two sides is a file.
func (a *app) notJoinable(err error, args []string) error {
	unknown, ok := errors.AsType[*catalog.Error](err)
	if !ok || unknown.Code != catalog.UnknownEntity || firstKey(unknown.Path) != "joins" {
		return err
	}
	path := textAt(a.request, unknown.Path)
	if a.openFile != nil {
		return catalog.Errorf(catalog.UnknownEntity, "A file joins only other files, and %s does not name one", catalog.Quote(path)).At(unknown.Path).
			Fix("check its path, or to join an entity, first run candor ingest %s", shell.Words(args...))
	}
	if a.meansFile(path) {
		return catalog.Errorf(catalog.UnknownEntity, "An entity joins only other entities, and %s is a file", catalog.Quote(path)).At(unknown.Path).
			Fix("first run candor ingest %s", shell.Words(path))
	}
	return err
}
