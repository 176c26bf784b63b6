package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// groupFlags are aggregate's own. Each has a short form, such as month:day or count>10, and is a
// formula where that does not bind. Only the engine can tell: a name may hold any character, and
// whether revenue>cost compares with a value or a measure depends on the type of revenue.
type groupFlags struct {
	selectionFlags
	shape                     shapeFlags
	by, measures, derive, per []string
}

func (a *app) takesGroups(cmd *cobra.Command, g *groupFlags) {
	a.takesSelection(cmd, &g.selectionFlags)
	a.takesShape(cmd, &g.shape)
	flags := cmd.Flags()
	flags.StringArrayVarP(&g.by, "by", "b", nil, "group by this `key`; repeat it for more")
	flags.StringArrayVarP(&g.measures, "measure", "m", nil, "a `measure` of each group; repeat it for more (default count)")
	flags.StringArrayVar(&g.derive, "derive", nil, "a value from measures, as `name=formula` or name=op:arg,arg")
	flags.StringArrayVar(&g.per, "per", nil, "work out shares, ranks and changes apart for each value of these `keys`")
	flags.StringArrayVar(&g.having, "having", nil, "a `condition` or formula that groups must meet")
	complete(cmd, "by", a.completing(offerKey))
	complete(cmd, "measure", a.completing(offerMeasure))
	complete(cmd, "derive", a.completing(offerOfGroups))
	complete(cmd, "having", a.completing(offerOfGroups))
	complete(cmd, "per", a.completing(offerSort))
	complete(cmd, "sort", a.completing(offerSort))
}

// groupsRequest builds the request that the command line spells.
func (a *app) groupsRequest(ctx context.Context, e *engine.Engine, g *groupFlags, args []string) (query.Groups, error) {
	req, err := given[query.Groups](a, g.requestFlags)
	if err != nil {
		return req, err
	}
	words, err := g.apply(e, args, &req.Selection, &req.Paging)
	if err != nil {
		return req, err
	}
	a.doubtWhere(ctx, e, words, g.where, req.Selection)
	if err := g.group(reader{words, binder(ctx, e), a.typed.flags}, &req); err != nil {
		return req, err
	}
	a.doubtHaving(words, g.having, req)
	return req, nil
}

// reader reads the flags of one request.
type reader struct {
	syntax
	// binds reports whether a request has no fault under one of its keys.
	binds func(req query.Groups, key string) bool
	// typed takes the flag that filled a place, where that is not the usual one.
	typed map[string]string
}

func binder(ctx context.Context, e *engine.Engine) func(query.Groups, string) bool {
	return func(req query.Groups, key string) bool {
		err := e.Validate(ctx, req)
		return err == nil || firstKey(catalog.AsError(err).Path) != key
	}
}

// group adds the flags to a request, in the order in which their names come to be.
func (g *groupFlags) group(r reader, req *query.Groups) error {
	sofar := *req
	sofar.Measures, sofar.Derive, sofar.Having, sofar.FillGaps, sofar.Paging = nil, nil, nil, false, query.Paging{}
	// A top, a range and a pivot need parts that a trial does not have yet.
	sofar.GroupBy, sofar.Pivot = slices.Clone(req.GroupBy), ""
	for i := range sofar.GroupBy {
		key := &sofar.GroupBy[i]
		key.Top, key.From, key.To = query.Top{}, query.Literal{}, query.Literal{}
	}
	for _, flag := range g.by {
		sofar.GroupBy = append(sofar.GroupBy, r.keys(sofar).list(flag)...)
	}
	pivot, err := g.shape.addPivot(r, &sofar)
	if err != nil {
		return err
	}
	sofar.Measures = req.Measures
	for _, flag := range g.measures {
		sofar.Measures = append(sofar.Measures, r.measuresOf(sofar).list(flag)...)
	}
	copy(sofar.GroupBy, req.GroupBy)
	sofar.Derive, sofar.Pivot, sofar.FillGaps = req.Derive, cmp.Or(pivot, req.Pivot), req.FillGaps
	if err := g.shape.apply(r, &sofar); err != nil {
		return err
	}
	for _, flag := range g.derive {
		derived := r.derived(sofar, r.names(g.per)).one(flag)
		if derived[0].Formula != "" && len(g.per) > 0 {
			return badUsage("--per does not reach into a formula").Fix("write it inside the call, as in rank(revenue per region)")
		}
		sofar.Derive = append(sofar.Derive, derived...)
	}
	var tests []query.Filter
	for _, flag := range g.having {
		test, err := r.having(sofar, flag)
		if err != nil {
			return err
		}
		tests = append(tests, test)
	}
	sofar.Having, sofar.Paging = slices.Concat(tests, req.Having), req.Paging
	*req = sofar
	if g.shape.top == "" {
		return nil
	}
	r.largestFirst(req)
	return r.topWithin(g.shape.top, req)
}
