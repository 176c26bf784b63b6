package findings

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/lazy"
)

// placeholderTexts are in order. Case counts, as Nan and Null are names and Na is sodium.
var placeholderTexts = []string{"", "#N/A", "-", "?", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null", "undefined"}

// Among regionCodes, NA is North America.
const regionCodes vocabulary = "EMEA APAC LATAM EU"

var twoLetters = lazy.Regexp(`^[A-Z]{2}$`)

func placeholder(value catalog.Frequency) catalog.Finding {
	return catalog.Finding{Code: catalog.PlaceholderValues, Values: []catalog.Frequency{value}, Rows: value.Count}
}

// textPlaceholders finds texts that stand for a missing value.
func (t *Table) textPlaceholders(ctx context.Context, fields []*Field) error {
	texts := where(fields, (*Field).isText)
	unlisted := where(texts, func(f *Field) bool {
		inRange := func(text string) bool { return f.Cut || *f.Min <= text && text <= *f.Max }
		return !f.Complete() && slices.ContainsFunc(placeholderTexts, inRange)
	})
	counted := map[*Field][]catalog.Frequency{}
	short := "CASE WHEN strlen({}) <= 4 OR {} = 'undefined' THEN {} END"
	sought := joined(append([]string{"+"}, placeholderTexts...), sqlgen.Quote)
	err := t.eachStacked(ctx, unlisted, short, "SELECT k, v, count(*) FROM {rows} WHERE v IS NOT NULL GROUP BY k, v HAVING v IN ("+sought+")",
		func(f *Field, r row) {
			counted[f] = append(counted[f], catalog.Frequency{Value: r.text(1), Count: r.int(2)})
		})
	if err != nil {
		return err
	}
	for _, f := range texts {
		// Of a field with too many values to list, the commonest and the ends are a sample.
		known := f.Top
		if !f.Complete() {
			known = slices.Concat(counted[f], f.Top, []catalog.Frequency{{Value: *f.Min}, {Value: *f.Max}})
		}
		for _, text := range placeholderTexts {
			i := slices.IndexFunc(known, func(v catalog.Frequency) bool { return v.Value == text })
			if i >= 0 && !meansSomething(text, known) {
				f.add(placeholder(known[i]))
			}
		}
	}
	return nil
}

// meansSomething reports whether a text that could be a placeholder is a value like the others.
func meansSomething(text string, values []catalog.Frequency) bool {
	others := where(values, func(v catalog.Frequency) bool { return !slices.Contains(placeholderTexts, v.Value) })
	switch text {
	case "-":
		return slices.ContainsFunc(others, func(v catalog.Frequency) bool { return v.Value == "+" })
	case "NA":
		codes := where(others, func(v catalog.Frequency) bool { return twoLetters().MatchString(v.Value) })
		return 2*len(codes) > len(others) || slices.ContainsFunc(others, func(v catalog.Frequency) bool { return regionCodes.has(v.Value) })
	default:
		return false
	}
}
