package tabular

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func read(t *testing.T, format datasets.Format, text string, opts datasets.Options) (*Table, error) {
	dir := t.TempDir()
	part := datasets.Part{Path: filepath.Join(dir, "f"), Label: "f", Size: int64(len(text))}
	if err := os.WriteFile(part.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), Job{Parts: []datasets.Part{part}, Formats: []datasets.Format{format}, Options: opts, Scratch: dir})
}

// outline gives a table's columns, count of rows and notices, or its error.
func outline(table *Table, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, c := range table.Columns {
		parts = append(parts, c.Name)
	}
	text := fmt.Sprint(strings.Join(parts, "|"), " ", table.Rows)
	for _, n := range table.Notices {
		text += " " + string(n.Code)
	}
	return text
}

// checkOutlines holds each text to its whole outline, or to a part of its error.
func checkOutlines(t *testing.T, format datasets.Format, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		table, err := read(t, format, text, datasets.Options{})
		if got := outline(table, err); got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%.80q: got %s, want %s", text, got, want)
		}
	}
}

func TestLayouts(t *testing.T) {
	checkOutlines(t, datasets.CSV, map[string]string{
		"a,b\n":                              "a|b 0",
		"a,b":                                "a|b 0",
		"\n\n a , b \n1,2\n\n3,4\n\n":        "a|b 2",
		"a,b\n1,2\n,\n3,4\n":                 "a|b 2 linesSkipped",
		"a|b\r1|2\r":                         "a|b 1",
		"a,b,\n1,2\n3,4\n":                   "a|b 2 assumed",
		"Sales, May 2025\na,b,c\nx,1,2\n":    "a|b|c 1 linesSkipped",
		"Sales, May 2025\n\na,b\nx,1\ny,2\n": "a|b 2 linesSkipped",
		"Exported:,2025-01-01\n\na,b\nx,1\ny,2\n":                    "a|b 2 linesSkipped",
		"Trees of the estate\ntree,family\noak,beech\n":              "tree|family 1 linesSkipped",
		"# made by a script\n# on Monday\na,b\n1,2\n":                "a|b 1 linesSkipped",
		"Sales\n,qty\n0,1\n1,5\n":                                    "column_1|qty 2 linesSkipped renamed",
		"a,b\nx,1\ny,2\nTotal,3\n\nSource: us, 2025\n":               "a|b 2 linesSkipped",
		"a,b\nx,101\ny,2\n,103\n":                                    "a|b 2 linesSkipped",
		"a;b\nx;1,5\ny;2,25\nSumme;3,75\n":                           "a|b 2 linesSkipped",
		"a,b\nx,1\ny,2\nz,3\n":                                       "a|b 3",
		"a,b\nx,1\ny,2\nTotal,4\n":                                   "a|b 3 assumed",
		"a,b\nw,1\nx,2\ny,4\nEveryone,7\n":                           "a|b 4 assumed",
		"a,b\n1,2\n3,4\n2 rows selected\n":                           "a|b 2 linesSkipped",
		"a,b,c\nx,1,2\nNew York,,\n":                                 "a|b|c 2",
		"a,b\n1,2\na,b\n3,4\n":                                       "a|b 2 linesSkipped",
		"1,2.5\n3,4.5\n":                                             "1|2.5 1 assumed",
		"city\nParis\nRome;Italy\n":                                  "city 2",
		"a,_rows\n1,2\n":                                             "a|_rows_2 1 renamed",
		"id,name,age\n1,A,30\n2,B,41\n3,,\n":                         "id|name|age 3",
		"a,b\nx,0\ny,0\n,0\n":                                        "a|b 3",
		"a,n,m\nx,1,5\ny,2,7\nAll Saints,3,100\n":                    "a|n|m 3 assumed",
		"a,n,mean\nx,1,5\ny,2,7\nTotal,3,6\n":                        "a|n|mean 2 linesSkipped",
		"a,n\nx,1\ny,5\nTotal,6\nAverage,3\n":                        "a|n 2 linesSkipped",
		"a,n\nTotal,30\nx,10\ny,20\n":                                "a|n 3 assumed",
		"a,n\nTotal,31\nShell,10\nBP,20\n":                           "a|n 3",
		"a,n\nN,1\nN,2\nN Total,3\nS,5\nS,7\nS Total,12\n":           "a|n 6 assumed",
		"# From: NOAA, Boulder\n# see notes\nyear,co2\n2020,414.2\n": "year|co2 1 linesSkipped",
		"# x,y\n1,2\n3,4\n":                                          "# x|y 2",
		"a,b\n1,2\n\uFEFF\"a\",b\n3,4\n":                             "a|b 2 linesSkipped",
		"x\n1\n\"\"\n3\n":                                            "x 3",
		"a\tb\n1\t\"x\n2\ty\n3\t5\"\n":                               "a|b 1 assumed",
		"a\tb\n1\t\"x\ny\"\n":                                        "a|b 1",
		"v,n\n\"1.10\",1\n\"1.1\",2\n":                               "v|n 2 keptAsText",
		"v,n\n\"1.10\",\"1\"\n\"1.1\",\"2\"\n":                       "v|n 2",
		"at,n\n2025-01-01 10:00:00,1\n2025-01-01 10:0":               "line 3 has 1 value",
		"<!DOCTYPE html>\n<p>Sign in</p>\n":                          "is HTML or XML",
		"a,b\nx,1\nNew York\n":                                       "line 3 has 1 value",
		"a,b,c\n1,2,3\n4,5":                                          "line 3 has 2 values",
		"a,b\n1,2\nsome words in between\n3,4\n":                     "line 3 has 1 value",
		"k,firm,note\n1,Elm,\n2,Oak, Ash,\n3,Fir,\n":                 "line 3 has 4 values",
		"a,b\n1,\"open\n2,x\n":                                       "line 2 opens a quote",
		"a,b\n1,\"x \\\"y\\\"\"\n":                                   "line 2 has text after a closing quote",
		"a,b\n1,\"x\ny\"\n2,\xe9\n":                                  "line 4 has bytes that are not UTF-8",
		"a\x00,\x00b\x00\n\x00":                                      "--encoding utf-16le",
		"name\nSmith, Jo\nDoe, Al\n":                                 "line 1 may be a title",
		"amount\n3,50\n12,25\n":                                      "line 2 has 2 values",
		"\n \n":                                                      "has no table",
		strings.Repeat("a,", 10_000) + "a\n":                         "more than 10,000 columns",
		"a,b\n1,\"" + strings.Repeat("x", 17<<20) + "\"\n":           "longer than 16 MB",
	})
}

