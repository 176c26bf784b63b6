package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

func numbers() []Func {
	x := []Param{param("x", number)}
	return []Func{{
		Name: "sign", Params: x, Returns: catalog.Integer,
		Doc: "-1, 0 or 1; null for NaN", Example: "sign(price - 5)", Gives: "0 1 -1 1",
		Meaning: ir.Classifies, Fails: result.OutOfDomain, Build: sign,
	}, {
		Name: "sqrt", Params: x, Returns: catalog.Float,
		Doc: "the square root; null below 0", Example: "sqrt(qty * qty)", Gives: "2 1 4 null",
		Fails: result.OutOfDomain, Build: fromZero("sqrt", ir.AtLeast),
	}, {
		Name: "power", Aliases: []string{"pow"}, Params: []Param{x[0], param("y", number)}, Returns: catalog.Float,
		Doc:     "x to the power y; null where finite arguments have no finite, real result; 0 to the power 0 is 1",
		Example: "power(qty, 3)", Gives: "8 1 64 null",
		Fails: result.OutOfDomain, Build: staysFinite("pow"),
	}, {
		Name: "exp", Params: x, Returns: catalog.Float,
		Doc:     "e to the power x; null where x is finite and that is too large for a float",
		Example: "round(exp(qty), 2)", Gives: "7.39 2.72 54.6 null",
		Fails: result.OutOfDomain, Build: staysFinite("exp"),
	}, {
		Name: "ln", Params: x, Returns: catalog.Float,
		Doc: "the natural logarithm; null at or below 0", Example: "round(ln(qty - 1), 2)", Gives: "0 null 1.1 null",
		Fails: result.OutOfDomain, Build: fromZero("ln", ir.Greater),
	}, {
		Name: "log10", Params: x, Returns: catalog.Float,
		Doc: "the logarithm to base 10; null at or below 0", Example: "log10(1000)", Gives: "3",
		Fails: result.OutOfDomain, Build: fromZero("log10", ir.Greater),
	}, {
		Name: "distanceKm", Returns: catalog.Float,
		Params: []Param{param("lat1", number), param("lon1", number), param("lat2", number), param("lon2", number)},
		Doc: "the great-circle distance on a sphere of radius " + earthRadius + " km; " +
			"null unless latitudes are from -90 to 90 degrees and longitudes from -360 to 360",
		Example: "round(distanceKm(51.5, -0.13, 48.86, 2.35))", Gives: "343",
		Fails: result.OutOfDomain, Build: distance,
	}}
}

func onFloats(fn ir.Fn, args ...ir.Expr) ir.Expr { return ir.Apply(fn, ir.Float, args...) }

// floats returns the arguments as floats.
func (c *Call) floats() []ir.Expr {
	args := make([]ir.Expr, len(c.Args))
	for i, x := range c.Args {
		args[i] = ir.Convert(x, ir.Float)
	}
	return args
}

// allFinite is true where no argument is NaN or infinite.
func (c *Call) allFinite() ir.Expr {
	var tests []ir.Expr
	for _, x := range c.Args {
		if x.Type() == ir.Float {
			tests = append(tests, ir.Test(ir.Finite, x))
		}
	}
	return ir.AllOf(tests...)
}

// inRange is true where x is from least to most, which NaN never is.
func inRange(x, least, most ir.Expr) ir.Expr { return ir.Test(ir.Between, x, least, most) }

func sign(c *Call) ir.Expr {
	x := c.Args[0]
	c.certain = !c.Values[0].MayBeNaN()
	if !c.certain {
		x = ir.Choose(ir.Test(ir.NotNaN, x), x)
	}
	return ir.Bounded(ir.Apply(ir.Cast, ir.Integer, ir.Apply("sign", ir.Integer, x)), 1)
}

// fromZero builds a function whose argument must compare so with 0. NaN does, and gives NaN.
func fromZero(fn, comparison ir.Fn) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		x := c.floats()[0]
		return onFloats(fn, ir.Choose(ir.Test(comparison, x, ir.Int(0)), x))
	}
}

// staysFinite builds a function that is null where it would make NaN or an infinity of finite arguments.
func staysFinite(fn ir.Fn) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		value := onFloats(fn, c.floats()...)
		return ir.Choose(ir.AnyOf(ir.Test(ir.Finite, value), ir.Unless(c.allFinite())), unsignedZero(value))
	}
}

// earthRadius is the mean radius in kilometres.
const earthRadius = "6371.0088"

// distance uses the haversine formula, which keeps its digits for points that are close.
func distance(c *Call) ir.Expr {
	args := c.floats()
	lat1, lon1, lat2, lon2 := args[0], args[1], args[2], args[3]
	haversine := func(from, to ir.Expr) ir.Expr {
		half := quotient(onFloats("radians", onFloats(ir.Subtract, to, from)), ir.Int(2))
		return onFloats("pow", onFloats("sin", half), ir.Int(2))
	}
	shrinking := onFloats(ir.Multiply, onFloats("cos", onFloats("radians", lat1)), onFloats("cos", onFloats("radians", lat2)))
	h := onFloats(ir.Add, haversine(lat1, lat2), onFloats(ir.Multiply, shrinking, haversine(lon1, lon2)))
	// Rounding can take h just past 1 for points that are opposite.
	halfAngle := onFloats("asin", onFloats("sqrt", onFloats("least", onFloats(ir.Abs, h), ir.Int(1))))
	upTo := func(x ir.Expr, most ir.Int) ir.Expr { return inRange(x, -most, most) }
	onEarth := ir.AllOf(upTo(lat1, 90), upTo(lon1, 360), upTo(lat2, 90), upTo(lon2, 360))
	return ir.Choose(onEarth, onFloats(ir.Multiply, onFloats(ir.Multiply, halfAngle, ir.Int(2)), floatConstant(earthRadius)))
}
