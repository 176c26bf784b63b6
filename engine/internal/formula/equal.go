package formula

import (
	"slices"
	"strings"
)

// Key returns a function's name in lower case and without underscores, which is how names are matched.
func Key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Equal reports whether two trees are the same but for their places and the spelling of function names.
func Equal(a, b Node) bool {
	return sameHead(a, b) && slices.EqualFunc(Children(a), Children(b), Equal)
}

// sameHead compares all of two nodes but their children.
func sameHead(a, b Node) bool {
	switch a := a.(type) {
	case *Name:
		b, ok := b.(*Name)
		return ok && a.Text == b.Text
	case *Constant:
		b, ok := b.(*Constant)
		return ok && a.Form == b.Form && (a.Form == Null || a.Text == b.Text)
	case *Call:
		b, ok := b.(*Call)
		return ok && Key(a.Name) == Key(b.Name) && sameShape(a, b)
	case *Comparison:
		b, ok := b.(*Comparison)
		return ok && a.Operator == b.Operator
	case *Membership:
		b, ok := b.(*Membership)
		return ok && a.Negated == b.Negated && a.Of.Text == b.Of.Text
	case *Logic:
		b, ok := b.(*Logic)
		return ok && a.Any == b.Any
	case *Not:
		_, ok := b.(*Not)
		return ok
	}
	return a == nil && b == nil
}

func sameShape(a, b *Call) bool {
	return len(a.Args) == len(b.Args) && (a.Where == nil) == (b.Where == nil) && len(a.Per) == len(b.Per) &&
		slices.EqualFunc(a.By, b.By, func(x, y Order) bool { return x.Descending == y.Descending })
}
