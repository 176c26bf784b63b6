package funcs

import (
	"slices"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
)

// Unknown is the error for a name that is no function's.
func Unknown(name string) error {
	err := catalog.Errorf(catalog.InvalidRequest, "There is no function %s", catalog.Quote(name))
	if remedy, known := hintByKey()[key(name)]; known {
		return err.Fix("%s", remedy)
	}
	var names []string
	for _, f := range All() {
		names = append(append(names, f.Name), f.Aliases...)
	}
	const shown = 5
	for _, near := range catalog.Nearest(name, names) {
		if signature := Named(near).Signature(); len(err.Allowed) < shown && !slices.Contains(err.Allowed, signature) {
			err.Allowed = append(err.Allowed, signature)
		}
	}
	return err.Fix("the nearest is %s", err.Allowed[0])
}

var hintByKey = sync.OnceValue(func() map[string]string {
	found := map[string]string{}
	for names, remedy := range hints {
		for name := range strings.FieldsSeq(names) {
			found[key(name)] = remedy
		}
	}
	return found
})
