package bind

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// with binds a request's named results, and returns them as understood.
func (b *binder) with(entries []query.Entry) ([]query.Entry, error) {
	if len(entries) > query.MaxEntries {
		return nil, catalog.Errorf(catalog.LimitExceeded, "with may have %d entries", query.MaxEntries).Fix("split the request").At("with")
	}
	view := b.View
	var applied []query.Entry
	for i, entry := range entries {
		path := index("with", i)
		if err := b.checkEntry(entry, path); err != nil {
			return nil, err
		}
		b.startQuery(entry.As, path+".")
		understood, err := b.entry(entry, entries[:i])
		if _, waiting := errors.AsType[*Pending](err); waiting {
			return nil, err
		} else if err != nil {
			failure := *catalog.AsError(err)
			return nil, failure.At(strings.TrimSuffix(path+"."+failure.Path, "."))
		}
		applied = append(applied, understood)
		b.View = view
	}
	b.startQuery("", "")
	return applied, nil
}

func (b *binder) startQuery(name, path string) {
	b.query = &Query{Name: name, Path: path, Clock: b.clock, Upstream: b.query.Upstream}
	clear(b.spelled)
}

func (b *binder) checkEntry(entry query.Entry, path string) error {
	_, taken := b.entries()
	refuse := func(key, fact, fix string) error {
		return catalog.Errorf(catalog.InvalidRequest, "%s", fact).Fix("%s", fix).At(path + "." + key)
	}
	_, hidden := b.View.Name(entry.As)
	switch {
	case hidden == nil:
		return refuse("as", catalog.Quote(entry.As)+" is the name of an entity", "give the result another")
	case entry.With != nil:
		return refuse("with", "An entry has no with of its own", "put its entries before it in the request's")
	case entry.PageSize != 0 || entry.PageToken != "" || entry.Shape != "":
		return refuse("pageSize", "An entry has no pages", "to keep only its first rows, give orderBy and limit")
	case entry.Totals && !entry.Subtotals:
		return refuse("totals", "An entry has no envelope to hold totals", "use subtotals, which adds them as rows, or ask for totals in the request itself")
	case entry.Limit < 0:
		return refuse("limit", "limit must be at least 1", "leave it out to keep every row")
	case entry.Union != nil && entry.Entity != "":
		return refuse("union", "An entry reads an entity or a union", "list the entity in union")
	case entry.Label != "" && entry.Union == nil:
		return refuse("label", "Only a union has a label", "to add a constant field, use compute")
	case entry.Fields != nil && aggregates(entry):
		return refuse("fields", "The fields of an aggregate are its keys and measures", "leave fields out")
	}
	return checkAs(entry.As, path, taken)
}

func aggregates(entry query.Entry) bool {
	return len(entry.GroupBy)+len(entry.Measures)+len(entry.Derive)+len(entry.Having) > 0 || entry.FillGaps || entry.Subtotals || entry.Pivot != ""
}

// entry binds one named result.
func (b *binder) entry(entry query.Entry, earlier []query.Entry) (applied query.Entry, err error) {
	outer := b.clock
	defer b.leaveCalendar(b.dating, entry.Calendar, &applied.Selection)
	if err := b.adopt(entry.Calendar, entry.TimeZone); err != nil {
		return applied, err
	}
	if entry.AsOf != "" {
		b.View = b.View.Fork()
		if err := b.readAsOf(RootEntity(firstRead(entry), earlier), entry.AsOf); err != nil {
			return applied, err
		}
	}
	applied = query.Entry{As: entry.As, Label: entry.Label, Limit: entry.Limit}
	var from *Relation
	if entry.Union != nil {
		from, applied.Union, err = b.union(entry)
	} else {
		from, err = b.subject(entry.Entity)
	}
	if err != nil {
		return applied, err
	}
	var s *selection
	if aggregates(entry) {
		s, applied.Groups, err = b.groups(from, entry.Groups)
	} else {
		var rows query.Rows
		b.query.passesOn = entry.Fields == nil && b.clock == outer
		s, rows, err = b.rows(from, query.Rows{Selection: entry.Selection, Fields: entry.Fields, Paging: entry.Paging})
		applied.Selection, applied.Fields, applied.Paging = rows.Selection, rows.Fields, rows.Paging
	}
	if err != nil {
		return applied, err
	}
	if entry.Union == nil {
		applied.Entity = from.Name
	}
	b.query.Limit = entry.Limit
	b.results = append(b.results, b.share(s, entry.Fields == nil))
	return applied, nil
}

func firstRead(entry query.Entry) string {
	if len(entry.Union) > 0 {
		return entry.Union[0]
	}
	return entry.Entity
}

// RootEntity follows a name through a request's results, to the entity that the first of them reads.
func RootEntity(name string, entries []query.Entry) string {
	for _, entry := range slices.Backward(entries) {
		if strings.EqualFold(entry.As, name) {
			name = cmp.Or(firstRead(entry), name)
		}
	}
	return name
}

// subject opens what a query is about.
func (b *binder) subject(name string) (*Relation, error) {
	from, err := b.source(name, "entity")
	if err != nil {
		return nil, err
	}
	return b.open(from, "")
}
