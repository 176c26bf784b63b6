package marks

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// AddPeriod takes in a row's marks on its period.
func (t *Tally) AddPeriod(p *result.Page, row result.Row) {
	from, through := note(p, row, result.DataFromNote), note(p, row, result.DataThroughNote)
	if from.IsNull() && through.IsNull() {
		return
	}
	// The period is the first dated key that the request put in buckets, or else the first dated key.
	var period catalog.Value
	for i, value := range row.Values[:min(len(t.keys), len(row.Values))] {
		if !value.Kind.Dated() {
			continue
		}
		if !t.isPlainKey(p.Columns[i].Name) {
			period = value
			break
		}
		period = cmp.Or(period, value)
	}
	t.Period(period, from, through)
}

func (t *Tally) isPlainKey(name string) bool {
	return slices.ContainsFunc(t.keys, func(key query.Group) bool {
		return key.Grain == "" && !strings.Contains(key.Formula, "(") && strings.EqualFold(cmp.Or(key.As, key.Field, strings.Trim(key.Formula, "[]`")), name)
	})
}

// AddCSV takes in all that a row loses as a line of CSV.
func (t *Tally) AddCSV(p *result.Page, row result.Row, raw bool) {
	t.AddPeriod(p, row)
	if why := note(p, row, result.NullBecauseNote); !why.IsNull() {
		var reasons map[string]result.Reason
		_ = json.Unmarshal([]byte(why.Text), &reasons) // the engine wrote it
		for column, reason := range reasons {
			t.Null(column, reason, 1)
		}
	}
	for i, value := range row.Values {
		if !raw && runs(value) {
			t.Escaped(p.Columns[i].Name, 1)
		}
	}
}

func note(p *result.Page, row result.Row, name string) catalog.Value {
	if i := slices.Index(p.Notes, name); i >= 0 {
		return row.Notes[i]
	}
	return catalog.Value{}
}
