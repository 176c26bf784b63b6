package meaning

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// end is one side of a link.
type end struct {
	*catalog.Entity
	keys []*catalog.Field
}

// end reads ENTITY.FIELD, or ENTITY.FIELD,FIELD. Either kind of name may have dots, and a field's may have commas.
func (d *draft) end(text string) (end, error) {
	name, fields, dotted := strings.Cut(text, ".")
	for i, r := range text {
		if _, err := d.view.Name(text[:i]); r == '.' && err == nil {
			name, fields = text[:i], text[i+1:]
		}
	}
	e, err := d.entity(name)
	if err != nil {
		return end{}, err
	}
	if !dotted || fields == "" {
		return end{}, refusal("%s names no field", catalog.Quote(text)).Fix("write ENTITY.FIELD").Suggest("", e.FieldNames())
	}
	if f, err := e.Field(fields); err == nil {
		return end{e, []*catalog.Field{f}}, nil
	}
	found := end{Entity: e}
	for field := range strings.SplitSeq(fields, ",") {
		f, err := storedField(e, strings.TrimPrefix(strings.TrimSpace(field), name+"."))
		if err != nil {
			return end{}, err
		}
		if slices.Contains(found.keys, f) {
			return end{}, refusal("%s is given twice", catalog.Quote(f.Name)).Fix("give it once")
		}
		found.keys = append(found.keys, f)
	}
	return found, nil
}

func storedField(e *catalog.Entity, name string) (*catalog.Field, error) {
	switch f, err := e.Field(name); {
	case err == nil:
		return f, nil
	case e.Definition(name) != nil:
		return nil, refusal("%s is defined by a formula, and a relationship's keys are stored fields", catalog.Quote(name)).
			Fix("use it among the keys of a request's joins")
	case err.Code == catalog.UnknownField:
		return nil, err.Suggest(name, e.FieldNames())
	default:
		return nil, secret(err)
	}
}

// secret rewords the refusal of a field that is withheld even from the owner.
func secret(err error) error {
	if failure := catalog.AsError(err); failure.Code == catalog.RedactedField {
		return failure.Fix("no role may use a secret field, so change its sensitivity in candor.yaml if it is not one")
	}
	return err
}

func (e end) names() (names []string) {
	for _, f := range e.keys {
		names = append(names, f.Name)
	}
	return names
}

func (e end) String() string { return e.Name + "." + strings.Join(e.names(), ",") }

// unique reports whether the profile shows that no two rows share the keys.
func (e end) unique() bool {
	return slices.ContainsFunc(e.keys, func(f *catalog.Field) bool { return f.Profile != nil && f.Profile.Unique })
}

// leadsTo reports whether a relationship pairs these keys with another's.
func (e end) leadsTo(other end, r *catalog.Relationship) bool {
	return r.Err == nil && r.To.Name == other.Name && len(r.Keys) == len(e.keys) && !slices.ContainsFunc(r.Keys, func(pair [2]*catalog.Field) bool {
		i := slices.Index(e.names(), pair[0].Name)
		return i < 0 || other.keys[i].Name != pair[1].Name
	})
}
