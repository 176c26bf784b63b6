package formula

import (
	"strings"

	"github.com/candor/candor/catalog"
)

// Blame returns a copy of an error that points at the place. A join is bound where
// it is first used, and an error in it keeps its own.
func (p Place) Blame(err error) *catalog.Error {
	placed := *catalog.AsError(err)
	if !strings.HasPrefix(placed.Path, "joins[") {
		placed.Path, placed.Position = p.Path, p.Position
	}
	return &placed
}
