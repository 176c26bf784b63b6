package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// selectionFlags say which rows a question is about, and in what order.
type selectionFlags struct {
	pagedFlags
	sort, compute []string
	asOf          string
	calendar      query.Calendar
	stages        stageFlags
	save          saveFlags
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
	a.takesStages(cmd, &f.stages)
	a.takesSave(cmd, &f.save)
	complete(cmd, "where", a.completing(offerWhere))
	complete(cmd, "filter", a.completing(offerFormula))
	complete(cmd, "compute", a.completing(offerFormula))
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
	if err := cmp.Or(nameEntity(&s.Entity, args), f.stages.addUnion(s)); err != nil {
		return syntax{}, err
	}
	words := syntaxOf(e, *s)
	err := cmp.Or(f.stages.apply(words, s), f.narrow(words, &s.Filter))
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
