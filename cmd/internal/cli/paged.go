package cli

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/candor/candor/cmd/internal/render"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// pagedFlags are those of the commands whose answer is rows.
type pagedFlags struct {
	requestFlags
	size              int
	all, raw, explain bool
	output            string
	// where, filter and having are as they were typed, to name conditions in notices.
	where, filter, having []string
}

// sqlWords are accepted for flags, from people whose fingers know SQL.
var sqlWords = map[string]string{"limit": "page-size", "order-by": "sort", "group-by": "by", "select": "fields"}

func (a *app) takesPaged(cmd *cobra.Command, f *pagedFlags) {
	a.takesRequest(cmd, &f.requestFlags)
	a.takesFormat(cmd, "jsonl", "csv", "markdown", "parquet", "arrow")
	flags := cmd.Flags()
	flags.IntVarP(&f.size, "page-size", "n", 0, "show this many (default 20)")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(sqlWords[name], name))
	})
	flags.BoolVar(&f.all, "all", false, "export the whole result, as csv, jsonl, parquet or arrow")
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file`, whose extension is the default format")
	flags.BoolVar(&f.raw, "raw", false, "in CSV, don't escape text that a spreadsheet would run as a formula")
	flags.BoolVar(&f.explain, "explain", false, "print the SQL and its parameters, and stop")
}

// selectionFlags say which rows a question is about, and in what order.
type selectionFlags struct {
	pagedFlags
	sort, compute []string
	asOf          string
	calendar      query.Calendar
}

func (a *app) takesSelection(cmd *cobra.Command, f *selectionFlags) {
	a.takesPaged(cmd, &f.pagedFlags)
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.where, "where", "w", nil, "a `condition` that rows must meet; repeat it for more")
	flags.StringArrayVar(&f.filter, "filter", nil, "a `formula` that rows must meet; repeat it for more")
	flags.StringArrayVar(&f.compute, "compute", nil, "give each row a value, as `name=formula`; repeat it for more")
	flags.StringArrayVar(&f.sort, "sort", nil, "sort by these `fields`; a leading - means descending")
	flags.StringVar(&f.asOf, "as-of", "", "read the snapshot with this id, or the newest at this `time`")
	takesCalendar(cmd, &f.calendar)
	complete(cmd, "where", a.completeFields)
	complete(cmd, "filter", a.completeFields)
	complete(cmd, "sort", a.completeMeasures)
}

const conditionsHelp = `
Conditions (--where):
  a=b  a!=b  'a<1'  'a<=1'  'a>1'  'a>=1'  'a>field(b)'
  a~text  'a!~text'  a^=start  'a$=end'    (these ignore case)
  'a in x,y'  'a not in x,y'  'a between 1,9'
  'a like x%'  'a not like x%'  'a is null'  'a is not null'

