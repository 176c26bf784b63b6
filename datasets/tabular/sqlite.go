package tabular

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// openDatabase opens a SQLite file as immutable, so that it takes no lock and leaves
// no file beside it. It sees nothing that is only in a journal: see [Replay].
func openDatabase(ctx context.Context, part datasets.Part) (*sqlite3.Conn, error) {
	path := (&url.URL{Path: filepath.ToSlash(part.Path)}).EscapedPath()
	if strings.HasPrefix(path, "//") { // a share's server would be taken for the URI's host
		path = "//" + path
	}
	conn, err := sqlite3.OpenFlags("file:"+path+"?immutable=1", sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return nil, damagedDatabase(part, err)
	}
	conn.SetInterrupt(ctx)
	return conn, nil
}

// Replay brings a private copy of a database up to date with the journals that were copied beside it.
func Replay(part datasets.Part) error {
	conn, err := sqlite3.OpenFlags(part.Path, sqlite3.OPEN_READWRITE)
	if err == nil {
		err = errors.Join(conn.Exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA schema_version; PRAGMA wal_checkpoint(TRUNCATE)"), conn.Close())
	}
	return damagedDatabase(part, err)
}

func damagedDatabase(part datasets.Part, err error) error {
	if err == nil {
		return nil
	}
	return catalog.Errorf(catalog.BadInput, "%s is damaged, or uses something that can't be read (%s)",
		catalog.Quote(part.Label), catalog.Shorten(err.Error(), 200)).
		Fix("make a copy with sqlite3's .backup or .recover, or choose other tables with --table").Because(err)
}

// Tables returns the tables or views of a SQLite database that some names mean. With
// no names it returns the ordinary tables, and counts the views and virtual tables.
func Tables(ctx context.Context, part datasets.Part, asked []string) (names []string, passedOver int, err error) {
	conn, err := openDatabase(ctx, part)
	if err != nil {
		return nil, 0, err
	}
	defer conn.Close()
	rows, err := texts(conn, `SELECT name, CASE WHEN type = 'view' THEN 'view' WHEN rootpage = 0 THEN 'virtual' ELSE 'table' END
		FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`)
	if err != nil {
		return nil, 0, damagedDatabase(part, err)
	}
	var all, virtual, shadows []string
	for _, row := range rows { // a virtual table sorts before the tables that store it
		all = append(all, row[0])
		switch {
		case row[1] != "table":
			passedOver++
		case !slices.Contains(shadows, row[0]):
			names = append(names, row[0])
		}
		if row[1] == "virtual" {
			virtual = append(virtual, row[0])
			for _, suffix := range shadowSuffixes {
				shadows = append(shadows, row[0]+suffix)
			}
		}
	}
	switch {
	case len(asked) > 0:
		names, err = choose(part, "table", all, asked)
		if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(virtual, name) }); i >= 0 {
			return nil, 0, catalog.Errorf(catalog.BadInput, "In %s, %s is a virtual table, which Candor does not read", catalog.Quote(part.Label), catalog.Quote(names[i])).
				Fix("copy it to an ordinary one with CREATE TABLE AS")
		}
		return names, 0, err
	case len(names) == 0:
		return nil, 0, catalog.Errorf(catalog.BadInput, "%s has no tables", catalog.Quote(part.Label)).
			Fix("check that it is the right file, or name a view with --table")
	}
	return names, passedOver, nil
}

// shadowSuffixes end the names of the tables in which FTS and R*Tree keep an index.
var shadowSuffixes = []string{"_config", "_content", "_data", "_docsize", "_idx", "_node", "_parent", "_rowid", "_segdir", "_segments", "_stat"}

// foreignKeys returns a table's. One that names no columns refers to the primary key.
func foreignKeys(conn *sqlite3.Conn, table string) (keys []catalog.ForeignKey, err error) {
	rows, err := texts(conn, `SELECT k.seq, k."table", k."from", coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1))
		FROM pragma_foreign_key_list(`+sqlite3.Quote(table)+`) AS k ORDER BY k.id DESC, k.seq`)
	for _, row := range rows {
		if row[0] == "0" {
			keys = append(keys, catalog.ForeignKey{Table: row[1]})
		}
		key := &keys[len(keys)-1]
		key.Fields, key.Columns = append(key.Fields, strings.TrimSpace(row[2])), append(key.Columns, strings.TrimSpace(row[3]))
	}
	return keys, err
}

// texts returns a statement's whole result, with "" for null.
func texts(conn *sqlite3.Conn, sql string) (rows [][]string, err error) {
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	for stmt.Step() {
		row := make([]string, stmt.ColumnCount())
		for i := range row {
			row[i] = stmt.ColumnText(i)
		}
		rows = append(rows, row)
	}
	return rows, stmt.Err()
}
