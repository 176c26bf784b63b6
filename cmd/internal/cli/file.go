package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/cmd/internal/filepolicy"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/ingest"
)

const filesHelp = `

In place of ENTITY, give a file, a folder of parts, or - for standard input. The store is not
touched. The flags of candor ingest that say how to read a file work here too, such as
--delimiter, --encoding, --date-order, --type, --sheet and --table. To ask a question of an
answer about a file, write it with --all and pipe it to a second command that asks about -.`

// orFile lets a command that asks about an entity ask about a file.
func (a *app) orFile(cmd *cobra.Command) *cobra.Command {
	var f ingestFlags
	reading := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.takesReading(reading)
	reading.VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = true // they would bury the command's own
		cmd.Flags().AddFlag(flag)
	})
	cmd.Use, cmd.Long = cmd.Use+"|FILE", cmp.Or(cmd.Long, cmd.Short+".")+filesHelp
	cmd.ValidArgsFunction = orFileNames(cmd.ValidArgsFunction)
	ask := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.expandOne(args); err != nil {
			return err
		}
		if len(args) == 0 || !a.meansFile(args[0]) {
			if flag := firstGiven(reading); flag != "" {
				return badUsage("--%s says how to read a file, and the command names no file that is there", flag).
					Fix("check its path, and put ./ in front if an entity has that name")
			}
			return a.notJoinable(norFile(ask(cmd, args), args), args)
		}
		if err := f.readCounts(cmd.Flags()); err != nil {
			return err
		}
		return a.askFile(cmd, &f, args[0], func(name string) error { return a.notJoinable(ask(cmd, []string{name}), args) })
	}
	return cmd
}

func firstGiven(flags *pflag.FlagSet) (name string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			name = cmp.Or(name, flag.Name)
		}
	})
	return name
}

// orFileNames leaves it to the shell to complete a path, where no entity fits.
func orFileNames(entities cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		offers, directive := entities(cmd, args, typed)
		if len(args)+len(offers) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return offers, directive
	}
}

// norFile says of an unknown entity that is spelled as a path that there is no such file either.
func norFile(err error, args []string) error {
	unknown, ok := errors.AsType[*catalog.Error](err)
	if !ok || unknown.Code != catalog.UnknownEntity || len(args) == 0 || unknown.Path != "entity" || args[0] == "" || datasets.EntityName(args[0]) == args[0] {
		return err
	}
	return catalog.Errorf(catalog.UnknownEntity, "There is no file or entity %s", catalog.Quote(args[0])).
		Fix("check its path").At(unknown.Path).Suggest(datasets.EntityName(args[0]), unknown.Allowed)
}

// meansFile reports whether an argument is a file's path, and names no entity or view.
func (a *app) meansFile(arg string) bool {
	if _, err := os.Stat(arg); err != nil && arg != "-" && !errors.Is(err, fs.ErrPermission) {
		return false
	}
	return !a.namesEntity(arg)
}

// namesEntity reports whether an argument names an entity or a view, or might, in a store that can't be read.
func (a *app) namesEntity(arg string) bool {
	p, err := a.policy()
	if err != nil {
		return true // the question then fails for the same cause
	}
	view, err := catalog.NewView(p.History, p.History.Generation, p.Config, p.Role)
	if err != nil {
		return true
	}
	return among(slices.AppendSeq(view.Names(), maps.Keys(p.Config.Views)), arg)
}

// policy reads the store's, and writes nothing there.
func (a *app) policy() (filepolicy.Policy, error) {
	s, config, err := a.openStore()
	if err != nil {
		return filepolicy.Policy{}, err
	}
	history, err := s.History()
	return filepolicy.Policy{History: history, Config: config, Role: cmp.Or(a.role, catalog.DefaultRole)}, err
}

// askFile loads a file apart from the store, and runs ask, for which [app.open] then gives an engine on just that.
func (a *app) askFile(cmd *cobra.Command, f *ingestFlags, path string, ask func(name string) error) error {
	if err := checkFileFlags(cmd, path); err != nil {
		return err
	}
	p, err := a.policy()
	if err != nil {
		return err
	}
	sources, err := a.sources(f, []string{path})
	if err != nil {
		return err
	}
	sources[0].Name = fileName(path)
	if sources, err = a.joinedFiles(cmd, sources[0]); err != nil {
		return err
	}
	if output := flagText(cmd, "output"); slices.ContainsFunc(sources, func(s ingest.Source) bool { return a.isRead(output, s) }) {
		return badUsage("--output would overwrite %s, which is being read", catalog.Quote(filepath.Base(output))).Fix("name another file")
	}
	loaded, err := a.loadApart(cmd.Context(), sources, p.Config.Limits.Memory)
	if err != nil {
		return err
	}
	defer a.release(loaded.entry)
	config, err := p.For(loaded.files...)
	if err != nil {
		return err
	}
	a.openFile = func() (*engine.Engine, error) {
		return engine.Open(loaded.entry.Dir(), engine.Options{Role: a.role, Log: a.log(), Config: config, Unstored: true})
	}
	a.out.Unstored, a.err.Unstored = true, true
	return spoilIfDamaged(loaded.entry, ask(sources[0].Name))
}

// fileName is what an answer calls a file: its path as it was typed, so that the name can be typed again.
func fileName(path string) string {
	const longest = 200 // of an entity's name
	name := []rune(strings.ToValidUTF8(path, "?"))
	switch {
	case path == "-":
		return "stdin"
	case len(name) > longest:
		return "…" + string(name[len(name)-longest+1:])
	}
	return string(name)
}