Formulas (--filter, --compute) are like SQL's expressions:
  "status != 'Cancelled' and (total > 100 or [Is Gift])"
  "size=if(total > 100, 'large', 'small')"  'share=total / sum(total per customerId)'
  candor describe ENTITY --format json lists the functions.`

// apply adds the flags to a request.
func (f *selectionFlags) apply(e *engine.Engine, args []string, s *query.Selection, p *query.Paging) (syntax, error) {
	if err := nameEntity(&s.Entity, args); err != nil {
		return syntax{}, err
	}
	words := syntaxOf(e, *s)
	err := f.narrow(words, &s.Filter)
	for _, text := range f.compute {
		as, formula := words.named(text)
		s.Compute = append(s.Compute, query.Compute{Derive: query.Derive{As: as, Formula: formula}})
	}
	s.AsOf, s.TimeZone = cmp.Or(f.asOf, s.AsOf), cmp.Or(f.calendar.TimeZone, s.TimeZone)
	s.Calendar = query.Calendar{WeekStart: f.calendar.WeekStart, FiscalYearStart: f.calendar.FiscalYearStart}.Or(s.Calendar)
	p.OrderBy, p.PageSize, p.PageToken = append(p.OrderBy, words.orders(f.sort)...), cmp.Or(f.size, p.PageSize), cmp.Or(f.pageToken, p.PageToken)
	return words, err
}

// narrow adds --where and --filter to a request's filter.
func (f *pagedFlags) narrow(words syntax, filter *query.Filter) error {
	all, err := words.conditions(f.where)
	for _, text := range f.filter {
		if strings.TrimSpace(text) == "" { // taken as absent, it would pass every row
			return badUsage("--filter is empty").Fix("give it a formula, or leave it out")
		}
		all = append(all, query.Filter{Formula: text})
	}
	if !filter.IsZero() {
		all = append(all, *filter)
	}
	if *filter = (query.Filter{All: all}); len(all) == 1 {
		*filter = all[0]
	}
	return err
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
	asked := render.Asked{Label: f.label}
	switch req := req.(type) {
	case query.Rows:
		asked.Noun, asked.Selection = "row", req.Selection
	case query.Groups:
		asked.Noun, asked.Groups = "group", req
	case query.Changes:
		asked.Noun, asked.Entity, asked.Filter = "change", req.Entity, req.Filter
	}
	return asked
}

// answer does with a request whatever the flags ask. fetch gets one page of it.
func (a *app) answer(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Paged, fetch func() (*result.Page, error)) error {
	a.request = req
	if err := a.settleFormat(f.output); err != nil {
		return err
	}
	switch {
	case f.print:
		return writeJSON(a.out, req)
	case f.explain:
		return a.explainSQL(ctx, e, req)
	case f.all:
		return a.export(ctx, e, f, req)
	case a.format == "parquet" || a.format == "arrow":
		return badUsage("%s holds a whole result", a.format).Fix("add --all")
	}
	page, err := fetch()
	if err != nil {
		return err
	}
	if err := spareSources(e, &page.Envelope, f.output); err != nil {
		return err
	}
	if err := a.toOutput(f.output, func(to render.Screen) error { return a.writePage(to, page, f) }); err != nil {
		return err
	}
	if a.format != "json" {
		a.aside().Disclosure(&page.Envelope, f.asked(req))
	}
	if a.format == "csv" {
		a.aside().Unfinished(page)
	}
	return nil
}

func (a *app) writePage(to render.Screen, page *result.Page, f *pagedFlags) error {
	switch a.format {
	case "json":
		return writeJSON(to, page)
	case "jsonl", "csv":
		return writeText(to, a.appendRows(nil, page, true, f.raw))
	}
	if len(page.Rows) > 0 {
		a.table(to, render.Tabulate(page, to.Width > 0))
	}
	return nil
}

func (a *app) appendRows(out []byte, page *result.Page, first, raw bool) []byte {
	if a.format == "csv" && first {
		out = result.AppendCSV(out, render.FlatHeader(page), raw)
	}
	for _, row := range page.Rows {
		if a.format == "csv" {
			out = result.AppendCSV(out, render.FlatRow(page, row), raw)
		} else {
			out = append(page.AppendRow(out, row), '\n')
		}
	}
	return out
}

func (a *app) explainSQL(ctx context.Context, e *engine.Engine, req query.Paged) error {
	explained, err := e.Explain(ctx, req)
	if err != nil {
		return err
	}
	return a.show(explained, func() {
		fmt.Fprintln(a.out, explained.SQL)
		for i, parameter := range explained.Parameters {
			fmt.Fprintf(a.out, "-- $%d = %q\n", i+1, parameter)
		}
	})
}

func (a *app) export(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Paged) error {
	a.format = cmp.Or(a.format, "csv")
	onTerminal, binary := f.output == "" && a.out.Width > 0, a.format == "parquet" || a.format == "arrow"
	switch {
	case !slices.Contains([]string{"csv", "jsonl", "parquet", "arrow"}, a.format):
		return badUsage("--all can't be written as %s", a.format).Fix("give --format csv, jsonl, parquet or arrow")
	case f.size != 0:
		return badUsage("--all exports every row, and -n only some").Fix("give one of them")
	case binary && onTerminal:
		return badUsage("%s is not text", a.format).Fix("give --output FILE, or pipe it")
	}
	var bar *render.Progress
	if !onTerminal {
		bar = a.err.Progress()
	}
	to := engine.Export{Format: a.format, Raw: f.raw, Progress: func(share float64) { bar.Set(a.format, "exporting", share) }}
	var envelope *result.Envelope
	write := func() (err error) {
		if envelope, err = e.Export(ctx, req, to); err != nil {
			return err
		}
		return spareSources(e, envelope, f.output)
	}
	var err error
	if _, changes := req.(query.Changes); !binary && (a.format == "jsonl" || changes || onTerminal) {
		err = a.toOutput(f.output, func(out render.Screen) error {
			var text []byte
			to.Each = func(page *result.Page) error {
				text = a.appendRows(text[:0], page, len(page.Rows) == 0, f.raw)
				return writeText(out, text)
			}
			return write()
		})
	} else {
		err = a.toFile(f.output, func(temp string) error {
			to.Path = temp
			return write()
		})
	}
	if bar.Stop(); err == nil {
		a.err.Disclosure(envelope, f.asked(req))
	}
	return err
}
