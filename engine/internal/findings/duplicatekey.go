package findings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// duplicateKey finds repeats of the declared key, or else of a field that seems meant as one.
func (t *Table) duplicateKey(ctx context.Context, fields []*Field, known Known, repeated []catalog.Finding) ([]catalog.Finding, error) {
	if len(known.Key) == 0 {
		return t.duplicateID(ctx, ownID(fields, known.Entity), repeated)
	}
	key := known.key(fields)
	if key == nil || known.holds(fields) {
		return nil, nil
	}
	extra, err := t.extraValues(ctx, key...)
	if err != nil || extra == 0 {
		return nil, err
	}
	found := catalog.Finding{Code: catalog.DuplicateKey, Field: key[0].Name, Rows: extra}
	if len(key) > 1 {
		found.Fields = names(key)
	}
	return []catalog.Finding{found}, nil
}

// duplicateID finds an id that is 98.5% unique, unless repeated rows are all that is wrong with it.
func (t *Table) duplicateID(ctx context.Context, id *Field, repeated []catalog.Finding) ([]catalog.Finding, error) {
	if id == nil {
		return nil, nil
	}
	values := t.Rows - id.Nulls
	if 3*id.Distinct < 2*values { // too few, even if that is an estimate
		return nil, nil
	}
	extra, err := t.extraValues(ctx, id)
	if err != nil || extra == 0 || 1000*extra > 15*values || len(repeated) > 0 && repeated[0].Rows == extra {
		return nil, err
	}
	return []catalog.Finding{{Code: catalog.DuplicateKey, Field: id.Name, Rows: extra}}, nil
}

// ownID returns the only id field, or the one among several that is plain id or is named for the entity.
func ownID(fields []*Field, entity string) *Field {
	ids := where(fields, func(f *Field) bool {
		return (f.Type.Kind == catalog.String || f.Type.Kind == catalog.Integer) && f.endsIn("id key uuid")
	})
	if len(ids) > 1 {
		plural := strings.Join(catalog.Words(entity), "")
		ids = where(ids, func(f *Field) bool {
			stem := strings.Join(f.words()[:len(f.words())-1], "")
			return slices.Contains([]string{stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"}, plural) || stem == ""
		})
	}
	if len(ids) != 1 {
		return nil
	}
	return ids[0]
}

// key returns the declared key, if all of it is among the fields.
func (k Known) key(fields []*Field) (key []*Field) {
	for _, name := range k.Key {
		i := catalog.Match(fields, func(f *Field) string { return f.Name }, name)
		if i < 0 {
			return nil
		}
		key = append(key, fields[i])
	}
	return key
}

// holds reports whether the declared key is among the fields, and was verified.
func (k Known) holds(fields []*Field) bool {
	return k.KeyCheck != nil && k.KeyCheck.Unique && slices.Equal(k.KeyCheck.Fields, k.Key) && k.key(fields) != nil
}

// extraValues counts the rows whose values of some fields, none of them null, are an earlier row's.
func (t *Table) extraValues(ctx context.Context, fields ...*Field) (int64, error) {
	if slices.ContainsFunc(fields, func(f *Field) bool { return f.Unique }) {
		return 0, nil
	}
	if f := fields[0]; len(fields) == 1 && f.DistinctExact {
		return t.Rows - f.Nulls - f.Distinct, nil
	}
	list := columns(fields)
	return t.extraRows(ctx, list, strings.ReplaceAll(list, ", ", " IS NOT NULL AND ")+" IS NOT NULL")
}

// extraRows counts, of the rows that meet a condition, those that have an earlier one's values.
func (t *Table) extraRows(ctx context.Context, values, condition string) (int64, error) {
	sql := fmt.Sprintf("SELECT sum(n - 1)::BIGINT FROM (SELECT count(*) AS n FROM {rows} WHERE %s GROUP BY %s)", condition, values)
	if extra, known := t.extras[sql]; known {
		return extra, nil
	}
	if t.extras == nil {
		t.extras = map[string]int64{}
	}
	err := t.each(ctx, sql, func(r row) { t.extras[sql] = r.int(0) })
	return t.extras[sql], err
}
