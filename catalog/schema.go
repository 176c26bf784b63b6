package catalog

import (
	"github.com/candor/candor/internal/message"
)

// SchemaChange is a field that differs between two snapshots. Before is empty
// for a field that was added, and After for one that was removed.
type SchemaChange struct {
	Field string `json:"field"`
	// Change is added, removed or retyped.
	Change string `json:"change"`
	Before Kind   `json:"before,omitempty"`
	After  Kind   `json:"after,omitempty"`
}

// SchemaChanges lists the fields that are new or of a new kind, then those that are gone.
func SchemaChanges(before, after []StoredField) []SchemaChange {
	changes, gone := []SchemaChange{}, make(map[string]Kind, len(before))
	for _, f := range before {
		gone[f.Name] = f.Type.Kind
	}
	for _, f := range after {
		if was := gone[f.Name]; was == "" {
			changes = append(changes, SchemaChange{Field: f.Name, Change: "added", After: f.Type.Kind})
		} else if was != f.Type.Kind {
			changes = append(changes, SchemaChange{Field: f.Name, Change: "retyped", Before: was, After: f.Type.Kind})
		}
		delete(gone, f.Name)
	}
	for _, f := range before {
		if gone[f.Name] != "" {
			changes = append(changes, SchemaChange{Field: f.Name, Change: "removed", Before: f.Type.Kind})
		}
	}
	return changes
}

// Notice reports the change on the later snapshot.
func (c SchemaChange) Notice() Notice {
	said := message.Fact("%s was %s in the previous snapshot and is now %s", Quote(c.Field), c.Before, c.After).
		Fix("check any question that relies on its type")
	if c.Before == "" {
		said = message.Fact("%s is new since the previous snapshot", Quote(c.Field))
	} else if c.After == "" {
		said = message.Fact("%s was in the previous snapshot and is now gone", Quote(c.Field))
	}
	return Notice{Code: SchemaChanged, Field: c.Field, Message: said.String()}
}
