package tabular

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/message"
)

// database is what a SQLite source says beyond its values.
type database struct {
	foreignKeys []catalog.ForeignKey
	// blobs counts each column's, and declared holds the type that it was created with.
	blobs    map[int]int64
	declared map[int]string
}

// readTable reads a table's values as they are stored. SQLite does not hold them to a column's type, so they are judged as JSON's are.
func (p *pass) readTable() error {
	conn, err := openDatabase(p.ctx, p.part)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer p.advance(p.part.Size)
	stmt, _, err := conn.Prepare("SELECT * FROM " + sqlite3.QuoteIdentifier(p.opts.Table) + " NOT INDEXED") // an index would reorder the rows
	if err != nil {
		return damagedDatabase(p.part, err)
	}
	defer stmt.Close()
	names := make([]string, stmt.ColumnCount())
	for i := range names {
		names[i] = strings.TrimSpace(strings.ToValidUTF8(stmt.ColumnName(i), "\uFFFD"))
	}
	if err := p.addColumns(names...); err != nil {
		return err
	}
	if p.blobs == nil {
		p.blobs, p.declared = map[int]int64{}, map[int]string{}
		if p.foreignKeys, err = foreignKeys(conn, p.opts.Table); err != nil {
			return damagedDatabase(p.part, err)
		}
	}
	for i, at := range p.places {
		p.declared[at] = strings.ToUpper(stmt.ColumnDeclType(i))
	}
	p.irregular = true
	cells := make([]cell, len(names))
	for line := 1; stmt.Step(); line++ {
		if err := p.takeStored(stmt, cells, line); err != nil {
			return err
		}
	}
	return damagedDatabase(p.part, stmt.Err())
}

func (p *pass) takeStored(stmt *sqlite3.Stmt, cells []cell, line int) error {
	var blobs []int
	size := 0
	for i := range cells {
		switch text := cells[i].text[:0]; stmt.ColumnType(i) {
		case sqlite3.INTEGER:
			cells[i] = cell{text: strconv.AppendInt(text, stmt.ColumnInt64(i), 10), form: numeric}
		case sqlite3.FLOAT:
			cells[i] = cell{text: append(text, catalog.FloatValue(stmt.ColumnFloat(i)).Text...), form: numeric}
		case sqlite3.TEXT:
			if cells[i] = (cell{text: append(text, stmt.ColumnRawText(i)...), form: textual}); !utf8.Valid(cells[i].text) {
				return p.reject(line, "of the table "+catalog.Quote(p.opts.Table)+" has text in "+catalog.Quote(p.column(i).name)+" that is not UTF-8", "mend it")
			}
		case sqlite3.BLOB:
			cells[i], blobs = cell{text: base64.StdEncoding.AppendEncode(text, stmt.ColumnRawBlob(i)), form: textual}, append(blobs, i)
		default:
			cells[i] = cell{text: text}
		}
		if size += len(cells[i].text); size > datasets.MaxRecordBytes {
			return catalog.Errorf(catalog.LimitExceeded, "In %s, row %d of the table %s is longer than 16 MB",
				catalog.Quote(p.part.Label), line, catalog.Quote(p.opts.Table)).
				Fix("make a view without its large columns, and load that with --table")
		}
	}
	for _, i := range blobs {
		if c := p.column(i); !p.rereading && c.forced == "" && !c.isNull(cells[i]) {
			p.blobs[p.places[i]]++
			c.plainlyText = true
		}
	}
	return p.row(cells, line, line)
}

// complete gives a table its foreign keys, and the types that judging text can't give:
// binary, and for a column with no values, the one that it declares.
func (d database) complete(t *Table, columns []*column, kept []int) {
	t.ForeignKeys = d.foreignKeys
	for i, at := range kept {
		c, declared := columns[at], d.declared[at]
		switch empty := c.seen() == 0 && c.quotedEmpty.count == 0 && c.forced == ""; {
		case d.blobs[at] > 0 && d.blobs[at] == c.seen(), empty && strings.Contains(declared, "BLOB"):
			t.Columns[i].Type = catalog.Type{Kind: catalog.Binary}
		case d.blobs[at] > 0:
			flag := c.typeFlag(catalog.String)
			t.Notices = append(t.Notices, catalog.Notice{
				Code: catalog.KeptAsText, Field: c.name, Flag: flag,
				Message: message.Fact("%s holds %s among other values, so it is text, with those in base64", catalog.Quote(c.name), plural(d.blobs[at], "blob")).
					Fix("to accept that, load again with %s", flag).String(),
			})
		case empty && strings.Contains(declared, "INT"):
			t.Columns[i].Type = catalog.Type{Kind: catalog.Integer}
		}
	}
}
