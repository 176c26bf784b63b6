package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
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
	a.rawRequest = f.request != ""
	return query.Decode[R](bytes.TrimPrefix(text, []byte("\uFEFF")))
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

// textAt returns the string at a path of a request, such as measures[0].formula, or "".
func textAt(req query.Paged, path string) string {
	var at any
	if text, err := json.Marshal(req); err != nil || json.Unmarshal(text, &at) != nil {
		return ""
	}
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		at = object[step]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		}
	}
	text, _ := at.(string)
	return text
}
