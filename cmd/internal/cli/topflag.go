package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

var (
	topRowsPhrasing = phrasing{flag: "--top", form: "N [per FIELD,…] by FIELD [asc] [no-ties]", clauses: []string{"per", "by"}, switches: []string{"asc", "desc", "no-ties"}}
	topKeyPhrasing  = phrasing{flag: "--top", form: "N [KEY] [by MEASURE]", clauses: []string{"per", "by"}}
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
	first := query.Measure{Function: "count"}
	if len(req.Measures) > 0 {
		first = req.Measures[0]
	}
	unnamed := strings.TrimSuffix(string(first.Function)+"_"+first.Field, "_")
	sorted := *req
	sorted.OrderBy = []query.Order{{Field: cmp.Or(req.GroupBy[0].Top.By, first.As, bare(first.Formula), unnamed), Direction: query.Descending}}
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
		return badUsage("--top ranks a key's values over all the rows, so it takes no per").
			Fix("for the best within each, use --having 'rank(MEASURE per %s) <= %d'", said["per"], n)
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
