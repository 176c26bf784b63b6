package meaning

import (
	"context"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/shell"
)

// Partners says how an entity's rows fare by a relationship.
type Partners struct {
	// Rows is the sum of the next three.
	Rows    int64 `json:"rows"`
	Matched int64 `json:"matchedRows"`
	// Unmatched rows have a key that no partner has, and Keyless ones a null in theirs.
	Unmatched int64 `json:"unmatchedRows"`
	Keyless   int64 `json:"keylessRows"`
	// Excluded counts those that the entity's exclude leaves out. They are not among Rows.
	Excluded int64 `json:"excludedRows,omitempty"`
}

// countPartners follows a relationship as a request would, and refuses one that no request could follow.
func countPartners(ctx context.Context, d *draft, name string, from, to end) (Partners, error) {
	e, err := d.asOwner(func(conf *catalog.EntityConfig) { conf.Operators = nil }) // they may forbid the test for null
	if err != nil {
		return Partners{}, err
	}
	defer e.Close()
	page, err := e.Aggregate(ctx, query.Groups{
		Selection: query.Selection{Entity: from.Name},
		Measures:  []query.Measure{countWith("keyed", from.names()...), countWith("matched", name+"."+to.keys[0].Name)},
	})
	if err != nil && catalog.AsError(err).Code == catalog.AmbiguousRelationship {
		return Partners{}, notUnique(from, to)
	} else if err != nil {
		return Partners{}, err
	}
	keyed, _ := strconv.ParseInt(page.Rows[0].Values[0].Text, 10, 64) // a count is a whole number
	matched, _ := strconv.ParseInt(page.Rows[0].Values[1].Text, 10, 64)
	for i, own := range from.keys {
		if theirs := to.keys[i]; matched == 0 && keyed > 0 && own.Type.Kind != theirs.Type.Kind {
			return Partners{}, refusal("No row finds a partner: %s is of type %s, and %s of type %s", catalog.Quote(own.Name), own.Type.Kind, catalog.Quote(theirs.Name), theirs.Type.Kind).
				Fix("name other fields, or load one again with --type")
		}
	}
	rows := page.Population.EntityRows
	return Partners{Rows: rows, Matched: matched, Unmatched: keyed - matched, Keyless: rows - keyed, Excluded: page.Population.ExcludedRows}, nil
}

// countWith counts the rows in which none of some fields is null.
func countWith(as string, fields ...string) query.Measure {
	m := query.Measure{As: as, Function: "count"}
	for _, field := range fields {
		m.Where = append(m.Where, query.Filter{Field: field, Operator: query.IsNotNull})
	}
	return m
}

func notUnique(from, to end) error {
	failure := catalog.Errorf(catalog.AmbiguousRelationship, "Some rows of %s share %s, so a row of %s could have several partners",
		catalog.Quote(to.Name), catalog.Quote(to.String()[len(to.Name)+1:]), catalog.Quote(from.Name))
	if from.unique() {
		return failure.Fix("use %s instead, which also gives a way back", shell.Words("candor", "link", to.String(), from.String()))
	}
	repeats := []string{"candor", "aggregate", to.Name}
	for _, key := range to.names() {
		repeats = append(repeats, "--by", key)
	}
	return failure.Fix("see the repeats with %s and mend them, or add more fields after commas", shell.Words(slices.Concat(repeats, []string{"--having", "count>1"})...))
}
