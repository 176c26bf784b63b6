package datasets

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/candor/candor/catalog"
)

// Format is a kind of file.
type Format string

// The formats. Either JSON format reads an array of objects, or a series of them.
const (
	CSV       Format = "csv"
	TSV       Format = "tsv"
	Parquet   Format = "parquet"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
	XLSX      Format = "xlsx"
	// Arrow is Arrow IPC, as a file or as a stream.
	Arrow  Format = "arrow"
	SQLite Format = "sqlite"
	// Zip is an archive of files in the other formats. It is never given as an option.
	Zip Format = "zip"
)

var (
	extensions = map[string]Format{
		".csv": CSV, ".psv": CSV, ".tsv": TSV, ".tab": TSV, ".parquet": Parquet, ".pq": Parquet, ".parq": Parquet,
		".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".geojson": JSON, ".xlsx": XLSX, ".xlsm": XLSX,
		".arrow": Arrow, ".arrows": Arrow, ".feather": Arrow, ".ipc": Arrow,
		".sqlite": SQLite, ".sqlite3": SQLite, ".db": SQLite, ".db3": SQLite, ".zip": Zip,
	}
	compressed = regexp.MustCompile(`(?i)\.(gz|gzip|zst|zstd)$`)
	// otherEndings are dropped from an entity's name too.
	otherEndings = regexp.MustCompile(`(?i)\.(txt|dat|snappy|lz4|gz|zstd)$`)
	startsAsJSON = regexp.MustCompile(`^(\xEF\xBB\xBF|\x{FEFF})?\s*(\[\s*)?\{\s*"`)
)

func extension(name string) string {
	return strings.ToLower(filepath.Ext(compressed.ReplaceAllString(name, "")))
}

func formatNamed(name string) Format { return extensions[extension(name)] }

// EntityName returns the name of the entity that a path loads into.
func EntityName(path string) string {
	base := filepath.Base(path)
	name := compressed.ReplaceAllString(base, "")
	if formatNamed(name) != "" {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(otherEndings.ReplaceAllString(name, ""), base)
}

// Format returns the part's format: the one given, else the one that its
// extension names, else the one that it starts like, else CSV. An archive is
// one whatever is given, which is then the format of the files in it.
func (p Part) Format(given Format) (Format, error) {
	if p.Size == 0 {
		return "", catalog.Errorf(catalog.BadInput, "%s is empty", catalog.Quote(p.Label)).
			Fix("export it again, with at least a header")
	}
	head, packed, err := p.head()
	if err != nil {
		return "", Unreadable(p.Path, err)
	}
	if err := p.refuseForeign(head); err != nil {
		return "", err
	}
	named, seen := formatNamed(p.Path), p.formatSeen(head)
	format := cmp.Or(given, named, seen, CSV)
	if seen == Zip || given == "" && (seen == SQLite || seen == Arrow) {
		format = seen
	}
	switch {
	case format == SQLite && seen != SQLite:
		return "", catalog.Errorf(catalog.BadInput, "%s is not a SQLite database, or is encrypted", catalog.Quote(p.Label)).
			Fix("export its tables as CSV, or if it is in another format, give --input-format")
	case packed && (format == SQLite || format == Arrow || format == Zip):
		return "", catalog.Errorf(catalog.BadInput, "%s is packed, and only text is read that way", catalog.Quote(p.Label)).
			Fix("unpack it first")
	}
	return format, nil
}

// formatSeen returns the format that the part starts like, if any.
func (p Part) formatSeen(head []byte) Format {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts("PAR1"):
		return Parquet
	case starts("SQLite format 3\x00"):
		return SQLite
	case starts("ARROW1\x00\x00"), starts("\xFF\xFF\xFF\xFF"):
		return Arrow
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		if formatNamed(p.Path) == Zip || formatNamed(p.Path) != XLSX && !isWorkbook(p.Path) {
			return Zip
		}
		return XLSX
	case startsAsJSON.Match(head):
		return JSON
	}
	return ""
}

func (p Part) head() (head []byte, packed bool, err error) {
	f, err := os.Open(p.Path)
	if err != nil {
		return nil, false, err
	}
	defer f.Close()
	r, packed, err := decompress(bufio.NewReader(f))
	if err != nil {
		return nil, false, err
	}
	head, err = io.ReadAll(io.LimitReader(r, 256))
	return head, packed, errors.Join(err, r.Close())
}
