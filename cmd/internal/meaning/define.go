package meaning

import (
	"context"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/engine/query"
)

// Defining asks for a name for a formula.
type Defining struct {
	Entity, Name, Formula string
	// Description and Unit are nil to keep what the name has, and empty for none.
	Description, Unit *string
}

// Defined reports a definition.
type Defined struct {
	Edit
	Formula     string `json:"formula"`
	Description string `json:"description,omitempty"`
	Unit        string `json:"unit,omitempty"`
	// Previous is the formula that the name had.
	Previous string `json:"previousFormula,omitempty"`
}

// Define names a field, a filter or a measure, whichever the formula is. A fault in the formula has its position.
func Define(ctx context.Context, s *store.Store, asked Defining) (*Defined, error) {
	d := &definer{asked: asked}
	return &d.Defined, apply(ctx, s, d, &d.Edit)
}

type definer struct {
	Defined
	asked Defining
}

func (d *definer) propose(ctx context.Context, before *draft, p *patch) error {
	e, err := before.entity(d.asked.Entity)
	if err != nil {
		return err
	}
	if err := checkUnused(e, d.asked.Name); err != nil {
		return err
	}
	kind, err := kindOf(ctx, before, e.Name, d.asked.Formula)
	if err != nil {
		return secret(err)
	}
	key, conf := before.settings(e.Name)
	old := catalog.Definition{Name: spelledAs(conf.Fields, d.asked.Name)}
	d.Change = Added
	if found := e.Definition(d.asked.Name); found != nil {
		old, d.Change = *found, Replaced
	} else if settings, listed := conf.Fields[old.Name]; listed { // the file spoke of the field before it had a formula
		old.Kind, old.Description, old.Unit = catalog.NamedField, settings.Description, settings.Unit
	}
	if old.Kind == catalog.NamedField && kind == catalog.NamedFilter {
		kind = old.Kind // a field can be a condition, and keeps its settings so
	}
	d.Entity, d.Kind, d.Name, d.Formula, d.Previous = e.Name, string(kind), old.Name, d.asked.Formula, old.Formula.Text
	d.Description, d.Unit = orElse(d.asked.Description, old.Description), orElse(d.asked.Unit, old.Unit)
	if kind == catalog.NamedFilter {
		if d.Unit = ""; orElse(d.asked.Unit, "") != "" {
			return refusal("%s is a condition, which has no unit", catalog.Quote(d.Name)).Fix("leave out --unit")
		}
	}
	return d.write(p, key, old, conf.Fields[old.Name])
}

// write changes a definition where it stands, unless it is of another kind now. settings are its own, if it was a field.
func (d *definer) write(p *patch, entity string, old catalog.Definition, settings catalog.FieldConfig) error {
	at := placeOf(entity, d.Kind, d.Name)
	if string(old.Kind) == d.Kind {
		p.update(at.key("formula"), old.Formula.Text, d.Formula)
		p.update(at.key("description"), old.Description, d.Description)
		p.update(at.key("unit"), old.Unit, d.Unit)
		return nil
	}
	if settings != (catalog.FieldConfig{Formula: settings.Formula, Description: settings.Description, Unit: settings.Unit}) {
		return refusal("The field %s has settings that a %s can't take, such as a sensitivity", catalog.Quote(d.Name), d.Kind).
			Fix("choose another name, or remove it first with candor undefine")
	}
	p.set(at, with(with(with(nil, "formula", d.Formula), "description", d.Description), "unit", d.Unit))
	if old.Kind != "" {
		p.remove(placeOf(entity, string(old.Kind), old.Name))
	}
	return nil
}

func orElse(asked *string, otherwise string) string {
	if asked == nil {
		return otherwise
	}
	return strings.ToValidUTF8(*asked, "\uFFFD")
}

// checkUnused refuses the name of a stored field, whether that is its own or one that it was given.
func checkUnused(e *catalog.Entity, name string) error {
	stored := slices.Concat(e.FieldNames(), e.Redacted)
	if slices.ContainsFunc(stored, func(have string) bool { return strings.EqualFold(have, e.NewName(name)) }) {
		return refusal("%s is a stored field of %s", catalog.Quote(name), catalog.Quote(e.Name)).Fix("put a new name in front, as in NAME = FORMULA")
	}
	return checkName(name)
}

func (d *definer) try(ctx context.Context, _, after *draft) error {
	// A request finds what only the data can tell, such as a path that would multiply rows.
	selection := query.Selection{Entity: d.Entity}
	var use query.Paged = query.Groups{Selection: selection, Measures: []query.Measure{{As: "tried " + d.Name, Formula: d.Formula}}}
	if d.Kind != string(catalog.NamedMeasure) {
		selection.Compute = []query.Compute{{Derive: query.Derive{As: "tried " + d.Name, Formula: d.Formula}}}
		use = query.Rows{Selection: selection}
	}
	e, err := after.asOwner(withoutExclude)
	if err != nil {
		return err
	}
	defer e.Close()
	if err = e.Validate(ctx, use); err == nil {
		return nil
	}
	failure := catalog.AsError(err)
	if failure.Code == catalog.BadConfig { // all that the formula names did bind before
		position := failure.Position
		failure = refusal("This would define %s in terms of itself", catalog.Quote(d.Name)).Fix("write out what it stood for, or choose another name")
		failure.Position = position
	}
	return secret(failure.At("formula"))
}

// withoutExclude lets a formula be tried where the exclude does not bind, as it may be waiting for this very name.
func withoutExclude(conf *catalog.EntityConfig) { conf.Exclude = catalog.Formula{} }

func kindOf(ctx context.Context, d *draft, entity, formula string) (catalog.DefinitionKind, error) {
	e, err := d.asOwner(withoutExclude)
	if err != nil {
		return "", err
	}
	defer e.Close()
	return e.KindOf(ctx, entity, formula)
}
