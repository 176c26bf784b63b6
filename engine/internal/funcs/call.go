package funcs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// Env is what a function may know beyond its arguments.
type Env struct {
	Clock *literal.Clock
	// SnapshotAt is the time of the data, and Now gives the time of the request.
	SnapshotAt time.Time
	Now        func() time.Time
	// InFormula means that the call was written as text, and not in a structured form.
	InFormula bool
}

// Call is a function and its arguments, while it is being built.
type Call struct {
	*Func
	Env
	// Spelling is the function's name as the request has it.
	Spelling string
	// Values are the arguments, and Args their expressions. Defaults are filled in.
	Values []*ir.Value
	Args   []ir.Expr

	// Buckets is the argument that was put into buckets of time, whose coverage the answer states.
	Buckets *ir.Value
	// Grain is the unit of those buckets, if the result is the start of one.
	Grain ir.Unit
	// Zoned means that the time zone shapes the result.
	Zoned bool

	refusal *Refusal
	// These are what Build adds to the entry for this one call.
	move       *ir.Move
	axis       ir.Axis
	reversible bool
	certain    bool
	addsFloats bool
	why        ir.Expr
	skipped    ir.Expr

	// counted is true of the rows that an aggregate or a window takes in.
	counted ir.Expr
	over    Over
}

// Refusal is an error in an argument of a call.
type Refusal struct {
	Argument int
	Cause    error
}

func (r *Refusal) Error() string { return r.Cause.Error() }

func (r *Refusal) Unwrap() error { return r.Cause }

// Prepare checks arguments against a function's parameters, of which there must be a number that it accepts.
func (f *Func) Prepare(env Env, spelling string, args []*ir.Value) (*Call, *Refusal) {
	c := &Call{Func: f, Env: env, Spelling: spelling, Values: slices.Clone(args)}
	for _, p := range f.Params[min(len(args), len(f.Params)):] {
		if n, ok := literal.Number(p.Default); ok {
			c.Values = append(c.Values, ir.Constant(n))
		}
	}
	for i := range c.Values {
		c.coerceConstant(i)
		if c.check(i); c.refusal != nil {
			return nil, c.refusal
		}
	}
	c.Args = ir.Exprs(c.Values)
	c.unifyAlike()
	return c, c.refusal
}

func (c *Call) takes(i int) *Takes { return c.ParamAt(i, len(c.Values)).Takes }

// refuse records the first thing that is wrong with the arguments. It returns nil, for Build to return.
func (c *Call) refuse(i int, err error) ir.Expr {
	if c.refusal == nil {
		c.refusal = &Refusal{Argument: i, Cause: err}
	}
	return nil
}

func (c *Call) check(i int) {
	takes := c.takes(i)
	_, written := c.Values[i].Expr.(ir.Const)
	switch {
	case takes.Least != takes.Most:
		c.checkWhole(i, takes.Least, takes.Most)
	case takes.Words != nil:
		if c.word(i) == "" {
			c.refuse(i, catalog.Errorf(catalog.InvalidValue, "%s needs one of '%s' here", c.Spelling, strings.Join(takes.Words, "', '")).
				Fix("write %s", c.Signature()).Suggest(c.constant(i), takes.Words))
		}
	case !takes.Accepts(c.Values[i].Kind()):
		c.refuseType(i, takes.Needs)
	case takes.Constant && !written:
		c.refuse(i, catalog.Errorf(catalog.InvalidValue, "%s needs a constant here, not %s", c.Spelling, catalog.Quote(c.Values[i].Name)).Fix("write the value out"))
	}
	c.Zoned = c.Zoned || takes == dated && c.Values[i].Kind() == catalog.TimestampTZ
}

func (c *Call) checkWhole(i, least, most int) {
	if n, err := strconv.Atoi(c.constant(i)); err != nil || n < least || n > most {
		c.refuse(i, catalog.Errorf(catalog.InvalidValue, "%s needs a constant whole number from %d to %d here.", c.Spelling, least, most))
	}
}

// constant returns the text of an argument that is written out, or "".
func (c *Call) constant(i int) string {
	written, _ := c.Values[i].Expr.(ir.Const)
	return written.Text
}

// whole returns an argument that takes a constant whole number.
func (c *Call) whole(i int) int {
	n, _ := strconv.Atoi(c.constant(i)) // it has been checked
	return n
}

// word returns an argument that takes one of some words, or "" if it is none of them.
func (c *Call) word(i int) string {
	given := strings.TrimSuffix(key(c.constant(i)), "s")
	for _, word := range c.takes(i).Words {
		if key(word) == given {
			return word
		}
	}
	return ""
}

// build runs the entry's Build, and holds it to the entry.
func (c *Call) build() ir.Expr {
	e := c.Build(c)
	if c.refusal == nil && e.Type().Kind != cmp.Or(c.Returns, e.Type().Kind) {
		panic(fmt.Sprintf("funcs: %s gave %s, not %s", c.Name, e.Type().Kind, c.Returns))
	}
	return e
}

// Compared lists the arguments whose order matters to the result.
func (c *Call) Compared() []*ir.Value {
	var compared []*ir.Value
	for i, v := range c.Values {
		if c.takes(i).Orders {
			compared = append(compared, v)
		}
	}
	return compared
}
