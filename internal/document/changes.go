package document

import (
	"encoding/json"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/marks"
)

// changesTable has a row for each change: its kind, its key, and the fields compared.
func changesTable(p *result.Page) *table {
	var applied query.Changes
	_ = json.Unmarshal(p.Applied, &applied) // with no key, every field is compared
	isKey := map[string]bool{}
	for _, name := range applied.Key {
		isKey[name] = true
	}
	t := &table{marks: marks.New(nil), columns: []column{{Column: result.Column{Name: "change", Kind: catalog.String}}}}
	var compared []column
	for _, field := range p.Types {
		if isKey[field.Name] {
			t.columns = append(t.columns, column{Column: field})
		} else {
			compared = append(compared, column{Column: field, compared: true, amount: field.Kind != catalog.Integer})
		}
	}
	t.keys = len(t.columns)
	t.columns = append(t.columns, compared...)
	return t
}

func (t *table) changeRow(item result.Row) row {
	key, before, after := membersOf(item.Values[1].Text), membersOf(item.Values[2].Text), membersOf(item.Values[3].Text)
	r := row{cells: []cell{{value: item.Values[0]}}}
	var changed []string
	for _, c := range t.columns[1:] {
		now, has := after[c.Name]
		if value, isKey := key[c.Name]; isKey {
			r.cells = append(r.cells, cell{value: typed(value, c.Kind)})
			continue
		}
		next := cell{value: typed(now, c.Kind), absent: !has}
		if was, had := before[c.Name]; had {
			next.before = new(typed(was, c.Kind))
		}
		if has && next.before != nil {
			changed = append(changed, c.Name)
		}
		r.cells = append(r.cells, next)
	}
	if changed != nil {
		r.note = "changed: " + strings.Join(changed, ", ")
	}
	return r
}