func TestValues(t *testing.T) {
	for _, c := range []struct {
		values string
		opts   datasets.Options
		// want is the type, the last value as loaded, and any notice.
		want string
	}{
		{values: "1|-2|+3", want: "integer 3"},
		{values: "1|007", want: `string "007" keptAsText`},
		{values: "+4915112345678", want: `string "+4915112345678"`},
		{values: "7E1|4E2", want: `string "4E2"`},
		{values: "10.1.4|10.2.1", want: `string "10.2.1"`},
		{values: "1.2e3|1e-05|2", want: "float 2"},
		{values: "0.1|10.357019999999999", want: "float 10.357019999999999"},
		{values: "12345678901234567.89", want: "decimal 12345678901234567.89"},
		{values: "1|NaN", want: "float NaN"},
		{values: "1,234.50|(2.00)", want: "decimal -2.00"},
		{values: "1.50|45-", want: "decimal -45"},
		{values: "1|(2)", want: `string "(2)" keptAsText`},
		{values: "1 234,5|−2,5", want: "decimal -2.5"},
		{values: "1'234|12'345", want: "integer 12345"},
		{values: "1.234.567|2.000", want: "integer 2000"},
		{values: "12.500|1.200", want: `string "1.200" keptAsText`},
		{values: "1.5|2,5", want: `string "2,5" keptAsText`},
		{values: "$1.50|-$2.00", want: "decimal -2.00 assumed"},
		{values: "$1.50|$(3.00)", want: "decimal -3.00 assumed"},
		{values: "$1.50| $-  ", want: "decimal 0 assumed"},
		{values: "1.500|1,500", want: `string "1,500" keptAsText`},
		{values: "192.168.100.200|10.100.100.100", want: `string "10.100.100.100"`},
		{values: "..|..|..|1|..", want: `string ".." keptAsText`},
		{values: "2025-01-02 10:00:00,123", want: "timestamp 2025-01-02T10:00:00.123"},
		{values: `"a|b"`, opts: datasets.Options{NoQuotes: true}, want: `string "b"""`},
		{values: "$1.50|€2.00", want: `string "€2.00" keptAsText`},
		{values: "5%|12%", want: `string "12%" keptAsText`},
		{values: "1|n/a", want: "integer  assumed"},
		{values: "NA|NULL", want: `string "NULL"`},
		{values: "1|?", opts: datasets.Options{Nulls: []string{"?"}}, want: "integer "},
		{values: "TRUE|False", want: "boolean False"},
		{values: "13/01/2025|02/03/2025", want: "date 2025-03-02"},
		{values: "1/13/2025|2/3/2025 4:05 PM", want: "timestamp 2025-02-03T16:05:00"},
		{values: "13/01/2025|01/13/2025", want: `string "01/13/2025" keptAsText`},
		{values: "Mar 2, 2025|03-MAR-2025|Tuesday, 4th March 2025", want: "date 2025-03-04"},
		{values: "2/3/25", opts: datasets.Options{DateOrder: datasets.MDY}, want: "date 2025-02-03 assumed"},
		{values: "2025-02-28|2025-02-30", want: `string "2025-02-30" keptAsText`},
		{values: "2025-03-02 00:30:00+0100|2025-03-02T00:30:00-05", want: "timestamptz 2025-03-02T05:30:00"},
		{values: "01/Mar/2025:08:00:00 +0100", want: "timestamptz 2025-03-01T07:00:00"},
		{values: "9:05|23:59:59.5", want: "time 23:59:59.5"},
		{values: "20250302", opts: datasets.Options{Types: map[string]catalog.Kind{"V": catalog.Date}}, want: "date 2025-03-02"},
		{values: "007", opts: datasets.Options{Types: map[string]catalog.Kind{"v": catalog.Integer}}, want: "integer 007"},
	} {
		// The blank line forces a plain copy, which shows what DuckDB would be given.
		table, err := read(t, datasets.CSV, "k;v\n\nx;"+strings.ReplaceAll(c.values, "|", "\nx;"), c.opts)
		if err != nil {
			t.Fatal(c.values, err)
		}
		plain, _ := os.ReadFile(table.Files[0])
		got := fmt.Sprint(table.Columns[1].Type.Kind, " ", strings.TrimSuffix(string(plain[strings.LastIndex(string(plain), `"x",`)+4:]), ",\n"))
		for _, n := range table.Notices {
			got += " " + string(n.Code)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.values, got, c.want)
		}
	}
}

