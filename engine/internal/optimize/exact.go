package optimize

import (
	"math"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// limbBits is how many of a float's binary places one integer takes.
const limbBits = 62

// addExactly makes a sum or mean of floats repeatable without sorting them, which is five to ten times slower.
// Floats whose bits fit one or two integers are added as those, exactly, and rounded at the end.
func addExactly(node ir.Node) ir.Node {
	if a, ok := node.(*ir.Aggregate); ok {
		return withMeasures(a, inIntegers)
	}
	return node
}

// inIntegers returns nil for anything but a sum or mean of such floats.
func inIntegers(r *ir.Reduce) ir.Expr {
	if !r.AddsFloats || r.Fn != ir.Sum && r.Fn != ir.Avg {
		return nil
	}
	x := r.Args[0]
	bits := ir.BitsOf(x)
	if !bits.Known || bits.High-bits.Low > 2*limbBits {
		return nil
	}
	sumOf := func(limb ir.Expr, place int) ir.Expr {
		return shifted(ir.Aggregated(ir.Sum, ir.WideInteger, r.Where, limb), place)
	}
	sum := sumOf(limbOf(x, bits.Low, bits.High), bits.Low)
	if split := bits.Low + limbBits; bits.High > split {
		upper := limbOf(x, split, bits.High)
		lower := limbOf(ir.Apply(ir.Subtract, ir.Float, x, shifted(upper, split)), bits.Low, split)
		sum = ir.Apply(ir.Add, ir.Float, sumOf(upper, split), sumOf(lower, bits.Low))
	}
	if r.Fn == ir.Sum {
		return sum
	}
	return ir.Apply(ir.Divide, ir.Float, sum, ir.Convert(ir.Aggregated(ir.Count, ir.Integer, r.Where, x), ir.Float))
}

// limbOf rounds a float of up to 2^high to a whole number of 2^low.
func limbOf(x ir.Expr, low, high int) ir.Expr {
	return ir.Bounded(ir.Convert(shifted(x, -low), ir.Integer), int(float64(high-low)*math.Log10(2))+1)
}

// shifted is x times 2^places, as a float.
func shifted(x ir.Expr, places int) ir.Expr {
	if x = ir.Convert(x, ir.Float); places == 0 {
		return x
	}
	return ir.Apply(ir.Multiply, ir.Float, x, ir.Const{Text: catalog.FloatValue(math.Ldexp(1, places)).Text, Of: ir.Float})
}
