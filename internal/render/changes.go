package render

import (
	"encoding/json"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// tabulateChanges gives a line to each row that was added or removed, and to each field that changed.
func tabulateChanges(p *result.Page) Table {
	t := Table{Headers: []string{"change", "key", "what"}}
	var applied query.Changes
	if json.Unmarshal(p.Applied, &applied) == nil && len(applied.Key) > 0 {
		t.Headers[1] = strings.Join(applied.Key, ", ")
	}
	for _, row := range p.Rows {
		change, key, before, after := row.Values[0].Text, cells(row.Values[1]), cells(row.Values[2]), cells(row.Values[3])
		var keys, values []string
		for _, field := range p.Types {
			was, had := before[field.Name]
			now, has := after[field.Name]
			switch value, isKey := key[field.Name]; {
			case isKey:
				keys = append(keys, Text(value))
			case had && has:
				values = append(values, field.Name+": "+Text(was)+" → "+Text(now))
			case had:
				values = append(values, field.Name+"="+Text(was))
			case has:
				values = append(values, field.Name+"="+Text(now))
			}
		}
		if change != "changed" {
			values = []string{strings.Join(values, " ")}
		}
		for _, what := range values {
			t.Rows, change, keys = append(t.Rows, []string{change, strings.Join(keys, ", "), what}), "", nil
		}
	}
	return t
}

// cells reads a json value that is an object.
func cells(v catalog.Value) (members map[string]catalog.Value) {
	_ = json.Unmarshal([]byte(v.Text), &members) // null has none, nor has one that was cut
	return members
}
