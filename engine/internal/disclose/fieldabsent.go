package disclose

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 120, evenIfEmpty: true, apply: fieldsAbsent}) }

// fieldsAbsent names the fields that some members of a union lack.
func fieldsAbsent(s subject) []step {
	var steps []step
	for _, absence := range s.Absent {
		n := say{Code: result.FieldAbsent, Field: absence.Fields[0], Entity: absence.From[0]}
		n.Fields, n.FieldsCount = result.Bounded(absence.Fields)
		n.Parts = message.Fact("The rows from %s lack %s, and have nulls there", catalog.Quote(strings.Join(absence.From, ", ")), catalog.Quote(strings.Join(absence.Fields, ", "))).
			Fix("if a field has another name there, give it this one with %s in %s", message.Compute, message.AnEarlierEntry)
		steps = append(steps, n)
	}
	return steps
}
