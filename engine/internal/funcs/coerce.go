package funcs

import (
	"regexp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// Yields reports whether a value is null or text that is written out, and so takes its type from its context.
func Yields(v *ir.Value) bool {
	switch v.Expr.(type) {
	case ir.Null, ir.Const:
		return v.Kind() == catalog.String
	}
	return false
}

// dateLike matches text that is meant as a date, and is no number.
var dateLike = regexp.MustCompile(`^\s*\d+[-/]\d`)

// coerceConstant rereads an argument that yields as what its parameter takes.
func (c *Call) coerceConstant(i int) {
	takes := c.takes(i)
	_, null := c.Values[i].Expr.(ir.Null)
	switch {
	case !Yields(c.Values[i]):
	case takes.Alike:
		c.reread(i, c.firstAlike())
	case takes.Accepts(catalog.String):
	case takes == term && dateLike.MatchString(c.constant(i)):
		c.reread(i, ir.Date)
	case takes.Like.Kind.Dated() && !null:
		c.reread(i, c.momentType())
	default:
		c.reread(i, takes.Like)
	}
}

// reread reads an argument that yields as a type. Text that is no number is left for the type check to refuse.
func (c *Call) reread(i int, as catalog.Type) {
	written, isText := c.Values[i].Expr.(ir.Const)
	var e ir.Expr = ir.Null(as)
	switch {
	case !isText:
	case as.Kind == catalog.String || as.Kind == catalog.JSON:
		return
	case as.Kind.Numeric():
		n, ok := literal.Number(written.Text)
		if !ok {
			return
		}
		e = n
	default:
		span, err := c.Clock.Read(written.Text, as)
		if err == nil && span.First.Beyond != 0 {
			err = literal.Unreadable(written.Text, "a time that the other argument's type can hold")
		}
		if err != nil {
			c.refuse(i, err)
			return
		}
		e, c.Zoned = span.First.Value, c.Zoned || as.Kind == catalog.TimestampTZ
	}
	name := c.Values[i].Name
	c.Values[i] = ir.Constant(e)
	c.Values[i].Name = name
}

// momentType returns the type in which to read a call's constant dates and times.
func (c *Call) momentType() catalog.Type {
	like := ir.Date
	for i, v := range c.Values {
		if timed.Accepts(v.Kind()) {
			return v.Expr.Type()
		}
		if spelled := literal.MomentType(c.constant(i)); Yields(v) && c.takes(i).Like.Kind.Dated() && spelled != ir.Date {
			like = spelled
		}
	}
	return like
}

func (c *Call) alikeArguments() []int {
	var positions []int
	for i := range c.Values {
		if c.takes(i).Alike {
			positions = append(positions, i)
		}
	}
	return positions
}

// firstAlike returns the type that the alike arguments follow: that of the first which has one of its own.
func (c *Call) firstAlike() catalog.Type {
	positions := c.alikeArguments()
	if i := slices.IndexFunc(positions, func(i int) bool { return !Yields(c.Values[i]) }); i >= 0 {
		return c.Values[positions[i]].Expr.Type()
	}
	return ir.Text
}

// unifyAlike converts the alike arguments to a type that holds them all.
func (c *Call) unifyAlike() {
	positions := c.alikeArguments()
	var values []ir.Expr
	for _, i := range positions {
		like, kind := c.firstAlike().Kind, c.Values[i].Kind()
		if kind != like && (!kind.Numeric() || !like.Numeric()) {
			c.refuseType(i, "a value of type "+string(like))
			return
		}
		values = append(values, c.Args[i])
	}
	if values == nil {
		return
	}
	common := CommonType(values...)
	for _, i := range positions {
		c.Args[i] = ir.Convert(c.Args[i], common)
	}
}

// CommonType returns a type for values that are all numbers, or all of one kind.
func CommonType(values ...ir.Expr) catalog.Type {
	common, digits := values[0].Type(), MostDigits(values)
	for _, value := range values {
		of := value.Type()
		switch {
		case of.Kind.Exact() && common.Kind.Exact():
			common = ir.ExactType(ir.WiderKind(of.Kind, common.Kind), digits, max(of.Scale, common.Scale))
		case of.Kind.Numeric():
			common = ir.Float
		default:
			common.Nanos = common.Nanos || of.Nanos
		}
	}
	return common
}

// MostDigits returns the most digits that any exact one of some values has before the point.
func MostDigits(values []ir.Expr) int {
	digits := 0
	for _, value := range values {
		if value.Type().Kind.Exact() {
			digits = max(digits, ir.Digits(value))
		}
	}
	return digits
}
