package tabular

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// Sheets returns the sheets of a workbook that some names mean, or with no names, those that have anything in them.
func Sheets(part datasets.Part, asked []string) ([]string, error) {
	book, err := openWorkbook(part.Path, part.Label)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	names := book.sheetNames()
	if len(asked) > 0 {
		return choose(part, "sheet", names, asked)
	}
	names = slices.DeleteFunc(names, func(name string) bool { n, err := lastRow(book, name, 1); return n == 0 && err == nil })
	if len(names) == 0 {
		return nil, catalog.Errorf(catalog.BadInput, "%s has no sheet with anything in it", catalog.Quote(part.Label)).Fix("export it again")
	}
	return names, nil
}

// choose spells some sheets or tables as their file does, once each.
func choose(part datasets.Part, noun string, names, asked []string) (chosen []string, err error) {
	for _, name := range asked {
		i := catalog.Match(names, func(name string) string { return name }, name)
		if i < 0 {
			return nil, catalog.Errorf(catalog.BadInput, "%s has no %s %s", catalog.Quote(part.Label), noun, catalog.Quote(name)).
				Fix("give --%s one of its own", noun).Suggest(name, names)
		}
		if !slices.Contains(chosen, names[i]) {
			chosen = append(chosen, names[i])
		}
	}
	return chosen, nil
}
