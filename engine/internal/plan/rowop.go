package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// operation is an op whose arguments have been resolved.
type operation struct {
	*binder
	op   query.Op
	args []*operand
	path string
}

// signature is the fewest and most arguments of an op, and what they are.
type signature struct {
	fewest, most int
	usage        string
}

var signatures = map[query.Op]signature{
	"add": {2, query.MaxItems, "two or more numbers"}, "multiply": {2, query.MaxItems, "two or more numbers"},
	"subtract": {2, 2, "[x, y]"}, "divide": {2, 2, "[x, y]"}, "round": {1, 2, "[x, digits]"}, "left": {2, 2, "[text, n]"},
	"coalesce": {2, query.MaxItems, "two or more values"}, "daysBetween": {2, 2, "[from, to]"}, "secondsBetween": {2, 2, "[from, to]"},
	"movingAvg": {2, 2, "[measure, n]"}, "previous": {1, 2, "[measure, n]"}, "change": {1, 2, "[measure, n]"}, "percentChange": {1, 2, "[measure, n]"},
}

// operation resolves an op's arguments, and rewrites them as understood.
func (b *binder) operation(in names, req *query.Derive, path string) (*operation, error) {
	s, listed := signatures[req.Op]
	if !listed {
		s = signature{1, 1, "one value"}
	}
	if len(req.Args) < s.fewest || len(req.Args) > s.most {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s takes %s in args, and %d were given.", req.Op, s.usage, len(req.Args)).At(path + ".args")
	}
	o := &operation{binder: b, op: req.Op, path: path}
	req.Args = slices.Clone(req.Args)
	for i, arg := range req.Args {
		value, err := argument(in, arg, o.at(i))
		if err != nil {
			return nil, err
		}
		if o.args = append(o.args, value); value.name != "" {
			req.Args[i].Name = value.name
		}
	}
	if derived(always, o.args...).weight > maxWeight {
		return nil, catalog.Errorf(catalog.LimitExceeded, "Written out in full, this value would have more than %d parts; build it from fewer steps that repeat one another.", maxWeight).At(path)
	}
	return o, nil
}

// maxWeight bounds a value's size. DuckDB writes a value out in full to test it,
// and can't be interrupted while it plans.
const maxWeight = 500

func (o *operation) at(i int) string { return index(o.path+".args", i) }

func argument(in names, arg query.Arg, path string) (*operand, error) {
	switch l := arg.Value; {
	case arg.Name != "":
		o, err := in.resolve(arg.Name, path)
		if n := numberConstant(query.Text(arg.Name)); err != nil && n != nil && catalog.AsError(err).Code == catalog.UnknownField {
			return n, nil // some clients send every argument as a string
		}
		return o, err
	case l.IsNull():
		return nil, catalog.Errorf(catalog.InvalidValue, `An argument is a name, a number or {"value": constant}, and never null or empty.`).At(path)
	case l.IsBoolean():
		return &operand{expr: Const{Text: l.Text(), Of: boolean}, literal: l}, nil
	case !l.IsNumber():
		return &operand{expr: Const{Text: strings.ToValidUTF8(l.Text(), "\uFFFD"), Of: text}, literal: l}, nil
	}
	if n := numberConstant(arg.Value); n != nil {
		return n, nil
	}
	return nil, unreadable(arg.Value.Text(), "a number that a float can hold").At(path)
}

// numberConstant reads a literal as the narrowest number that holds it, or returns nil.
func numberConstant(l query.Literal) *operand {
	if number, ok := parseNumber(l.Text()); ok {
		scale, _ := number.FloatPrec()
		spelled := number.FloatString(scale)
		o := &operand{digits: wholeDigitsOf(spelled), literal: l}
		of := decimal(max(o.digits+scale, 1), scale)
		if scale == 0 {
			of = exactType(catalog.Integer, o.digits, 0)
		}
		if o.expr = (Const{Text: spelled, Of: of}); o.digits+scale <= catalog.MaxDigits {
			return o
		}
	}
	if s, err := readFloat(l.Text()); err == nil {
		return &operand{expr: s.first.value, literal: l}
	}
	return nil
}

// yield rereads argument i, if it is a string constant, as a value like the given one.
func (o *operation) yield(i int, like catalog.Type) error {
	l := o.args[i].literal
	switch {
	case l.IsNull() || o.args[i].kind() != catalog.String || like.Kind == catalog.String || like.Kind == catalog.JSON:
		return nil
	case like.Kind.Numeric():
		if n := numberConstant(l); n != nil {
			o.args[i] = n
		}
		return nil
	}
	s, err := o.read(l, like)
	if err == nil && s.first.beyond != 0 {
		err = unreadable(l.Text(), "a time that the other argument's type can hold")
	}
	if err != nil {
		return err.At(o.at(i))
	}
	o.args[i] = &operand{expr: s.first.value, literal: l}
	return nil
}

