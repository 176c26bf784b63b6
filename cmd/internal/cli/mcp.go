package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/internal/shell"
	"github.com/candor/candor/mcp"
)

// clients says where each client's registration goes.
var clients = map[string]string{
	"claude-code": "Run this:", "claude-desktop": "Add this to claude_desktop_config.json:", "codex": "Add this to ~/.codex/config.toml:",
	"gemini": "Add this to ~/.gemini/settings.json:", "cursor": "Add this to ~/.cursor/mcp.json:", "vscode": "Add this to .vscode/mcp.json:",
}

func (a *app) mcp() *cobra.Command {
	var client string
	known := slices.Sorted(maps.Keys(clients))
	cmd := &cobra.Command{
		Use: "mcp", Args: cobra.NoArgs, SuggestFor: []string{"serve"},
		Short:   "Serve the tools to an AI agent, over MCP on standard input and output",
		Example: "  candor mcp --print-config claude-code\n  candor mcp --role support",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			// Any other fault can be mended while the server runs, and each call reports it till then.
			if _, err := e.View(); err != nil && catalog.AsError(err).Code == catalog.Forbidden {
				return err
			}
			if client == "" {
				return mcp.Serve(ctx, e, a.in, a.out, mcp.Options{Version: candorVersion(), Log: a.log()})
			}
			if clients[client] == "" {
				return badUsage("There is no client %s", catalog.Quote(client)).Suggest(client, known)
			}
			return a.printConfig(client)
		}),
	}
	a.takesRole(cmd)
	cmd.Flags().StringVar(&client, "print-config", "", "print the registration for a `client`: "+strings.Join(known, ", "))
	complete(cmd, "print-config", cobra.FixedCompletions(known, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// printConfig uses absolute paths: a client starts the server with a PATH and a folder of its own.
func (a *app) printConfig(client string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := a.storeDir()
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return err
	}
	args := []string{"mcp", "--store", dir}
	if a.role != catalog.DefaultRole {
		args = append(args, "--role", a.role)
	}
	if underGoRun(program) {
		a.err.Warn("This program was built by go run, and may not last; install it with go install ./cmd/candor and print this again.")
	}
	a.err.Line("%s", clients[client])
	type server struct {
		Type    string   `json:"type,omitempty"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	enc := json.NewEncoder(a.out)
	enc.SetEscapeHTML(false)
	switch client {
	case "claude-code": // its default scope is the current folder alone
		_, err = fmt.Fprintln(a.out, "claude mcp add --scope user candor", shell.Words(append([]string{"--", program}, args...)...))
		return err
	case "codex": // JSON's strings and arrays are TOML's too
		fmt.Fprint(a.out, "[mcp_servers.candor]\ncommand = ")
		err = enc.Encode(program)
		fmt.Fprint(a.out, "args = ")
		return cmp.Or(err, enc.Encode(args))
	case "vscode":
		enc.SetIndent("", "  ")
		return enc.Encode(map[string]map[string]server{"servers": {"candor": {"stdio", program, args}}})
	}
	enc.SetIndent("", "  ")
	return enc.Encode(map[string]map[string]server{"mcpServers": {"candor": {"", program, args}}})
}

func underGoRun(program string) bool { return strings.Contains(program, "go-build") }
