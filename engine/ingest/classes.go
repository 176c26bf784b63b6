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
	snap.Classes = make(map[string]catalog.Sensitivity, len(snap.Fields))
	for i, f := range snap.Fields {
		byContent, err := l.classifyContent(ctx, snap, i)
		if err != nil {
			return err
		}
		snap.Classes[f.Name] = catalog.Strictest(classify.Name(f.Name, f.Type.Kind), byContent)
	}
	return nil
}

func (l *loader) classifyContent(ctx context.Context, snap *catalog.Snapshot, index int) (catalog.Sensitivity, error) {
	const cardDigits = 15
	f, column, table := snap.Fields[index], sqlgen.StoredColumn(index), sqlgen.Table(snap.ID)
	var sample []string
	switch p, kind := f.Profile, f.Type.Kind; {
	case kind != catalog.String && kind != catalog.JSON && (kind != catalog.Integer || p.Max == nil || len(*p.Max) < cardDigits):
		return catalog.Public, nil
	case p.Complete():
		for _, top := range p.Top {
			sample = append(sample, top.Value)
		}
		return classify.Values(sample), nil
	}
	var places []string
	for start, step := int64(0), max(sampleValues, snap.Rows/samplePlaces+1); start < snap.Rows; start += step {
		places = append(places, fmt.Sprintf("(SELECT left(%s::VARCHAR, 100000) FROM %s WHERE rowid BETWEEN %d AND %d AND %[1]s IS NOT NULL LIMIT %[5]d)", column, table, start, start+step-1, sampleValues))
	}
	if len(places) == 0 {
		return catalog.Public, nil
	}
	sample, err := l.column(ctx, strings.Join(places, " UNION ALL "))
	if err != nil || f.Type.Kind != catalog.JSON {
		return classify.Values(sample), err
	}
	keys, err := l.column(ctx, fmt.Sprintf(`SELECT DISTINCT unnest(regexp_extract_all(%s, '"([^"]{1,100})":', 1)) FROM %s LIMIT 100000`, column, table))
	return classify.Documents(keys, sample), err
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
