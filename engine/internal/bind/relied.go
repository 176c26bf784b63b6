package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Relied is what a request has taken from candor.yaml.
type Relied struct {
	// Definitions holds each formula, view and cleaning that it used, by name.
	Definitions map[string]string
	// Unseen holds those that a row filter or an exclude used.
	Unseen  []map[string]string
	Caveats []Caveat
	// Broken are the named fields that it would have had, if they bound.
	Broken []Defined

	used map[usedName]bool
}

// Uses reports whether the answer depends on a field.
func (r Relied) Uses(e *catalog.Entity, field string) bool { return r.used[usedName{e.Name, field}] }

// Caveat is one that bears on an answer.
type Caveat struct {
	catalog.Caveat
	Entity *catalog.Entity
}

// usedName is a field or a definition of an entity.
type usedName struct{ entity, name string }

// relyOn records a definition of an entity, or with none a view. Its key names the entity only if another has that name too.
func (b *binder) relyOn(e *catalog.Entity, name, text string) {
	if b.input.Definitions == nil {
		b.input.Definitions = map[string]string{}
	}
	if e != nil {
		b.used[usedName{e.Name, name}] = true
		if have, taken := b.input.Definitions[name]; taken && have != text {
			name = e.Name + "." + name
		}
	}
	b.input.Definitions[name] = text
}

// touch records that the answer depends on some values.
func (b *binder) touch(values ...*ir.Value) {
	for _, v := range values {
		for _, source := range v.Sources {
			b.used[usedName{source.Entity.Name, source.Field.Name}] = true
			if cleaning := source.Field.Cleaning; cleaning != nil {
				b.relyOn(source.Entity, source.Field.Name, cleaning.String())
			}
		}
	}
}

// sumUp lists the caveats that bear on what has been used.
func (b *binder) sumUp() {
	b.input.used = b.used
	told := map[string]bool{}
	for _, e := range b.input.Reads {
		for _, c := range b.caveats(e) {
			used := func(name string) bool { return b.used[usedName{e.Name, name}] }
			if !told[e.Name] && (c.Fields == nil || slices.ContainsFunc(c.Fields, used)) {
				b.input.Caveats = append(b.input.Caveats, Caveat{c, e})
			}
		}
		told[e.Name] = true
	}
}

// Caveats lists those of an entity that name nothing withheld, with the catalog's spelling of each name.
func Caveats(ctx Context, e *catalog.Entity) []catalog.Caveat { return newBinder(ctx).caveats(e) }

func (b *binder) caveats(e *catalog.Entity) (seen []catalog.Caveat) {
	for _, c := range e.Caveats {
		spelled, hidden := catalog.Caveat{Text: c.Text}, false
		for _, name := range c.Fields {
			f, err := e.Field(name)
			switch d := e.Definition(name); {
			case err == nil:
				name = f.Name
			case err.Code == catalog.RedactedField:
				hidden = true
			case d != nil:
				name, hidden = d.Name, hidden || b.try(b.View, e, *d).Hidden()
			}
			spelled.Fields = append(spelled.Fields, name)
		}
		if !hidden {
			seen = append(seen, spelled)
		}
	}
	return seen
}
