package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine/query"
)

// shapeFlags lay groups out: which there are, which become columns, and what sums them up.
type shapeFlags struct {
	pivot, top, from, to        string
	fillGaps, totals, subtotals bool
}

func (a *app) takesShape(cmd *cobra.Command, f *shapeFlags) {
	flags := cmd.Flags()
	onceVar(cmd, &f.pivot, "pivot", "make a column of each value of this `key`")
	onceVar(cmd, &f.top, "top", "keep a key's `N` largest values and gather the rest; or 'N KEY by MEASURE', or 'N per KEY'")
	flags.BoolVar(&f.totals, "totals", false, "also give each measure over all the matching rows")
	flags.BoolVar(&f.subtotals, "subtotals", false, "add a row after each run of leading keys, and one for the whole")
	flags.BoolVar(&f.fillGaps, "fill-gaps", false, "add the empty periods or bins")
	onceVar(cmd, &f.from, "fill-from", "fill the gaps, from this `period` or bin on")
	onceVar(cmd, &f.to, "fill-to", "fill the gaps, up to this `period` or bin")
	complete(cmd, "pivot", a.completing(offerKey))
	complete(cmd, "top", a.completing(offerSort))
}

// keyName is what the answer will call a key.
func keyName(key query.Group) string { return cmp.Or(key.As, key.Field, bare(key.Formula)) }

func hasBuckets(key query.Group) bool {
	return key.Grain != "" || key.BinWidth.Text() != "" || key.Edges != nil || strings.HasPrefix(strings.ToLower(key.Formula), "startof(")
}

// addPivot returns the name of the key to pivot by, which it adds unless the request has it.
func (f shapeFlags) addPivot(r reader, req *query.Groups) (string, error) {
	named := func(name string) int {
		return slices.IndexFunc(req.GroupBy, func(key query.Group) bool { return strings.EqualFold(keyName(key), name) })
	}
	if f.pivot == "" || named(f.pivot) >= 0 {
		return f.pivot, nil
	}
	alone := *req
	alone.GroupBy = nil
	keys := r.keys(alone).list(f.pivot)
	if len(keys) != 1 {
		return "", badUsage("--pivot takes one key").Fix("make one of several with a formula, as in --pivot \"both=concat(a, ' ', b)\"")
	}
	key := keys[0]
	if i := named(keyName(key)); i < 0 || hasBuckets(key) && key.Grain != req.GroupBy[i].Grain {
		r.typed[fmt.Sprintf("groupBy[%d]", len(req.GroupBy))] = "--pivot"
		req.GroupBy = append(req.GroupBy, key)
	}
	return keyName(key), nil
}

// apply adds all but the pivot to a request that has its keys and measures.
func (f shapeFlags) apply(r reader, req *query.Groups) error {
	req.Totals, req.Subtotals = req.Totals || f.totals, req.Subtotals || f.subtotals
	req.FillGaps = req.FillGaps || f.fillGaps || f.from+f.to != ""
	if f.from+f.to != "" {
		if err := f.addRange(r, req); err != nil {
			return err
		}
	}
	if f.top == "" {
		return nil
	}
	return topKey(f.top, req)
}

// addRange gives the range to the one key that has gaps to fill.
func (f shapeFlags) addRange(r reader, req *query.Groups) error {
	var fit []int
	for i, key := range req.GroupBy {
		key.Top = query.Top{}
		if r.binds(query.Groups{Selection: req.Selection, GroupBy: []query.Group{key}, FillGaps: true}, "fillGaps") {
			fit = append(fit, i)
		}
	}
	if len(fit) > 1 { // buckets that a key makes itself go before those that came so
		fit = slices.DeleteFunc(fit, func(i int) bool { return !hasBuckets(req.GroupBy[i]) && req.GroupBy[i].Formula == "" })
	}
	if len(fit) != 1 {
		return badUsage("--fill-from and --fill-to need exactly one key of periods or bins").Fix("give one, as in --by month:FIELD")
	}
	if f.from != "" {
		req.GroupBy[fit[0]].From = query.Text(f.from)
	}
	if f.to != "" {
		req.GroupBy[fit[0]].To = query.Text(f.to)
	}
	return nil
}
