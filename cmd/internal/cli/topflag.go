package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

var (
	topRowsPhrasing = phrasing{flag: "--top", form: "N [per FIELD,…] by FIELD [asc] [no-ties]", clauses: []string{"per", "by"}, switches: []string{"asc", "desc", "no-ties"}}
	topKeyPhrasing  = phrasing{flag: "--top", form: "N [KEY | per KEY,…] [by MEASURE]", clauses: []string{"per", "by"}}
)

// readTop reads a phrase that starts with a count. rest is what follows that in its head.
func readTop(form phrasing, text string) (n int, rest string, said phrase, err error) {
	if said, err = form.read(text); err != nil {
		return 0, "", nil, err
	}
	count, rest, _ := strings.Cut(said[""], " ")
	if n, err = strconv.Atoi(count); err != nil || n < 1 {
		return 0, "", nil, form.refuse(text, "must start with a whole number from 1")
	}
	return n, bare(rest), said, nil
}

// topRows reads the --top of query, which ranks by the one field of --sort unless it names its own.
func (s syntax) topRows(text string, req *query.Rows) error {
	n, rest, said, err := readTop(topRowsPhrasing, text)
	if err != nil {
		return err
	}
	by := query.Order{Field: bare(said["by"]), Direction: query.Descending}
	switch {
	case rest != "":
		return topRowsPhrasing.refuse(text, "has "+catalog.Quote(rest)+" after its number")
	case by.Field == "" && len(req.OrderBy) == 1:
		by = req.OrderBy[0]
	case by.Field == "":
		return badUsage("--top needs a field to rank by").Fix("write --top '%s by FIELD', or use -n for the first rows", text)
	}
	if said.has("asc") {
		by.Direction = query.Ascending
	} else if said.has("desc") {
		by.Direction = query.Descending
	}
	req.TopPer = query.TopPer{Per: s.bareNames(said["per"]), By: by.Field, Direction: by.Direction, N: n}
	if said.has("no-ties") {
		req.TopPer.Ties = "drop"
	}
	if req.OrderBy == nil {
		for _, field := range req.TopPer.Per {
			req.OrderBy = append(req.OrderBy, query.Order{Field: field})
		}
		req.OrderBy = append(req.OrderBy, by)
	}
	return nil
}

// largestFirst sorts the groups of a lone key by the measure of its top, unless they have an order or a pivot.
func (r reader) largestFirst(req *query.Groups) {
	if len(req.GroupBy) != 1 || req.OrderBy != nil || req.Pivot != "" {
		return
	}
	sorted := *req
	sorted.OrderBy = []query.Order{{Field: cmp.Or(req.GroupBy[0].Top.By, firstMeasure(*req)), Direction: query.Descending}}
	if r.binds(sorted, "orderBy") {
		*req = sorted
	}
}

// topKey reads the --top of aggregate. Unless it names a key, it is for the only one that could be meant.
func topKey(text string, req *query.Groups) error {
	n, name, said, err := readTop(topKeyPhrasing, text)
	if err != nil {
		return err
	}
	if said.has("per") {
		return nil // it waits for the measures, in topWithin
	}
	var names []string
	var fit []int
	for i, key := range req.GroupBy {
		names = append(names, keyName(key))
		couldBeMeant := len(req.GroupBy) == 1 || !hasBuckets(key) && !strings.EqualFold(keyName(key), req.Pivot)
		if name == "" && couldBeMeant || strings.EqualFold(keyName(key), name) {
			fit = append(fit, i)
		}
	}
	switch {
	case names == nil:
		return badUsage("--top keeps the largest values of a key, and there is none").Fix("add --by KEY")
	case len(fit) != 1 && name != "":
		return badUsage("--top names %s, which is not a key of --by", catalog.Quote(name)).Suggest(name, names)
	case len(fit) != 1:
		return badUsage("--top could mean any of the keys %s", strings.Join(names, ", ")).Fix("name one, as in --top '%d %s'", n, names[0])
	}
	req.GroupBy = slices.Clone(req.GroupBy)
	req.GroupBy[fit[0]].Top = query.Top{N: n, By: bare(said["by"])}
	return nil
}

// firstMeasure is what the answer will call its first measure.
func firstMeasure(req query.Groups) string {
	if len(req.Measures) == 0 {
		return "count"
	}
	first := req.Measures[0]
	return cmp.Or(first.As, bare(first.Formula), strings.TrimSuffix(string(first.Function)+"_"+first.Field, "_"))
}

// topWithin reads a --top that has per. It keeps the best groups for each value of some keys, with their ties, and drops the rest.
func (r reader) topWithin(text string, req *query.Groups) error {
	n, rest, said, err := readTop(topKeyPhrasing, text)
	if err != nil || !said.has("per") {
		return err
	}
	switch {
	case rest != "":
		return topKeyPhrasing.refuse(text, "has both a key and per")
	case req.Pivot != "" || req.Subtotals:
		return badUsage("--top with per drops groups, so it takes no --pivot or --subtotals").Fix("--save it, and ask that of the view")
	}
	var names, per []string
	for _, key := range req.GroupBy {
		names = append(names, keyName(key))
	}
	var order []query.Order
	for _, name := range r.bareNames(said["per"]) {
		if !among(names, name) {
			return badUsage("--top is per %s, which is not a key of --by", catalog.Quote(name)).Fix("add it with --by")
		}
		per, order = append(per, inFormula(name)), append(order, query.Order{Field: name})
	}
	if len(per) >= len(names) {
		return badUsage("--top is per every key, so there is nothing to rank").Fix("add --by for what is to be ranked")
	}
	by := cmp.Or(bare(said["by"]), firstMeasure(*req))
	r.typed[fmt.Sprintf("having[%d]", len(req.Having))] = "--top"
	req.Having = append(req.Having, query.Filter{Formula: fmt.Sprintf("rank(%s per %s) <= %d", inFormula(by), strings.Join(per, ", "), n)})
	if req.OrderBy == nil {
		req.OrderBy = slices.Concat(order, []query.Order{{Field: by, Direction: query.Descending}})
	}
	return nil
}

func inFormula(name string) string { return "[" + strings.ReplaceAll(name, "]", "]]") + "]" }
