package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/marks"
	"github.com/candor/candor/internal/message"
)

// Name gives each column of Flat a name of its own that the format can hold, and says in the envelope which changed.
func (j Job) Name(format string) {
	spell, key := func(name string) string { return name }, func(name string) string { return name }
	why := "Two columns can't share a name"
	if format == "parquet" {
		spell, key = func(name string) string { return strings.ReplaceAll(name, "\x00", `\x00`) }, lowerASCII
		why = "In Parquet a name must differ from the others by more than case, and have no NUL"
	}
	// Candor's own columns, which come last, have the first claim. Names that can stay are settled before any is made up.
	var order, unsettled []int
	for i := range j.Flat {
		order = append(order, (i+len(j.Page.Columns))%len(j.Flat))
	}
	taken := map[string]bool{}
	for _, i := range order {
		if name := j.Flat[i].Name; spell(name) != name || taken[key(name)] {
			unsettled = append(unsettled, i)
		} else {
			taken[key(name)] = true
		}
	}
	slices.Sort(unsettled)
	var changes []string
	for _, i := range unsettled {
		old := j.Flat[i].Name
		name := spell(old)
		for n := 2; taken[key(name)]; n++ {
			name = fmt.Sprint(spell(old), "_", n)
		}
		taken[key(name)], j.Flat[i].Name = true, name
		changes = append(changes, catalog.Quote(old)+" is written as "+catalog.Quote(name))
	}
	if changes != nil {
		j.Page.Notify(result.Notice{Code: marks.ColumnRenamed, Parts: message.Fact("%s, so %s", why, marks.Listed(changes)).Fix("look for them under the new names")})
	}
}

// lowerASCII folds case as DuckDB does in a name.
func lowerASCII(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}
