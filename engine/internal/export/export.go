// Package export writes a plan's whole result, in bounded memory. DuckDB writes
// CSV and Parquet itself; for anything else the result is spooled to a database
// file and read back in portions.
package export

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/result"
)

// Job is a result to write.
type Job struct {
	DB *duck.DB
	// Spool is a path at which a scratch database can be made.
	Spool  string
	Result ir.Select
	// Page has the result's envelope and columns, and Item makes its items.
	Page *result.Page
	Item func(plan.Values) result.Row
	// Flat is the result as a plain table.
	Flat     []plan.Named
	Zone     *time.Location
	Progress func(share float64)
}

func (j Job) progress(from, to float64) func(float64) {
	return func(share float64) {
		if j.Progress != nil {
			j.Progress(from + share*(to-from))
		}
	}
}

// whole returns some values of the result as a subquery, whose columns are v0, v1 and so on.
func (j Job) whole(values []ir.Expr) (from string, params []string, err error) {
	s := j.Result
	s.Values = values
	inner, err := sqlgen.Select(s)
	aliases := make([]string, len(values))
	for i := range aliases {
		aliases[i] = fmt.Sprint("v", i)
	}
	return "(" + inner.SQL + ") AS whole(" + strings.Join(aliases, ", ") + ")", inner.Params, err
}

// run runs a statement that wraps [Job.whole].
func (j Job) run(ctx context.Context, values []ir.Expr, progress func(float64), wrap func(from string) string) error {
	from, params, err := j.whole(values)
	if err != nil {
		return err
	}
	return j.DB.ExecWatched(ctx, wrap(from), progress, params...)
}

func (j Job) flatValues() []ir.Expr {
	values := make([]ir.Expr, len(j.Flat))
	for i, column := range j.Flat {
		values[i] = column.Expr
	}
	return values
}

// stamp is the metadata that says what a file is a copy of.
func (j Job) stamp() (keys, values []string) {
	envelope, _ := result.Encode(j.Page.Envelope) // it has been encoded once already
	f := j.Page.Freshness[0]
	return []string{"candor.entity", "candor.snapshotId", "candor.snapshotAt", "candor.envelope"},
		[]string{f.Entity, f.SnapshotID, f.SnapshotAt.Format(time.RFC3339), string(envelope)}
}

// Parquet writes a Parquet file.
func (j Job) Parquet(ctx context.Context, path string) error {
	var columns, metadata []string
	for i, column := range j.Flat {
		value := fmt.Sprint("v", i)
		switch of := column.Expr.Type(); {
		case of.Kind == catalog.TimestampTZ && of.Nanos:
			value += "::TIMESTAMPTZ_NS"
		case of.Kind == catalog.TimestampTZ:
			value = "make_timestamptz(epoch_us(" + value + "))"
		case of.Kind == catalog.JSON:
			value += "::JSON"
		}
		columns = append(columns, value+" AS "+sqlgen.Identifier(column.Name))
	}
	keys, values := j.stamp()
	for i, key := range keys {
		metadata = append(metadata, sqlgen.Quote(key)+": "+constant(values[i]))
	}
	return j.run(ctx, j.flatValues(), j.progress(0, 1), func(from string) string {
		return fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, USE_TMP_FILE false, KV_METADATA {%s})", strings.Join(columns, ", "), from, sqlgen.Quote(path), strings.Join(metadata, ", "))
	})
}

// CSV writes a CSV file, with values spelled as in JSON.
func (j Job) CSV(ctx context.Context, path string, raw bool) error {
	var columns []string
	var header []catalog.Value
	for i, column := range j.Flat {
		value := fmt.Sprint("v", i)
		switch kind := column.Expr.Type().Kind; {
		case kind == catalog.String && !raw:
			value = escaped(value)
		case kind == catalog.TimestampTZ && j.Zone != time.UTC:
			value = sqlgen.InZone(value, j.Zone.String())
		case kind == catalog.Binary || kind == catalog.Float || kind == catalog.Timestamp || kind == catalog.TimestampTZ:
			value = sqlgen.AsText(value, kind)
		}
		columns, header = append(columns, value), append(header, catalog.Value{Kind: catalog.String, Text: column.Name})
	}
	// The header goes as a prefix, which needs a suffix: DuckDB's own would rename qty beside Qty.
	names := result.AppendCSV(nil, header, raw)
	if j.Page.Total == 0 {
		return os.WriteFile(path, names, 0o666)
	}
	return j.run(ctx, j.flatValues(), j.progress(0, 1), func(from string) string {
		return fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (FORMAT csv, USE_TMP_FILE false, COMPRESSION none, HEADER false, PREFIX %s, SUFFIX %s)",
			strings.Join(columns, ", "), from, sqlgen.Quote(path), constant(string(names)), sqlgen.Quote("\n"))
	})
}

// constant spells text for an option of COPY. Between quotes, a NUL would end the statement.
func constant(text string) string { return fmt.Sprintf("(decode(from_hex('%x')))", text) }

// escaped does to text what [result.AppendCSV] does.
func escaped(value string) string {
	return fmt.Sprintf("CASE WHEN %s THEN '''' || %s ELSE %[2]s END", runsAsFormula(value), value)
}

// runsAsFormula finds the first character's code in a mask; a shift out of range gives 0. DuckDB plans OR and IN in time
// that grows with the square of the columns, holds a buffer for each list_contains, and takes twice as long over left.
func runsAsFormula(value string) string {
	const least = '\t'
	var mask int64
	for _, start := range result.FormulaStarts {
		mask |= 1 << (start - least)
	}
	return fmt.Sprintf("(%d >> (ascii(%s) - %d)) & 1 = 1", mask, value, least)
}
