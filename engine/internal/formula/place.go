package formula

import "github.com/candor/candor/catalog"

// Blame returns a copy of an error that points at the place.
func (p Place) Blame(err error) *catalog.Error {
	placed := *catalog.AsError(err)
	placed.Path, placed.Position = p.Path, p.Position
	return &placed
}
