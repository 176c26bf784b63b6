package ingest

import (
	"context"
	"fmt"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/message"
)

// clearInfinities makes null of each infinite date in a measured snapshot, which would
// otherwise read as a day millions of years away. The profile tells where to look.
func (l *loader) clearInfinities(ctx context.Context, snap *catalog.Snapshot) error {
	notices := len(snap.Notices)
	for i, f := range snap.Fields {
		if !f.Type.Kind.Dated() || !farOff(f.Profile.Min) && !farOff(f.Profile.Max) {
			continue
		}
		table, column := sqlgen.Table(snap.ID), sqlgen.StoredColumn(i)
		counted, err := l.db.Query(ctx, fmt.Sprintf("SELECT count(*) FROM %s WHERE isinf(%s)", table, column))
		if err != nil {
			return err
		}
		rows := counted.Int(0, 0)
		if counted.Release(); rows == 0 {
			continue
		}
		if err := l.db.Exec(ctx, fmt.Sprintf("UPDATE %s SET %s = NULL WHERE isinf(%[2]s)", table, column)); err != nil {
			return err
		}
		flag := datasets.TypeFlag(f.Name, catalog.String)
		snap.Notices = append(snap.Notices, catalog.Notice{
			Code: catalog.PrecisionLost, Field: f.Name, Flag: flag, Rows: rows,
			Message: message.Fact("%s has infinite dates, which became null", catalog.Quote(f.Name)).
				Fix("to keep them, load again with %s", flag).String(),
		})
	}
	if len(snap.Notices) == notices {
		return nil
	}
	return l.measure(ctx, snap)
}

// farOff reports whether a date is outside the years that every type of timestamp reaches.
func farOff(date *string) bool {
	return date != nil && (*date < "1678" || *date >= "2262" || (*date)[4] != '-')
}
