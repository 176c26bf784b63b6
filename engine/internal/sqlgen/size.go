package sqlgen

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// DuckDB can't be interrupted while it plans, so what it is given must be quick to plan.
const (
	// maxScans bounds the size of a statement, which can double with each computed
	// field that aggregates over the ones before it.
	maxScans = 256
	// maxCalls bounds the operations that a request's statement spells out.
	maxCalls = 20_000
	// maxLayers bounds the projections that build on one another. DuckDB refuses to nest much deeper.
	maxLayers = 250
	// maxInlined is the most parts that DuckDB may put in the place of a column.
	maxInlined = 1000
	// maxIndented is the longest subquery that is indented, since indenting each level again is quadratic.
	maxIndented = 4000
)

// size counts what a statement is made of.
type size struct {
	scans, calls int
	// layers counts the projections above the one being generated, and deepest the most so far.
	layers, deepest int
	// limited means that calls and layers count. Without a request they grow only with an entity's fields.
	limited bool
	// inlined holds the parts of each projected column, with all that it reads written out.
	inlined map[*ir.Column]int
}

func (s *size) exceeded() bool {
	return s.scans > maxScans || s.limited && (s.calls > maxCalls || s.deepest > maxLayers)
}

func tooComplex() error {
	return catalog.Errorf(catalog.LimitExceeded, "The request is too complex").Fix("use fewer computed fields that build on one another, or shorter formulas")
}

// needsBarrier accounts for one layer of projections, whose input has been accounted for.
//
// DuckDB moves a filter below a projection by writing out each column that it reads.
// Where each layer uses the last one twice, that doubles the filter at every layer.
// No filter moves past an OFFSET, so the count starts again above one.
func (s *size) needsBarrier(layer []ir.Definition) bool {
	for _, d := range layer {
		s.inlined[d.Column] = s.inlinedParts(d.Expr)
	}
	needed := slices.ContainsFunc(layer, func(d ir.Definition) bool { return s.inlined[d.Column] > maxInlined })
	if needed {
		for _, d := range layer {
			delete(s.inlined, d.Column)
		}
	}
	return needed
}

func (s *size) inlinedParts(e ir.Expr) int {
	if c, ok := e.(*ir.Column); ok {
		return max(s.inlined[c], 1)
	}
	parts := 1
	if _, stops := e.(*ir.Window); !stops {
		for _, operand := range ir.Operands(e) {
			parts += s.inlinedParts(operand)
		}
	}
	return parts
}

// endsInBarrier is needsBarrier for the columns of a result. Those who read it were
// written first and took its columns to be plain, so only small ones of an early result may be inlined.
func (s *size) endsInBarrier(result *ir.Shared, columns []ir.Expr) bool {
	const earlyResults, small = 2, 10
	return slices.ContainsFunc(columns, func(e ir.Expr) bool {
		parts := s.inlinedParts(e)
		return parts > small || parts > 1 && result.Number > earlyResults
	})
}
