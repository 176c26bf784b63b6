package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/internal/message"
	"github.com/candor/candor/internal/shell"
)

// checkFileFlags refuses, before a file is loaded, what can't be done with it.
func checkFileFlags(cmd *cobra.Command, path string) error {
	for _, flag := range []string{"save", "save-question"} {
		if cmd.Flags().Changed(flag) {
			return badUsage("--%s keeps a request in the store, and %s is not there", flag, catalog.Quote(path)).
				Fix("load it with candor ingest %s, then ask about %s", shell.Words(path), catalog.Quote(datasets.EntityName(fileName(path))))
		}
	}
	if path == "-" && flagText(cmd, "request") == "@-" {
		return badUsage("Standard input can't be both the data and --request").Fix("give the request as JSON, or in a file")
	}
	return nil
}

// flagText returns a flag's value, or "" if the command has no such flag.
func flagText(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// isRead reports whether a file is a source, or one of its parts.
func (a *app) isRead(file string, source ingest.Source) bool {
	target, err := os.Stat(file)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	if len(source.Paths) == 0 {
		in, err := a.in.Stat()
		return err == nil && os.SameFile(in, target)
	}
	found, _ := datasets.Find(source.Paths, datasets.CSV) // with a format, it lists every file; a failure is the load's too
	return slices.ContainsFunc(found.Parts, func(part datasets.Part) bool {
		info, err := os.Stat(part.Path)
		return err == nil && os.SameFile(info, target)
	})
}

// withoutIngestAdvice leaves a failed load only the remedies that a question can follow.
func withoutIngestAdvice(err error) error {
	if failure, ok := errors.AsType[*catalog.Error](err); ok {
		failure.Message, failure.Parts = message.AboutFiles(failure.Message, failure.Parts)
	}
	return err
}
