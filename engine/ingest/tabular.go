package ingest

import (
	"context"
	"fmt"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/datasets/tabular"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// defaultLineBytes is DuckDB's own bound on a line.
const defaultLineBytes = 2_000_000

// readTabular checks text or a sheet, and tells DuckDB's reader everything: left
// to guess, it drops rows and rounds values without a word.
func readTabular(ctx context.Context, j *job, formats []datasets.Format, work string) (*table, error) {
	read, err := tabular.Read(ctx, tabular.Job{Parts: j.Parts, Formats: formats, Options: j.Options, Scratch: work, Progress: j.Progress})
	if err != nil {
		return nil, err
	}
	t, in := &table{rows: read.Rows, notices: read.Notices, keptTotals: read.KeptTotals, foreignKeys: read.ForeignKeys}, input{label: j.Parts[0].Label}
	columns := make([]string, read.Width)
	for i := range columns {
		columns[i] = fmt.Sprintf("p%d: 'VARCHAR'", i)
	}
	for _, c := range read.Columns {
		value := fmt.Sprint("p", c.Position)
		if c.Type.Kind == catalog.Binary {
			value = "from_base64(" + value + ")"
		} else if len(c.Nulls) == 0 && !c.Padded {
			columns[c.Position] = fmt.Sprintf("%s: '%s'", value, sqlgen.Type(c.Type))
		}
		if c.Padded {
			value = trimmed(value, read.Separator)
		}
		if len(c.Nulls) > 0 {
			value = fmt.Sprintf("CASE WHEN %s NOT IN (%s) THEN %[1]s END", value, joined(c.Nulls, sqlgen.Quote))
		}
		t.fields, in.values = append(t.fields, catalog.StoredField{Name: c.Name, Type: c.Type}), append(in.values, value)
	}
	in.from = fmt.Sprintf(`read_csv([%s], auto_detect = false, hive_partitioning = false, compression = 'none', header = %t, delim = %s,
		quote = '"', escape = '"', allow_quoted_nulls = false, max_line_size = %d, columns = {%s})`,
		joined(read.Files, literalPath), read.Header, sqlgen.Quote(string(rune(read.Separator))), max(defaultLineBytes, read.LongestLine+1), strings.Join(columns, ", "))
	t.inputs = []input{in}
	return t, nil
}

// trimmed does what [tabular.Column.Padded] says.
func trimmed(value string, separator byte) string {
	test := func(fn, chars string) string {
		return strings.ReplaceAll(joined([]byte(chars), func(c byte) string { return fmt.Sprintf("%s(%s,chr(%d))", fn, value, c) }), ", ", " OR ")
	}
	return fmt.Sprintf("CASE WHEN NOT (%s OR %s) THEN %s WHEN %s THEN %[3]s ELSE trim(%[3]s, ' ' || chr(9)) END",
		test("starts_with", " \t"), test("ends_with", " \t"), value, test("contains", string(separator)+"\"\r\n"))
}

func joined[T any](items []T, spell func(T) string) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = spell(item)
	}
	return strings.Join(list, ", ")
}
