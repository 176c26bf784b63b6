// Package cli is Candor's command line. Its flags only build the requests that an
// agent would send: there is no second way to ask.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/render"
)

// version is set when a release is built.
var version string

func candorVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// app is what the commands share.
type app struct {
	in       *os.File
	out, err render.Screen
	// store, role and format are flags.
	store, role, format string
	// ran means that the command line made sense, and loading that the command reads source files.
	ran, loading bool
	// rawRequest means that the request was given as JSON, so errors may speak of that.
	rawRequest bool
	// request is what was asked, so that an error can show the formula that it points into.
	request query.Paged
	// formula is the one being defined, for the same purpose.
	formula string
	typed   typing
	// openFile is set if the command asks about a file, and not the store.
	openFile func() (*engine.Engine, error)
}

// Main runs the process's command line, and returns its exit code.
func Main(ctx context.Context) int {
	debug.SetGCPercent(400) // Go's heap is small beside DuckDB's, and a short command then never collects
	a := &app{in: os.Stdin, out: screen(os.Stdout), err: screen(os.Stderr)}
	return untilSignalled(ctx, func(ctx context.Context) int { return a.run(engine.WithClient(ctx, "cli"), os.Args[1:]) })
}

func screen(f *os.File) render.Screen {
	s := render.Screen{Writer: f}
	if term.IsTerminal(int(f.Fd())) {
		lipgloss.EnableLegacyWindowsANSI(f)
		width, _, _ := term.GetSize(int(f.Fd()))
		s.Width, s.Colour = cmp.Or(width, 80), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return s
}

func (a *app) run(ctx context.Context, args []string) int {
	out := &stickyWriter{to: a.out.Writer}
	a.out.Writer = out
	a.typed.flags = map[string]string{}
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	return a.exit(ctx, cmd, args, cmp.Or(out.err, err))
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "candor",
		Short: "Explore snapshots of your data, with answers that say what they can't see",
		Example: `  candor demo
  candor describe sales.csv
  candor ingest orders.csv customers.parquet
  candor query orders --where status=Open --sort=-total -n 10
  candor aggregate orders --by month:orderedAt --measure sum:total --chart`,
		Version:       fmt.Sprintf("%s (DuckDB %s)", candorVersion(), engine.DuckDBVersion()),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			a.ran = true
			a.warnOfMisnaming(cmd)
			return a.checkFormat(cmd)
		},
	}
	root.SetOut(a.out)
	root.SetErr(a.err)
	root.PersistentFlags().StringVar(&a.store, "store", "", "the store's `folder` (default: $CANDOR_STORE, else candor in your data directory)")
	_ = root.MarkPersistentFlagDirname("store") // it has just been defined
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Load:", []*cobra.Command{a.demo(), a.ingest(), a.refresh()}},
		{"Ask:", []*cobra.Command{a.list(), a.orFile(a.describe()), a.search(), a.orFile(a.query()), a.orFile(a.aggregate()), a.diff(), a.report(), a.status(), a.mcp()}},
		{"Say what it means:", []*cobra.Command{a.define(), a.link(), a.undefine(), a.config()}},
		{"Look after the store:", []*cobra.Command{a.snapshots(), a.drop(), a.gc(), a.check(), a.usage()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}

func (a *app) storeDir() (string, error) {
	if dir := cmp.Or(a.store, os.Getenv("CANDOR_STORE")); dir != "" {
		return dir, nil
	}
	return inDataDir("candor")
}

func inDataDir(name string) (string, error) {
	dir, err := dataDir()
	if err != nil {
		return "", catalog.Errorf(catalog.BadConfig, "There is no home folder to keep a store in (%v)", err).
			Fix("give --store")
	}
	return filepath.Join(dir, name), nil
}

// takesRole gives a command that reads its --role flag.
func (a *app) takesRole(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.role, "role", catalog.DefaultRole, "the `role` whose policy applies; owner also sees sensitive fields")
	complete(cmd, "role", a.completeRoles)
}

// withEngine adapts a command that asks questions.
func (a *app) withEngine(run func(ctx context.Context, e *engine.Engine, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		e, err := a.open()
		if err != nil {
			return err
		}
		defer e.Close()
		return run(cmd.Context(), e, args)
	}
}

func (a *app) open() (*engine.Engine, error) {
	if a.openFile != nil {
		return a.openFile()
	}
	dir, err := a.storeDir()
	if err != nil {
		return nil, err
	}
	return engine.Open(dir, engine.Options{Role: a.role, Log: a.log(), RestAfter: 15 * time.Second})
}

func (a *app) log() *slog.Logger { return slog.New(slog.NewTextHandler(a.err, nil)) }
