package ingest

import (
	"context"
	"fmt"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// The years 1 to 9999, in microseconds since 1970.
const firstMicro, lastMicro int64 = -62_135_596_800_000_000, 253_402_300_799_999_999

// readEpochs makes instants of a typed column's counts since 1970.
func (l *loader) readEpochs(ctx context.Context, parts []parquetPart, at int, name string, unit catalog.Kind) error {
	perUnit, what, other := 1_000_000, "seconds", datasets.EpochMillis
	if unit == datasets.EpochMillis {
		perUnit, what, other = 1000, "milliseconds", datasets.Epoch
	}
	for _, part := range parts {
		counts := part.leaves[at]
		if counts.typ.Kind == "" {
			continue
		}
		exact := fmt.Sprintf("(TRY_CAST(%s AS DECIMAL(28,9)) * %d)", counts.text(), perUnit)
		micros := fmt.Sprintf("TRY_CAST(%s AS BIGINT)", exact)
		misfit, err := l.anyRow(ctx, part.input,
			fmt.Sprintf("%s IS NOT NULL AND NOT coalesce(%s BETWEEN %d AND %d, false)", counts.sql, micros, firstMicro, lastMicro))
		if err != nil {
			return err
		}
		if misfit {
			return catalog.Errorf(catalog.BadInput, "In %s, %s has a value that is not a number of %s since 1970",
				catalog.Quote(part.label), catalog.Quote(name), what).Fix("try %s", datasets.TypeFlag(name, other))
		}
		finer, err := l.anyRow(ctx, part.input, exact+" <> "+micros)
		if err != nil {
			return err
		}
		instants := leaf{value: value{"make_timestamp(" + micros + ")", catalog.Type{Kind: catalog.TimestampTZ}}}
		if finer {
			instants.lost = "was rounded to microseconds"
		}
		part.leaves[at] = instants
	}
	return nil
}
