package ingest

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/findings"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// find records what could mislead in a snapshot that is profiled and classified: in
// each field, and in the rows as each built-in role sees them.
func (l *loader) find(ctx context.Context, snap *catalog.Snapshot) error {
	src := l.relation(sqlgen.Table(snap.ID))
	var ofFields []*catalog.FieldFindings
	err := src.Each(ctx, snap.Rows, 2, func(ctx context.Context, half int) (err error) {
		t, fields := &findings.Table{Source: src, Rows: snap.Rows}, make([]*findings.Field, len(snap.Fields))
		for i, f := range snap.Fields {
			fields[i] = &findings.Field{Name: f.Name, SQL: sqlgen.StoredColumn(i), Type: f.Type, Profile: f.Profile, Values: l.values[i]}
		}
		if half == 0 {
			ofFields, err = t.OfFields(ctx, fields)
			return err
		}
		return l.findInRows(ctx, snap, t, fields)
	})
	for i, found := range ofFields {
		snap.Fields[i].Findings = found
	}
	return err
}

func (l *loader) findInRows(ctx context.Context, snap *catalog.Snapshot, t *findings.Table, fields []*findings.Field) error {
	known := findings.Known{Entity: snap.Entity, Key: l.declaredKey(snap), KeyCheck: snap.DeclaredKey, KeptTotals: snap.KeptTotals}
	for _, name := range []string{catalog.DefaultRole, catalog.OwnerRole} {
		role, err := l.config.Role(name)
		if err != nil {
			return err
		}
		withheld := l.config.Withheld(role, snap)
		if len(snap.Findings) > 0 && slices.Equal(snap.Findings[0].Without, withheld) {
			continue
		}
		seen := slices.DeleteFunc(slices.Clone(fields), func(f *findings.Field) bool { return slices.Contains(withheld, f.Name) })
		found, err := t.OfRows(ctx, seen, known)
		if err != nil {
			return err
		}
		snap.Findings = append(snap.Findings, catalog.RowFindings{Without: withheld, Key: known.Key, Found: found})
	}
	return nil
}
