package meaning

import (
	"slices"

	"github.com/candor/candor/cmd/internal/yamledit"
)

// patch is a text under several edits. After one fails, the rest do nothing.
type patch struct {
	text string
	err  error
}

// place is the keys that lead to a setting.
type place []string

// placeOf is where an entity has a field, filter, measure or relationship.
func placeOf(entity, kind, name string) place { return place{"entities", entity, kind + "s", name} }

func (at place) key(name string) place { return append(slices.Clip(at), name) }

func (p *patch) set(at place, v yamledit.Value) {
	if p.err == nil {
		p.text, p.err = yamledit.Set(p.text, at, v)
	}
}

func (p *patch) remove(at place) {
	if p.err == nil {
		p.text, p.err = yamledit.Delete(p.text, at)
	}
}

// update changes a text setting, if it differs. An empty one is absent.
func (p *patch) update(at place, from, to string) {
	switch to {
	case from:
	case "":
		p.remove(at)
	default:
		p.set(at, yamledit.Text(to))
	}
}

// with adds a text setting to a new mapping, unless it is empty.
func with(m yamledit.Mapping, key, text string) yamledit.Mapping {
	if text == "" {
		return m
	}
	return append(m, yamledit.Entry{Key: key, Value: yamledit.Text(text)})
}
