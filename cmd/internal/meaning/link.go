package meaning

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/cmd/internal/yamledit"
)

const relationshipKind = "relationship"

// Linking asks for a relationship from each row of one entity to at most one of another.
type Linking struct {
	// From and To are each ENTITY.FIELD, with any further fields after commas.
	From, To string
	// As and Inverse are nil for the default. An empty Inverse is none.
	As, Inverse *string
}

// Linked reports a relationship.
type Linked struct {
	Edit
	To string `json:"to"`
	// Keys maps the entity's own fields to those of To.
	Keys    map[string]string `json:"keys"`
	Inverse string            `json:"inverse,omitempty"`
	Partners
}

// Link declares a relationship, in place of any that has its name.
func Link(ctx context.Context, s *store.Store, asked Linking) (*Linked, error) {
	l := &linker{asked: asked}
	return &l.Linked, apply(ctx, s, l, &l.Edit)
}

type linker struct {
	Linked
	asked    Linking
	from, to end
}

func (l *linker) propose(_ context.Context, d *draft, p *patch) (err error) {
	if l.from, err = d.end(l.asked.From); err != nil {
		return err
	}
	if l.to, err = d.end(l.asked.To); err != nil {
		return err
	}
	if len(l.from.keys) != len(l.to.keys) || l.from.String() == l.to.String() {
		return refusal("%s can't be paired with %s", catalog.Quote(l.from.String()), catalog.Quote(l.to.String())).Fix("name as many fields on each side, and not the same ones")
	}
	l.Kind, l.Entity, l.To, l.Keys = relationshipKind, l.from.Name, l.to.Name, map[string]string{}
	var keys yamledit.Mapping
	for i, own := range l.from.keys {
		theirs := l.to.keys[i]
		keys, l.Keys[own.Name] = with(keys, own.Name, theirs.Name), theirs.Name
	}
	key, conf := d.settings(l.Entity)
	if err := l.chooseNames(d, conf); err != nil {
		return err
	}
	at := placeOf(key, l.Kind, l.Name)
	old, declared := conf.Relationships[l.Name]
	if !declared {
		l.Change = Added
		p.set(at, with(append(with(nil, "to", l.To), yamledit.Entry{Key: "keys", Value: keys}), "inverse", l.Inverse))
		return nil
	}
	l.Change = Replaced
	p.update(at.key("to"), old.To, l.To)
	oldKeys := map[string]string{}
	for own, theirs := range old.Keys {
		oldKeys[l.from.NewName(own)] = l.to.NewName(theirs)
	}
	if !maps.Equal(oldKeys, l.Keys) {
		p.set(at.key("keys"), keys)
	}
	p.update(at.key("inverse"), old.Inverse, l.Inverse)
	return nil
}

var keySuffix = regexp.MustCompile(`([_ -](?i:id|key|code)|Id|ID|Key|Code)$`)

// chooseNames keeps any names that the two ways have, so that requests go on working. Else each is named for where it leads.
func (l *linker) chooseNames(d *draft, conf catalog.EntityConfig) error {
	out, back := d.view.Relationships(l.from.Entity), d.view.Relationships(l.to.Entity)
	key := l.from.keys[0].Name
	switch same := slices.IndexFunc(out, func(r *catalog.Relationship) bool { return !r.ToMany && l.from.leadsTo(l.to, r) }); {
	case l.asked.As != nil:
		l.Name = *l.asked.As
	case same >= 0:
		l.Name = out[same].Name
	case l.Entity == l.To:
		l.Name = freeName(out, l.from.FieldNames(), keySuffix.ReplaceAllString(key, ""), l.To+"_by_"+key)
	default:
		l.Name = freeName(out, l.from.FieldNames(), l.To, keySuffix.ReplaceAllString(key, ""), l.To+"_by_"+key)
	}
	l.Name = spelledAs(conf.Relationships, l.Name)
	old, declared := conf.Relationships[l.Name]
	switch same := slices.IndexFunc(back, func(r *catalog.Relationship) bool { return r.ToMany && l.to.leadsTo(l.from, r) }); {
	case l.asked.Inverse != nil:
		l.Inverse = *l.asked.Inverse
	case declared && strings.EqualFold(old.To, l.To):
		l.Inverse = old.Inverse
	case same < 0 && l.Entity == l.To:
		l.Inverse = freeName(back, append(l.to.FieldNames(), l.Name), l.Entity+"_by_"+key, l.Entity+"_by_"+key+"_inverse")
	case same < 0:
		l.Inverse = freeName(back, append(l.to.FieldNames(), l.Name), l.Entity, l.Entity+"_by_"+key)
	case back[same].Inferred:
		l.Inverse = back[same].Name
	}
	if l.Inverse == "" {
		return checkName(l.Name)
	}
	return cmp.Or(checkName(l.Name), checkName(l.Inverse))
}

// freeName returns the first choice that is not taken, numbering the last if they all are.
func freeName(related []*catalog.Relationship, taken []string, choices ...string) string {
	for _, r := range related {
		taken = append(taken, r.Name)
	}
	for i := 0; ; i++ {
		name := fmt.Sprint(choices[len(choices)-1], "_", i-len(choices)+2)
		if i < len(choices) {
			name = choices[i]
		}
		if checkName(name) == nil && !slices.ContainsFunc(taken, func(have string) bool { return strings.EqualFold(have, name) }) || i > len(choices)+len(taken) {
			return name
		}
	}
}

func (l *linker) try(ctx context.Context, before, after *draft) (err error) {
	if err := l.checkWay(before, after, l.from, l.to, l.Name, "--as"); err != nil {
		return err
	}
	if l.Inverse != "" {
		if err := l.checkWay(before, after, l.to, l.from, l.Inverse, "--inverse"); err != nil {
			return err
		}
	}
	l.Partners, err = countPartners(ctx, after, l.Name, l.from, l.to)
	return err
}

// checkWay refuses a name that another declaration has, and warns of one that is taken from an inferred relationship.
func (l *linker) checkWay(before, after *draft, from, to end, name, flag string) error {
	e, err := after.view.Entity(from.Name)
	if err != nil {
		return err
	}
	if ways := named(after.view.Relationships(e), name); len(ways) != 1 || !from.leadsTo(to, ways[0]) {
		return refusal("%s already has a relationship named %s", catalog.Quote(from.Name), catalog.Quote(name)).Fix("give %s another name", flag)
	}
	for _, r := range named(before.view.Relationships(from.Entity), name) {
		if r.Err == nil && !from.leadsTo(to, r) {
			l.Warnings = append(l.Warnings, fmt.Sprintf("%s of %s led from %s to %s.%s, so requests that use it now mean something else.",
				catalog.Quote(name), catalog.Quote(from.Name), r.Keys[0][0].Name, r.To.Name, r.Keys[0][1].Name))
		}
	}
	return nil
}

func named(all []*catalog.Relationship, name string) []*catalog.Relationship {
	return slices.DeleteFunc(slices.Clone(all), func(r *catalog.Relationship) bool { return !strings.EqualFold(r.Name, name) })
}
