package cli

import "github.com/spf13/pflag"

// takesReading defines the flags that say how a file is read, whether to load it or to ask about it.
func (f *ingestFlags) takesReading(flags *pflag.FlagSet) {
	flags.StringVar(&f.snapshotAt, "snapshot-at", "", "the `time` that the data is as of (default: when the file was modified)")
	flags.StringVar((*string)(&f.Format), "input-format", "", "the files' `format`: csv, tsv, parquet, json, jsonl, xlsx, arrow or sqlite")
	flags.StringVar(&f.Encoding, "encoding", "", "the text's `encoding`, such as windows-1252 (default UTF-8)")
	flags.StringVar(&f.Delimiter, "delimiter", "", "the `character` between values, or tab")
	flags.IntVar(&f.skipLines, "skip-lines", 0, "skip `N` lines above the header; 0 says that there is no title")
	flags.IntVar(&f.skipFooter, "skip-footer", 0, "skip the last `N` lines; 0 says that there is no footer")
	flags.BoolVar(&f.NoHeader, "no-header", false, "the first line is a row")
	flags.IntVar(&f.HeaderRows, "header-rows", 0, "join `N` rows of the header into the names")
	flags.StringVar((*string)(&f.Escape), "escape", "", "the `style` of a quote or separator within a value: backslash")
	flags.BoolVar(&f.NoQuotes, "no-quotes", false, "a quote is ordinary text, as in many tab-separated dumps")
	flags.StringVar((*string)(&f.DateOrder), "date-order", "", "the `order` in dates such as 01/02/2025: dmy, mdy or ymd")
	flags.StringVar((*string)(&f.Decimal), "decimal", "", "the decimal `mark`: point or comma")
	flags.StringArrayVar(&f.Nulls, "null", nil, "read this `text` as null in every field")
	flags.StringArrayVar(&f.types, "type", nil, "give a field its type, as `FIELD=TYPE`; epoch and epochMillis read counts since 1970")
	flags.StringArrayVar(&f.nullsIn, "null-in", nil, "read a text as null in one field, as `FIELD=TEXT`")
	flags.StringArrayVar(&f.dateFormats, "date-format", nil, "read a field's dates by a pattern such as %d.%m.%Y, as `FIELD=PATTERN`")
	flags.StringVar(&f.Records, "records", "", "the dotted `path` to the rows in JSON, or . for the members of the whole file")
	flags.StringArrayVar(&f.sheets, "sheet", nil, "the workbook's `sheet`; repeat it to load several")
	flags.BoolVar(&f.AllSheets, "all-sheets", false, "load every sheet that has anything in it")
	flags.StringArrayVar(&f.tables, "table", nil, "load only this `table` or view of a SQLite database")
	flags.StringVar(&f.Member, "member", "", "load only the file at this `path` in a zip archive")
	flags.StringVar(&f.SourceField, "source-field", "", "add a field with this `name` that holds each row's file name")
	flags.StringArrayVar(&f.Drop, "drop", nil, "keep this `field` out of the store")
	flags.StringVar((*string)(&f.OnBadRow), "on-bad-row", "", "the `action` for a row that can't be read: fail (default) or skip")
}

// readCounts tells a count of 0 from one that was not given.
func (f *ingestFlags) readCounts(flags *pflag.FlagSet) error {
	if flags.Changed("skip-lines") {
		f.SkipLines = &f.skipLines
	}
	if flags.Changed("header-rows") && f.HeaderRows == 0 {
		return badUsage("--header-rows takes 1 or more; for a file with no header, give --no-header.")
	}
	if flags.Changed("skip-footer") {
		f.SkipFooter = &f.skipFooter
	}
	return nil
}
