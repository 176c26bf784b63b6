package datasets

import (
	"maps"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/datepattern"
)

// Epoch and EpochMillis, among [Options.Types], read a count of seconds or milliseconds since 1970 as a timestamptz.
const (
	Epoch       catalog.Kind = "epoch"
	EpochMillis catalog.Kind = "epochMillis"
)

// forField looks a field up as any name is: exactly, or else ignoring case.
func forField[V any](given map[string]V, field string) (value V) {
	names := slices.Sorted(maps.Keys(given))
	if i := catalog.Match(names, func(name string) string { return name }, field); i >= 0 {
		return given[names[i]]
	}
	return value
}

// DateFormatOf returns the pattern that --date-format gives a field, if any.
func (o Options) DateFormatOf(field string) string { return forField(o.DateFormats, field) }

// NullsOf returns the spellings that --null and --null-in make null in a field.
func (o Options) NullsOf(field string) []string {
	return slices.Concat(o.Nulls, forField(o.NullsIn, field))
}

// FieldsNamed lists the fields that --type, --date-format and --null-in name.
func (o Options) FieldsNamed() []string {
	return slices.Concat(slices.Sorted(maps.Keys(o.Types)), slices.Sorted(maps.Keys(o.DateFormats)), slices.Sorted(maps.Keys(o.NullsIn)))
}

func (o Options) checkDateFormats() error {
	for _, field := range slices.Sorted(maps.Keys(o.DateFormats)) {
		if _, err := datepattern.NewReader(o.DateFormats[field], "--date-format"); err != nil {
			refusal := *catalog.AsError(err)
			refusal.Code = catalog.InvalidRequest
			return &refusal
		}
		if kind := o.TypeOf(field); kind != "" && !kind.Dated() {
			return catalog.Errorf(catalog.InvalidRequest, "%s has both a --date-format and the --type %s", catalog.Quote(field), kind).
				Fix("leave one out")
		}
	}
	return nil
}
