package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// parquetFile is one file, with its structs flattened.
type parquetFile struct {
	from string
	// rows is known only of a copy.
	rows int64
	// path, shape and width are known only of a file that is read in place.
	path, shape string
	width       int
	names       []string
	leaves      []leaf
	writer      writer
}

// leaf is a value that is no struct.
type leaf struct {
	value
	// lost says what precision reading it loses, if any.
	lost   string
	remark remark
}

// element is a node of a file's own schema. DuckDB's view of that renames
// columns that differ only in case, and hides what it rounds.
type element struct {
	name     string
	children []element
	lost     string
}

func (l *loader) describeParquet(ctx context.Context, part datasets.Part) (*parquetFile, error) {
	path := literalPath(part.Path)
	schema, err := l.strings(ctx, "SELECT name, coalesce(num_children, 0)::VARCHAR, CASE WHEN precision > 38 THEN 'wide' WHEN type = 'INT96' THEN 'nanos' ELSE '' END FROM parquet_schema("+path+")", 3)
	if err != nil {
		return nil, unreadable(part.Label, err)
	}
	root, _ := parseElement(schema)
	if len(root.children) > datasets.MaxColumns {
		return nil, datasets.TooWide(part.Label)
	}
	read := "read_parquet(" + path + ", hive_partitioning = false)"
	types, err := l.strings(ctx, "SELECT column_type FROM (DESCRIBE FROM "+read+")", 1)
	if err != nil {
		return nil, unreadable(part.Label, err)
	}
	f := &parquetFile{width: len(types)}
	if slices.ContainsFunc(types, func(row []string) bool { return strings.Contains(row[0], "BIGINT") }) || root.lost != "" {
		writers, err := l.describeWriters(ctx, path)
		if err != nil {
			return nil, unreadable(part.Label, err)
		}
		for _, only := range writers {
			f.writer = only
		}
	}
	for i, row := range types {
		typ, _ := parseType(row[0])
		f.flatten(root.children[i].name, fmt.Sprint("p", i), typ, root.children[i], fieldAt(f.writer.fields, i, len(types)))
	}
	return f, nil
}

// read is SQL for the rows of files that are shaped like this one, in order.
func (f *parquetFile) read(paths []string) string {
	aliases := make([]string, f.width)
	for i := range aliases {
		aliases[i] = fmt.Sprint("p", i)
	}
	return "read_parquet([" + joined(paths, literalPath) + "], hive_partitioning = false) AS part(" + strings.Join(aliases, ", ") + ")"
}

func (f *parquetFile) flatten(name, sql string, typ sourceType, own element, written arrow.Field) {
	if typ.name != "STRUCT" {
		lost := own.lost
		if typ.name == "TIME_NS" {
			lost = losses["nanos"]
		}
		f.names, f.leaves = append(f.names, name), append(f.leaves, f.writer.restore(leaf{value: convert(sql, typ), lost: lost}, written, own.lost == losses["nanos"]))
		return
	}
	var members []arrow.Field
	if nested, ok := written.Type.(arrow.NestedType); ok {
		members = nested.Fields()
	}
	for i, m := range typ.members {
		child := element{name: m.name, lost: own.lost}
		if len(own.children) == len(typ.members) {
			child = own.children[i]
		}
		f.flatten(name+"."+child.name, memberOf(sql, i), m.sourceType, child, fieldAt(members, i, len(typ.members)))
	}
}

var losses = map[string]string{
	"wide":  "has more than 38 digits, so it became a float, which keeps about 15",
	"nanos": "is in a form that is read to the microsecond, so any finer digits are lost",
}

// parseElement reads the tree that the first of some rows starts, and returns the rows after it.
func parseElement(rows [][]string) (e element, rest [][]string) {
	var children int
	_, _ = fmt.Sscan(rows[0][1], &children) // it was cast from a number
	e, rest = element{name: rows[0][0], lost: losses[rows[0][2]]}, rows[1:]
	for ; children > 0 && len(rest) > 0; children-- {
		var child element
		child, rest = parseElement(rest)
		if e.children = append(e.children, child); child.lost != "" {
			e.lost = child.lost
		}
	}
	return e, rest
}

// strings returns the whole result of a statement whose columns are text.
func (l *loader) strings(ctx context.Context, sql string, columns int) ([][]string, error) {
	table, err := l.db.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer table.Release()
	rows := make([][]string, table.Rows())
	for i := range rows {
		for column := range columns {
			rows[i] = append(rows[i], table.Value(i, column, catalog.String).Text)
		}
	}
	return rows, nil
}
