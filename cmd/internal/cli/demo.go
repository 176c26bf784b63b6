package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets/demo"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/internal/shell"
)

var tour = []struct {
	about string
	args  []string
}{
	{"What is here?", []string{"list"}},
	{"What do orders hold?", []string{"describe", "orders"}},
	{"The largest open orders. A cut page says so.", []string{"query", "orders", "--filter", "status = 'Open'", "--fields", "orderId,status,orderedAt,total", "--sort=-total", "-n", "3"}},
	{"The same with a slip. An empty answer says why.", []string{"query", "orders", "--filter", "status = 'open'"}},
	{"The average basket in each region, as a formula.", []string{
		"aggregate", "order_lines", "--by", "region=order.customer.region", "--measure", "basket=round(sum(quantity * unitPrice) / countDistinct(orderId), 2)",
	}},
}

func (a *app) demo() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Args: cobra.NoArgs,
		Short:   "Load a made-up shop into a store of its own, and show a short tour",
		Long:    "Load a made-up shop, and show a short tour. It goes into candor-demo in your data directory, whatever $CANDOR_STORE is, unless you give --store.",
		Example: "  candor demo\n  candor demo --store ./shop",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if a.store == "" {
				if a.store, err = inDataDir("candor-demo"); err != nil {
					return err
				}
			}
			s, _, err := a.openStore()
			if err != nil {
				return err
			}
			if err := loadDemo(cmd.Context(), s); err != nil {
				return err
			}
			a.out.Line("A small shop is loaded. It is synthetic: every name and number is made up.")
			for _, stop := range tour {
				a.out.Line("")
				a.out.Heading("# %s", stop.about)
				a.out.Heading("$ candor %s", shell.Words(stop.args...))
				step := (&app{out: a.out, err: a.out}).root()
				step.SetArgs(append(slices.Clip(stop.args), "--store", s.Dir()))
				if err := step.ExecuteContext(cmd.Context()); err != nil {
					return err
				}
			}
			a.suggestNext(s.Dir())
			return nil
		},
	}
}

// loadDemo loads what is missing of the shop. It never replaces the user's own entities or configuration.
func loadDemo(ctx context.Context, s *store.Store) error {
	history, err := s.History()
	if err != nil {
		return err
	}
	var loads [][]ingest.Source
	for _, tables := range demo.Loads() {
		var sources []ingest.Source
		for _, t := range tables {
			if entry, exists := history.Current(t.Name); exists {
				if snap, err := history.Manifest(entry); err != nil || !strings.HasPrefix(snap.Description, demo.Label) || len(snap.Source.Files) > 0 {
					return badUsage("This store already has an entity %s, which the demo would replace", catalog.Quote(t.Name)).
						Fix("give --store another folder")
				}
			}
			if !slices.ContainsFunc(history.Entries, func(e catalog.Entry) bool { return e.Entity == t.Name && !e.SnapshotAt.Before(t.At) }) {
				sources = append(sources, ingest.Source{Name: t.Name, Description: t.Description, SnapshotAt: t.At, Stream: strings.NewReader(t.CSV)})
			}
		}
		loads = append(loads, sources)
	}
	for _, sources := range slices.DeleteFunc(loads, func(sources []ingest.Source) bool { return sources == nil }) {
		if _, err := ingest.Load(ctx, s.Dir(), sources...); err != nil {
			return err
		}
	}
	if _, err := os.Lstat(s.ConfigFile()); errors.Is(err, fs.ErrNotExist) {
		return s.WriteError(os.WriteFile(s.ConfigFile(), []byte(demo.ConfigWithMeaning()), 0o600))
	}
	return nil
}

func (a *app) suggestNext(dir string) {
	program := "candor"
	if path, err := os.Executable(); err == nil && underGoRun(path) {
		program = "go run ./cmd/candor"
	}
	a.out.Line("")
	a.out.Heading("# Next")
	a.out.Command("%s", shell.Set("CANDOR_STORE", dir))
	for _, args := range []string{"aggregate orders --by month:orderedAt --measure sum:total --chart", "query customers", "diff orders", "mcp --print-config claude-code"} {
		a.out.Command("%s %s", program, args)
	}
	a.out.Line("For your own files:")
	a.out.Command("%s", shell.Unset("CANDOR_STORE"))
	a.out.Command("%s ingest FILE", program)
}
