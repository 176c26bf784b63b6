package cli

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// readFieldFlags puts the flags that are written FIELD=VALUE among the options.
func (f *ingestFlags) readFieldFlags() error {
	for _, given := range f.types {
		at := strings.LastIndexByte(given, '=')
		if at < 1 {
			return badUsage("--type takes FIELD=TYPE, as in --type zip=string.")
		}
		kind := catalog.Kind(strings.ToLower(given[at+1:]))
		if strings.EqualFold(string(kind), string(datasets.EpochMillis)) {
			kind = datasets.EpochMillis
		}
		setField(&f.Types, given[:at], kind)
	}
	for _, given := range f.dateFormats {
		at := strings.LastIndexByte(given, '=')
		if at < 1 {
			return badUsage("--date-format takes FIELD=PATTERN, as in --date-format day=%s.", "%d.%m.%Y")
		}
		setField(&f.DateFormats, given[:at], given[at+1:])
	}
	for _, given := range f.nullsIn {
		field, text, found := strings.Cut(given, "=") // the text may have one too, as <=5 does
		if !found || field == "" {
			return badUsage("--null-in takes FIELD=TEXT, as in --null-in depth=-999.")
		}
		setField(&f.NullsIn, field, append(f.NullsIn[field], text))
	}
	return nil
}

func setField[V any](byField *map[string]V, field string, value V) {
	if *byField == nil {
		*byField = map[string]V{}
	}
	(*byField)[field] = value
}
