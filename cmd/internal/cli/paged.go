package cli

import (
	"regexp"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/render"
)

// pagedFlags are those of the commands whose answer is rows.
type pagedFlags struct {
	requestFlags
	size              int
	all, raw, explain bool
	output            string
	chart             chartFlags
	// where, filter and having are as they were typed, to name conditions in notices.
	where, filter, having []string
}

// sqlWords are accepted for flags, from people whose fingers know SQL.
var sqlWords = map[string]struct{ flag, key string }{
	"limit": {"page-size", "pageSize"}, "order-by": {"sort", "orderBy"}, "group-by": {"by", "groupBy"}, "select": {"fields", "fields"},
}

func (a *app) takesPaged(cmd *cobra.Command, f *pagedFlags) {
	a.takesRequest(cmd, &f.requestFlags)
	a.takesFormat(cmd, "vertical", "jsonl", "csv", "markdown", "parquet", "arrow", "xlsx", "html")
	flags := cmd.Flags()
	flags.IntVarP(&f.size, "page-size", "n", 0, "show this many (default 20)")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		word, accepted := sqlWords[name]
		if !accepted {
			return pflag.NormalizedName(name)
		}
		a.typed.flags[word.key] = "--" + name
		return pflag.NormalizedName(word.flag)
	})
	flags.BoolVar(&f.all, "all", false, "export the whole result, as csv, jsonl, parquet or arrow")
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file`, whose extension is the default format; .xlsx and .html hold the whole result")
	flags.BoolVar(&f.raw, "raw", false, "in CSV, don't escape text that a spreadsheet would run as a formula")
	flags.BoolVar(&f.explain, "explain", false, "print the SQL and its parameters, and stop")
}

var conditionPath = regexp.MustCompile(`^(?:filter(?:\.all\[(\d+)\])?|(having)\[(\d+)\])$`)

// label names a condition as it was typed, if it was.
func (f *pagedFlags) label(path string) string {
	if found := conditionPath.FindStringSubmatch(path); found != nil {
		typed := map[string][]string{"": f.where, "having": f.having}[found[2]]
		if i, _ := strconv.Atoi(found[1] + found[3]); i < len(typed) {
			return typed[i]
		}
	}
	return path
}

// asked returns what is needed to word the answer to a request.
func (f *pagedFlags) asked(req query.Paged) render.Asked {
	return render.AskedBy(req, f.label)
}
