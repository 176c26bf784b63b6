package cli

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/shell"
)

// requestFlags are those of every command that is a tool.
type requestFlags struct {
	request, pageToken string
	print              bool
}

func (a *app) takesRequest(cmd *cobra.Command, f *requestFlags) {
	a.takesRole(cmd)
	cmd.Flags().StringVar(&f.request, "request", "", "the tool's request as `JSON`, @file or @- (stdin); other flags add to it")
	cmd.Flags().BoolVar(&f.print, "print-request", false, "print the JSON that an agent would send, and stop")
	if cmd.Name() != "status" {
		cmd.Flags().StringVar(&f.pageToken, "page-token", "", "go on from the page that gave this `token`")
	}
	if cmd.Name() != "list" {
		cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), a.completeReadable
	}
	if cmd.Name() == "status" || cmd.Name() == "diff" {
		cmd.ValidArgsFunction = a.completeEntity
	}
}

// given decodes the request that --request gives, if any.
func given[R any](a *app, f requestFlags) (req R, err error) {
	text := []byte(f.request)
	if path, inFile := strings.CutPrefix(f.request, "@"); inFile {
		from := a.in
		if path != "-" {
			if from, err = os.Open(path); err != nil {
				return req, badUsage("--request can't be read (%v)", err).Fix("give JSON, or @ and a file's path")
			}
			defer from.Close()
		}
		if text, err = io.ReadAll(io.LimitReader(from, query.MaxBytes+1)); err != nil {
			return req, badUsage("--request can't be read (%v)", err).Fix("give JSON, or @ and a file's path")
		}
	}
	if namesFile(f.request) {
		return req, badUsage("--request takes JSON, and %s is not", catalog.Quote(f.request)).Fix("to read a file, write --request %s", shell.Words("@"+f.request))
	}
	req, err = query.Decode[R](bytes.TrimPrefix(text, []byte("\uFEFF")))
	a.rawRequest, a.typed.given = f.request != "", spelled(partAt(req, ""))
	return req, err
}

// namesFile reports whether a --request is more like a path than like JSON, however faulty.
func namesFile(request string) bool {
	return strings.TrimSpace(request) != "" && request[0] != '@' && !strings.ContainsAny(request, `{["`)
}

// nameEntity puts the command's argument into a request.
func nameEntity(entity *string, args []string) error {
	if len(args) > 0 {
		if *entity != "" && !strings.EqualFold(*entity, args[0]) {
			return badUsage("The command names %s and --request names %s", catalog.Quote(args[0]), catalog.Quote(*entity)).
				Fix("name one entity")
		}
		*entity = args[0]
	}
	return nil
}
