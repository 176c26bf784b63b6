package ingest

import (
	"context"
	"fmt"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/datepattern"
	"github.com/candor/candor/internal/shell"
)

// readNulls makes nulls of a typed column's values that have one of some spellings.
func readNulls(parts []parquetPart, at int, spellings []string) {
	for _, part := range parts {
		leaf := part.leaves[at]
		if kind := leaf.typ.Kind; len(spellings) == 0 || kind == "" || kind == catalog.Binary {
			continue
		}
		missing := fmt.Sprintf("%s IN (%s)", leaf.text(), joined(spellings, sqlgen.Quote))
		if leaf.typ.Kind == catalog.Float || leaf.typ.Kind == catalog.Decimal { // -99 is written -99.0 there
			asNumber := func(text string) string { return "TRY_CAST(" + sqlgen.Quote(text) + " AS DOUBLE)" }
			missing += fmt.Sprintf(" OR (%s)::DOUBLE IN (%s)", leaf.sql, joined(spellings, asNumber))
		}
		leaf.sql = fmt.Sprintf("CASE WHEN %s THEN NULL ELSE %s END", missing, leaf.sql)
		part.leaves[at] = leaf
	}
}

// readDates reads a typed column by a pattern, if it is given one, as parseDate would. The file's own dates need none.
func (l *loader) readDates(ctx context.Context, parts []parquetPart, at int, name, pattern string) error {
	if pattern == "" {
		return nil
	}
	pattern = strings.Trim(pattern, " ")
	shape, timed, err := datepattern.ReadingShape(pattern, "--date-format")
	if err != nil {
		return err
	}
	typ := catalog.Type{Kind: catalog.Date}
	if timed {
		typ.Kind = catalog.Timestamp
	}
	for _, part := range parts {
		written := part.leaves[at]
		if written.typ.Kind == "" || written.typ.Kind.Dated() {
			continue
		}
		text := "trim(" + written.text() + ", ' ')"
		read := fmt.Sprintf("try_strptime(CASE WHEN regexp_full_match(%s, %s) THEN %[1]s END, %[3]s)::%[4]s",
			text, sqlgen.Quote(shape), sqlgen.Quote(pattern), sqlgen.Type(typ))
		misfit, err := l.anyRow(ctx, part.input, fmt.Sprintf("%s <> '' AND %s IS NULL", text, read))
		if err != nil {
			return err
		}
		if misfit {
			return catalog.Errorf(catalog.BadInput, "In %s, %s has a value that is not a date in the pattern %s",
				catalog.Quote(part.label), catalog.Quote(name), catalog.Quote(pattern)).
				Fix("change --date-format, or name it with %s", shell.Words("--null-in", name+"=TEXT"))
		}
		part.leaves[at] = leaf{value: value{read, typ}}
	}
	return nil
}
