package findings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

const (
	currencyWords  vocabulary = "currency ccy"
	unitWords      vocabulary = "unit units uom"
	indicatorWords vocabulary = "indicator metric"
	// fillerWords add nothing to a name, as in currencyCode and unitOfMeasure.
	fillerWords vocabulary = "code name iso symbol type of measure measurement"

	// notMoney names amounts that are in no currency, or always in the same one.
	notMoney vocabulary = `usd eur gbp jpy cny chf cad aud inr dollars euros quantity qty count number num units items age years days
		hours rate ratio percent percentage pct share score rating population area weight size digits decimals`
	// quantityWords name amounts that a field called unit is likely to be about.
	quantityWords vocabulary = "value quantity qty amount reading result measurement dose weight volume size concentration level"
	// commonUnits tell units of measure from those of a business, a hospital or a building.
	commonUnits vocabulary = `% percent mg g kg t lb lbs oz ml l gal mm cm m km ft mi ms s sec min h hours days kwh mwh gwh °c °f celsius fahrenheit
		kb mb gb ppm ppb tonnes tons usd eur thousands millions`
)

// mixedUnits finds fields that give several units to the same amounts.
func (t *Table) mixedUnits(ctx context.Context, fields []*Field) (found []catalog.Finding, err error) {
	var amounts []*Field
	var stems []string
	for _, f := range fields {
		if !f.isText() || f.Distinct < 2 || !f.says(currencyWords+" "+unitWords+" "+indicatorWords) {
			continue
		}
		words := where(f.words(), func(word string) bool { return !fillerWords.has(word) })
		kind, stem := words[len(words)-1], words[:len(words)-1]
		// currencyCode and currencyName say one thing.
		if !(currencyWords + " " + unitWords + " " + indicatorWords).has(kind) || slices.Contains(stems, strings.Join(words, " ")) {
			continue
		}
		if amounts == nil {
			amounts = where(fields, (*Field).isAmount)
		}
		units, more, err := t.units(ctx, f)
		if err != nil {
			return nil, err
		}
		if governed := governed(amounts, kind, stem, units); len(governed) > 0 && several(units) {
			found = append(found, catalog.Finding{Code: catalog.MixedUnits, Field: f.Name, Fields: names(governed), Values: units, More: more})
			stems = append(stems, strings.Join(words, " "))
		}
	}
	return found, nil
}

// governed returns the amounts that a field gives units to. Its name is a stem and then kind, as in salary currency.
func governed(amounts []*Field, kind string, stem []string, units []catalog.Frequency) []*Field {
	if indicatorWords.has(kind) {
		return where(amounts, func(f *Field) bool { return f.endsIn("value") })
	}
	if currencyWords.has(kind) {
		amounts = where(amounts, func(f *Field) bool { return !f.says(notMoney) })
	}
	named := where(amounts, func(f *Field) bool {
		return len(stem) > 0 && all(stem, func(word string) bool { return slices.Contains(f.words(), word) })
	})
	if len(named) > 0 {
		return named
	}
	if currencyWords.has(kind) {
		return amounts
	}
	measures := slices.ContainsFunc(units, func(unit catalog.Frequency) bool { return commonUnits.has(strings.ToLower(unit.Value)) })
	quantities := where(amounts, func(f *Field) bool { return f.endsIn(quantityWords) })
	switch {
	case len(quantities) > 0 && (measures || len(stem) == 0):
		return quantities
	case measures:
		return amounts
	default:
		return nil
	}
}

// several reports whether there are two units that are neither placeholders nor spellings of one.
func several(units []catalog.Frequency) bool {
	units = where(units, func(unit catalog.Frequency) bool { return !slices.Contains(placeholderTexts, unit.Value) })
	return !all(units, func(unit catalog.Frequency) bool {
		return strings.EqualFold(strings.TrimSpace(unit.Value), strings.TrimSpace(units[0].Value))
	})
}

// units returns a field's commonest values, and whether it has more.
func (t *Table) units(ctx context.Context, f *Field) (units []catalog.Frequency, more bool, err error) {
	const mostUnits = 50
	if f.Complete() {
		units = f.Top
	} else {
		sql := fmt.Sprintf("SELECT {}, count(*) FROM {rows} WHERE strlen({}) <= %d GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %d", longestSpelling, mostUnits+1)
		err = t.each(ctx, f.in(sql), func(r row) { units = append(units, catalog.Frequency{Value: r.text(0), Count: r.int(1)}) })
	}
	return slices.Clone(units[:min(len(units), mostUnits)]), len(units) > mostUnits, err
}
