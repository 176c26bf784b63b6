package ingest

import (
	"context"
	"fmt"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/ingest/internal/classify"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// A field is sampled at this many evenly spaced places, for this many values at each.
const samplePlaces, sampleValues = 5, 200

// classifyFields records how closely each field is to be held.
func (l *loader) classifyFields(ctx context.Context, snap *catalog.Snapshot) error {
	classes := make([]catalog.Sensitivity, len(snap.Fields))
	err := l.relation(sqlgen.Table(snap.ID)).Each(ctx, snap.Rows, len(classes), func(ctx context.Context, i int) (err error) {
		classes[i], err = l.classifyField(ctx, snap, i)
		return err
	})
	snap.Classes = make(map[string]catalog.Sensitivity, len(snap.Fields))
	for i, f := range snap.Fields {
		snap.Classes[f.Name] = classes[i]
	}
	return err
}

func (l *loader) classifyField(ctx context.Context, snap *catalog.Snapshot, index int) (catalog.Sensitivity, error) {
	const cardDigits = 15
	f := snap.Fields[index]
	p, kind := f.Profile, f.Type.Kind
	byName := classify.Name(f.Name, kind)
	mayBeCards := kind == catalog.Integer && p.Max != nil && len(*p.Max) >= cardDigits
	if kind != catalog.String && kind != catalog.JSON && !mayBeCards && (byName == catalog.Public || !kind.Numeric()) {
		return byName, nil
	}
	sample, err := l.sample(ctx, snap, index)
	if err != nil {
		return "", err
	}
	if kind == catalog.JSON {
		keys, err := l.column(ctx, fmt.Sprintf(`SELECT DISTINCT unnest(regexp_extract_all(%s, '"([^"]{1,100})":', 1)) FROM %s WHERE contains(%[1]s, '":') LIMIT 100000`,
			sqlgen.StoredColumn(index), sqlgen.Table(snap.ID)))
		return catalog.Strictest(byName, classify.Documents(keys, sample)), err
	}
	if kind.Numeric() && byName != catalog.Public && p.Max != nil { // a veto must hold for the longest number too
		sample = append(sample, *p.Max)
	}
	return classify.Field(f.Name, kind, sample), nil
}

// sample returns a field's distinct values if the profile has them all, or else some from across the snapshot.
func (l *loader) sample(ctx context.Context, snap *catalog.Snapshot, index int) (sample []string, err error) {
	if p := snap.Fields[index].Profile; p.Complete() {
		for _, top := range p.Top {
			sample = append(sample, top.Value)
		}
		return sample, nil
	}
	var places []string
	for start, step := int64(0), max(sampleValues, snap.Rows/samplePlaces+1); start < snap.Rows; start += step {
		places = append(places, fmt.Sprintf("(SELECT left(%s::VARCHAR, 100000) FROM %s WHERE rowid BETWEEN %d AND %d AND %[1]s IS NOT NULL LIMIT %[5]d)",
			sqlgen.StoredColumn(index), sqlgen.Table(snap.ID), start, start+step-1, sampleValues))
	}
	if len(places) == 0 {
		return nil, nil
	}
	return l.column(ctx, strings.Join(places, " UNION ALL "))
}

func (l *loader) column(ctx context.Context, sql string) (values []string, err error) {
	rows, err := l.strings(ctx, sql, 1)
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values, err
}

// inheritClasses keeps each field at the strictest class that it has ever had.
func inheritClasses(snap, previous *catalog.Snapshot) {
	folded := map[string]catalog.Sensitivity{}
	for name, class := range previous.Classes {
		folded[strings.ToLower(name)] = catalog.Strictest(class, folded[strings.ToLower(name)])
	}
	for name, class := range snap.Classes {
		if previous.Classes[name] == "" { // perhaps only its letter case is new
			snap.Classes[name] = catalog.Strictest(class, folded[strings.ToLower(name)])
		}
	}
	for name, class := range previous.Classes {
		snap.Classes[name] = catalog.Strictest(class, snap.Classes[name])
	}
}