func TestJSONLayouts(t *testing.T) {
	checkOutlines(t, datasets.JSON, map[string]string{
		"[\n{\"a\":1,\n\"b\":{\"c\":[1]}},\n{\"b\":null}\n]": "a|b.c 2",
		"{\n\"a\":1\n}\n{\n\"a\":2\n}\n":                     "a 2",
		"\uFEFF{\"a\":1}\r\n\r\n{\"b\":2}":                   "a|b 2",
		"{\"a.b\":1,\"a\":{\"b\":2}}":                        "a.b|a.b_2 1 renamed",
		"{\"a\":1}\n{\"a\":\n":                               "line 2 is not valid JSON",
		"[{\"a\":1},\n{\"a\":2}\n":                           "cut short",
		"[{\"a\":1},\n7]":                                    "line 2 holds a value that is not an object",
		"{\"a\":1,\"a\":2}":                                  "same key twice",
		"{\"a\":NaN}\r{\"a\":1.5}\r":                         "a 2",
		"{\"a\":\"10\"}\n{\"a\":\"9\"}":                      "a 2 keptAsText",
		`{"data":[{"a":1},{"a":2}],"next":null}`:             "a 2 assumed",
		`{"a":{"0":1,"1":2}}`:                                "a.0|a.1 1 assumed",
		"[]":                                                 "has no columns",
	})
}

// FuzzLayout holds that any bytes are either read or refused with a reason, that no row is made up, and that no line is lost in silence.
func FuzzLayout(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "Title\n\na;b\r\n\"x\ny\";1,5\r\nTotal;1,5\r\n", "sep=|\na|b\n1/2/2025|$5\n", "a\tb\n\"x\" y\t12:30 PM\n,\n", `[{"a":{"b":[1e9,"2025-01-01"]}}]`} {
		f.Add(seed, uint8(0))
	}
	for _, c := range layoutCases {
		f.Add(c.text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		opts, format := datasets.Options{NoHeader: flags&1 > 0}, datasets.CSV
		if flags&2 > 0 {
			opts.OnBadRow = datasets.Skip
		}
		if flags&4 > 0 {
			opts.SkipFooter = new(1)
		}
		if flags&8 > 0 {
			opts.Escape = datasets.Backslash
		}
		if !opts.NoHeader {
			opts.HeaderRows = int(flags >> 6)
		}
		if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
			format = datasets.JSON
		}
		table, err := read(t, format, text, opts)
		if err != nil && (catalog.AsError(err).Code == catalog.Internal || strings.Contains(err.Error(), "changed while")) || err == nil && int(table.Rows) > len(text) {
			t.Fatal(outline(table, err))
		}
		if err == nil && format == datasets.CSV && !strings.ContainsAny(text, "\"\\\x00") && utf8.ValidString(text) && !strings.Contains(text, "sep=") {
			checkEveryLineCounts(t, text, opts, table)
		}
	})
}

// checkEveryLineCounts holds that each line with a letter or digit is the header, a row, or told of.
func checkEveryLineCounts(t *testing.T, text string, opts datasets.Options, table *Table) {
	lines, told := int64(0), table.Rows
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			lines++
		}
	}
	if !opts.NoHeader {
		told += int64(max(1, opts.HeaderRows))
	}
	for _, n := range table.Notices {
		if n.Code == catalog.LinesSkipped || n.Code == catalog.RowsRejected {
			told += n.Rows
		} else if n.Kind == "headerJoined" {
			told++
		}
	}
	if told < lines {
		t.Fatalf("%d of %d lines are accounted for: %s", told, lines, outline(table, nil))
	}
}
