package funcs

import (
	"github.com/candor/candor/catalog"
)

// Unknown is the error for a name that is no function's.
func Unknown(name string) error {
	var names []string
	for _, f := range All() {
		names = append(names, f.Name)
	}
	const shown = 5
	err := catalog.Errorf(catalog.InvalidRequest, "There is no function %s", catalog.Quote(name))
	for _, near := range catalog.Nearest(name, names)[:shown] {
		err.Allowed = append(err.Allowed, Named(near).Signature())
	}
	return err.Fix("the nearest is %s", err.Allowed[0])
}
