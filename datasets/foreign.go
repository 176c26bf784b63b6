package datasets

import (
	"bytes"
	"slices"

	"github.com/candor/candor/catalog"
)

// foreignExtensions are those of the tables that Candor knows and does not read.
var foreignExtensions = []string{".xls", ".xlsb", ".ods", ".fods", ".numbers", ".duckdb", ".ddb"}

// refuseForeign names a format that is not read, and the way from it to one that is.
// Many a file called .xls is delimited text or xlsx, and those load.
func (p Part) refuseForeign(head []byte) error {
	const resave = "open it in a spreadsheet and save it as xlsx or CSV"
	holds := func(at int, magic string) bool { return bytes.HasPrefix(head[min(at, len(head)):], []byte(magic)) }
	var what, fix string
	switch ext, office := extension(p.Path), holds(0, "\xD0\xCF\x11\xE0"); {
	case office && formatNamed(p.Path) == XLSX:
		what, fix = "a workbook with a password, or an .xls workbook under another name", "save it as xlsx or CSV, without a password"
	case office && ext != ".xls":
		what, fix = "an .xls workbook, or another old or encrypted Office file", resave
	case office, ext == ".xls" && holds(0, "\x09") && holds(3, "\x00"): // before Excel 5 there was no container
		what, fix = "an Excel 97-2003 workbook (.xls)", resave
	case ext == ".xls" && bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte("<")):
		what, fix = "a web page or XML saved as .xls", resave
	case ext == ".xlsb":
		what, fix = "an Excel binary workbook (.xlsb)", resave
	case ext == ".numbers":
		what, fix = "a Numbers spreadsheet", "export it from Numbers as xlsx or CSV"
	case ext == ".ods", ext == ".fods", holds(30, "mimetypeapplication/vnd.oasis.opendocument.spreadsheet"):
		what, fix = "an OpenDocument spreadsheet (.ods)", resave
	case holds(8, "DUCK") && holds(13, "\x00"), (ext == ".duckdb" || ext == ".ddb") && !holds(0, "SQLite"):
		what, fix = "a DuckDB database", "in DuckDB, run COPY orders TO 'orders.parquet' for each table, and load those files"
	case holds(0, "FEA1\x00"):
		what, fix = "a Feather file of version 1", "write it again as version 2, or as Parquet"
	default:
		return nil
	}
	return catalog.Errorf(catalog.BadInput, "%s is %s, which Candor does not read", catalog.Quote(p.Label), what).Fix("%s", fix)
}

func isForeign(name string) bool { return slices.Contains(foreignExtensions, extension(name)) }