// need checks that the arguments at some positions are of a kind that passes a test.
func (o *operation) need(like catalog.Type, is func(catalog.Kind) bool, needs string, positions ...int) error {
	for _, i := range positions {
		if err := o.yield(i, like); err != nil {
			return err
		}
		if err := expect(is(o.args[i].kind()), o.op, o.args[i], needs, o.at(i)); err != nil {
			return err
		}
	}
	return nil
}

func (o *operation) numbers(positions ...int) error {
	return o.need(float, catalog.Kind.Numeric, "a number", positions...)
}

func (o *operation) all() (positions []int) {
	for i := range o.args {
		positions = append(positions, i)
	}
	return positions
}

// whole returns an argument that must be a constant whole number, or its default.
func (o *operation) whole(i, otherwise, least, most int) (int, error) {
	if i >= len(o.args) {
		return otherwise, nil
	}
	if n := numberConstant(o.args[i].literal); n != nil {
		constant, _ := n.expr.(Const)
		if value, err := strconv.Atoi(constant.Text); err == nil && least <= value && value <= most {
			return value, nil
		}
	}
	return 0, catalog.Errorf(catalog.InvalidValue, "%s needs a constant whole number from %d to %d here.", o.op, least, most).At(o.at(i))
}

// rowOp binds an operation on one row's, or one group's, own values.
func (b *binder) rowOp(in names, req *query.Derive, path string) (*operand, error) {
	o, err := b.operation(in, req, path)
	if err != nil {
		return nil, err
	}
	var value *operand
	switch o.op {
	case "add", "subtract", "multiply", "divide", "abs", "round":
		value, err = o.arithmetic()
	case "coalesce":
		value, err = o.coalesce()
	case "left", "length", "lower":
		value, err = o.onText()
	case "daysBetween", "secondsBetween":
		value, err = o.between()
	default:
		if err = o.yield(0, o.momentLike()); err == nil {
			value, err = b.bucket(o.op, o.args[0], o.at(0))
		}
	}
	if err == nil && value.why == nil {
		value.why = Word(result.NullInput)
	}
	return value, err
}

func (o *operation) onText() (*operand, error) {
	x := o.args[0]
	err := expect(x.kind() == catalog.String, o.op, x, "a string", o.at(0))
	switch {
	case err != nil:
		return nil, err
	case o.op == "lower":
		return derived(call(Lower, text, x.expr), x), nil
	case o.op == "length":
		length := derived(call(Length, integer, x.expr), x)
		length.digits = rowDigits
		return length, nil
	}
	const longest = 1 << 30
	if n := o.args[1]; n.literal.IsNull() {
		clamped := choose(test(Less, n.expr, Int(0)), Int(0), test(Greater, n.expr, Int(longest)), Int(longest), n.expr)
		return derived(call(Left, text, x.expr, clamped), x, n), expect(n.kind() == catalog.Integer, o.op, n, "an integer", o.at(1))
	}
	n, err := o.whole(1, 0, 0, longest)
	return derived(call(Left, text, x.expr, Int(n)), x), err
}

func (o *operation) coalesce() (*operand, error) {
	first := max(0, slices.IndexFunc(o.args, func(arg *operand) bool { return arg.literal.IsNull() }))
	common, digits := o.args[first].expr.Type(), 0
	like := common.Kind
	sameKind := func(k catalog.Kind) bool { return k == like || k.Numeric() && like.Numeric() }
	if err := o.need(common, sameKind, "a value of type "+string(like), o.all()...); err != nil {
		return nil, err
	}
	for _, arg := range o.args {
		switch of := arg.expr.Type(); {
		case of.Kind.Exact() && common.Kind.Exact():
			digits = max(digits, arg.digits)
			common = exactType(min(of.Kind, common.Kind), max(digits, o.args[first].digits), max(of.Scale, common.Scale))
		case like.Numeric():
			common = float
		default:
			common.Nanos = common.Nanos || of.Nanos
		}
	}
	values := make([]Expr, len(o.args))
	for i, arg := range o.args {
		values[i] = cast(arg.expr, common)
	}
	value := derived(call(Coalesce, common, values...), o.args...)
	value.digits, value.nullable = digits, !slices.ContainsFunc(o.args, func(arg *operand) bool { return !arg.nullable })
	return value, nil
}
