// Package datasets finds the files of a source, and says how they are to be read.
package datasets

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/shell"
)

// Limits on what is loaded. Going past one is limitExceeded.
const (
	MaxColumns     = 10_000
	MaxRecordBytes = 16 << 20
)

// Options settle what a file leaves in doubt. Each is the ingest flag of the same
// name, and its zero value leaves the matter to the file. Their JSON is kept with
// a snapshot, and so is a stored format.
type Options struct {
	Format    Format `json:"format,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	Delimiter string `json:"delimiter,omitempty"`
	// SkipLines and SkipFooter count lines. A 0 says that there is no title, or no footer.
	SkipLines  *int      `json:"skipLines,omitempty"`
	SkipFooter *int      `json:"skipFooter,omitempty"`
	NoHeader   bool      `json:"noHeader,omitempty"`
	NoQuotes   bool      `json:"noQuotes,omitempty"`
	HeaderRows int       `json:"headerRows,omitempty"`
	Escape     Escape    `json:"escape,omitempty"`
	DateOrder  DateOrder `json:"dateOrder,omitempty"`
	Decimal    Decimal   `json:"decimal,omitempty"`
	// Nulls are spellings that mean null in every column.
	Nulls    []string                `json:"nulls,omitempty"`
	Types    map[string]catalog.Kind `json:"types,omitempty"`
	Sheet    string                  `json:"sheet,omitempty"`
	Records  string                  `json:"records,omitempty"`
	Drop     []string                `json:"drop,omitempty"`
	OnBadRow BadRow                  `json:"onBadRow,omitempty"`

	// Sheets and AllSheets choose several sheets, in place of Sheet.
	Sheets    []string `json:"sheets,omitempty"`
	AllSheets bool     `json:"allSheets,omitempty"`
	// Table is a SQLite database's, and Member the path of a file in a zip archive.
	Table       string `json:"table,omitempty"`
	Member      string `json:"member,omitempty"`
	SourceField string `json:"sourceField,omitempty"`

	// NullsIn are spellings of null, and DateFormats patterns as parseDate takes them, by field.
	NullsIn     map[string][]string `json:"nullsIn,omitempty"`
	DateFormats map[string]string   `json:"dateFormats,omitempty"`
}

// Recorded returns the options that a snapshot was loaded with.
func Recorded(source catalog.Source) (o Options, err error) {
	if len(source.Options) > 0 {
		err = json.Unmarshal(source.Options, &o)
	}
	return o, err
}

// DateOrder is the order of the numbers in a date such as 01/02/03.
type DateOrder string

// The orders.
const (
	DMY DateOrder = "dmy"
	MDY DateOrder = "mdy"
	YMD DateOrder = "ymd"
)

// Decimal is the mark between a number's whole part and its fraction.
type Decimal string

// The decimal marks.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

// Escape is a way to write a quote or separator within a value, other than that of RFC 4180.
type Escape string

// Backslash makes the quote, separator, backslash or line break after it ordinary text.
const Backslash Escape = "backslash"

// MaxHeaderRows is the most that HeaderRows may be.
const MaxHeaderRows = 20

// BadRow is what to do with a row that can't be read.
type BadRow string

// The choices. Fail is the default.
const (
	Fail BadRow = "fail"
	Skip BadRow = "skip"
)

// Check refuses options that mean nothing, whatever the file.
func (o Options) Check() error {
	if _, ok := o.Separator(); !ok {
		return catalog.Errorf(catalog.InvalidRequest, "--delimiter takes one ASCII character other than a quote, or one of comma, semicolon, tab, pipe and space.")
	}
	if o.SkipLines != nil && *o.SkipLines < 0 || o.SkipFooter != nil && *o.SkipFooter < 0 {
		return catalog.Errorf(catalog.InvalidRequest, "--skip-lines and --skip-footer take a number of lines, 0 or more.")
	}
	if o.AllSheets && (o.Sheet != "" || len(o.Sheets) > 0) {
		return catalog.Errorf(catalog.InvalidRequest, "--all-sheets and --sheet can't be given together").Fix("leave one out")
	}
	if o.HeaderRows < 0 || o.HeaderRows > MaxHeaderRows || o.HeaderRows > 0 && o.NoHeader {
		return catalog.Errorf(catalog.InvalidRequest, "--header-rows takes a number from 1 to %d, and does not go with --no-header.", MaxHeaderRows)
	}
	errs := []error{
		oneOf("--escape", o.Escape, Backslash),
		oneOf("--input-format", o.Format, CSV, TSV, Parquet, JSON, JSONLines, XLSX, Arrow, SQLite),
		oneOf("--date-order", o.DateOrder, DMY, MDY, YMD),
		oneOf("--decimal", o.Decimal, Point, Comma),
		oneOf("--on-bad-row", o.OnBadRow, Fail, Skip),
	}
	settable := slices.DeleteFunc(catalog.Kinds(), func(k catalog.Kind) bool { return k == catalog.Binary || k == catalog.JSON })
	settable = append(settable, Epoch, EpochMillis)
	for _, name := range slices.Sorted(maps.Keys(o.Types)) {
		errs = append(errs, oneOf("--type", cmp.Or(o.Types[name], " "), settable...))
	}
	return cmp.Or(append(errs, o.checkDateFormats())...)
}

func oneOf[W ~string](flag string, word W, choices ...W) error {
	if word == "" || slices.Contains(choices, word) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return catalog.Errorf(catalog.InvalidRequest, "%s does not take %s", flag, catalog.Quote(string(word))).
		Fix("use one of %s", strings.Join(names, ", "))
}

// Separator returns the byte that Delimiter names, or 0 if it is not set.
func (o Options) Separator() (separator byte, ok bool) {
	named := map[string]byte{"": 0, "comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "pipe": '|', "space": ' '}
	if separator, ok = named[o.Delimiter]; ok {
		return separator, true
	}
	return o.Delimiter[0], len(o.Delimiter) == 1 && o.Delimiter[0] < 0x80 && !strings.ContainsAny(o.Delimiter, "\"\r\n\x00")
}

// TypeOf returns the kind that --type gives a field, if any.
func (o Options) TypeOf(field string) catalog.Kind { return forField(o.Types, field) }

// TypeFlag spells the flag that gives a field a kind, ready to paste into a shell.
func TypeFlag(field string, kind catalog.Kind) string {
	return shell.Words("--type", field+"="+string(kind))
}
