package plan

import (
	"math"
	"slices"
	"strconv"

	"github.com/candor/candor/engine/internal/ir"
)

// OrderStability says whether two runs of a plan could order its rows differently,
// as they can where that depends on the last digits of a sum of floats.
type OrderStability int

// The degrees of stability.
const (
	Stable OrderStability = iota
	// VariesAtTies means that only rows for which [Plan.NearTie] holds can swap.
	VariesAtTies
	VariesAnywhere
)

func (p *Plan) judgeOrder() {
	if p.Repeatable {
		return
	}
	for _, v := range p.SortedBy {
		switch v.Stability {
		case ir.Stable:
		case ir.LastDigitsVary:
			p.OrderStability, p.noisy = max(p.OrderStability, VariesAtTies), append(p.noisy, p.place(v.Expr))
		case ir.Unstable:
			p.OrderStability = VariesAnywhere
		}
	}
	if g := p.Groups; g != nil && !g.Having.Stable() {
		p.OrderStability = VariesAnywhere
	}
}

func (p *Plan) placeIdentity() {
	for _, key := range p.Result().Order {
		p.identity = append(p.identity, p.place(key.Expr))
	}
}

// NearTie reports whether another run might put two neighbouring rows the other way round.
func (p *Plan) NearTie(a, b Values) bool {
	const relative, absolute = 1e-9, 1e-6
	return p.OrderStability == VariesAnywhere || slices.ContainsFunc(p.noisy, func(at position) bool {
		x, _ := strconv.ParseFloat(a.at(at).Text, 64)
		y, _ := strconv.ParseFloat(b.at(at).Text, 64)
		apart := math.Abs(x-y) > absolute+relative*math.Abs(x) // false for NaN
		return !apart
	})
}

// Identity returns the values that tell a row from all others, if the order is not stable.
func (p *Plan) Identity(values Values) []string {
	var identity []string
	for _, at := range p.identity {
		identity = append(identity, string(values.at(at).AppendJSON(nil)))
	}
	return identity
}
