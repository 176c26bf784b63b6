package datasets

import (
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
)

var (
	extensions = map[string]Format{
		".csv": CSV, ".psv": CSV, ".tsv": TSV, ".tab": TSV, ".parquet": Parquet, ".pq": Parquet, ".parq": Parquet,
		".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".geojson": JSON, ".xlsx": XLSX, ".xlsm": XLSX,
	}
	compressed = regexp.MustCompile(`(?i)\.(gz|gzip|zst|zstd)$`)
	// otherEndings are dropped from an entity's name too.
	otherEndings = regexp.MustCompile(`(?i)\.(txt|dat|snappy|lz4|gz|zstd)$`)
	startsAsJSON = regexp.MustCompile(`^(\xEF\xBB\xBF|\x{FEFF})?\s*(\[\s*)?\{\s*"`)
)

func formatNamed(name string) Format {
	return extensions[strings.ToLower(filepath.Ext(compressed.ReplaceAllString(name, "")))]
}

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
// extension names, else the one that it starts like, else CSV.
func (p Part) Format(given Format) (Format, error) {
	if p.Size == 0 {
		return "", catalog.Errorf(catalog.BadInput, "%s is empty", catalog.Quote(p.Label)).
			Fix("export it again, with at least a header")
	}
	if format := cmp.Or(given, formatNamed(p.Path)); format != "" {
		return format, nil
	}
	head, err := p.head()
	switch {
	case err != nil:
		return "", Unreadable(p.Path, err)
	case bytes.HasPrefix(head, []byte("PAR1")):
		return Parquet, nil
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return XLSX, nil
	case bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")):
		return "", catalog.Errorf(catalog.BadInput, "%s is an old or encrypted Office file", catalog.Quote(p.Label)).
			Fix("save it as xlsx or CSV")
	case startsAsJSON.Match(head):
		return JSON, nil
	}
	return CSV, nil
}

func (p Part) head() ([]byte, error) {
	f, err := os.Open(p.Path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, _, err := Decompress(f)
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(r, 256))
	return head, errors.Join(err, r.Close())
}
