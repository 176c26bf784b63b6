package cli

import (
	"path/filepath"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/shell"
)

// expandPaths does for a command's paths what a Unix shell has done already.
func expandPaths(typed []string) (paths []string, err error) {
	for _, path := range typed {
		matches := shell.Expand(path)
		if len(matches) == 0 {
			return nil, catalog.Errorf(catalog.BadInput, "No file matches %s", catalog.Quote(filepath.ToSlash(path))).Fix("check its folder and its spelling")
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

// expandOne is for a command that takes one entity or one file. What matches no file may be an entity's name.
func (a *app) expandOne(args []string) error {
	if len(args) == 0 {
		return nil
	}
	switch matches := shell.Expand(args[0]); {
	case len(matches) == 0 || matches[0] == args[0] || a.namesEntity(args[0]):
	case len(matches) == 1:
		args[0] = matches[0]
	default:
		return badUsage("%s matches %d files, and a question is about one", catalog.Quote(filepath.ToSlash(args[0])), len(matches)).
			Fix("name their folder, or load them with candor ingest %s --as NAME", shell.Words(args[0]))
	}
	return nil
}
