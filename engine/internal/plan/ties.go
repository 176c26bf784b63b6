package plan

import "github.com/candor/candor/catalog"

// placeSortKeys adds the values that the request sorts by, whether or not its items show them.
func (p *Plan) placeSortKeys() {
	for _, v := range p.SortedBy {
		p.sortKeys = append(p.sortKeys, p.place(v.Expr))
	}
}

// Sorted reports whether the request asked for an order.
func (p *Plan) Sorted() bool { return len(p.sortKeys) > 0 }

// Tied reports whether two rows of a sorted result are equal in every key that was asked for.
// A subtotal, or the rest of a top, has its place by what it is, and so ties only with its like.
func (p *Plan) Tied(a, b Values) bool {
	for _, at := range p.sortKeys {
		if !sortsAlike(a.at(at), b.at(at)) {
			return false
		}
	}
	return a.at(p.subtotal) == b.at(p.subtotal) && a.at(p.other).IsNull() == b.at(p.other).IsNull()
}

// sortsAlike compares two values of one column. Only the zero of floats has two spellings.
func sortsAlike(a, b catalog.Value) bool {
	zero := func(v catalog.Value) bool { return v.Kind == catalog.Float && (v.Text == "0" || v.Text == "-0") }
	return a == b || zero(a) && zero(b)
}
