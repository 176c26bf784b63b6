package formula

import (
	"strings"
	"unicode/utf8"
)

// Print returns a tree's canonical text, with only the parentheses that keep its shape.
// If the tree came from [Parse], parsing the text gives an equal one. For that, the spaces
// around symbols are left out where they alone would take the text past [MaxLength].
func Print(tree Node) string {
	var spaced printer
	spaced.node(tree, loosest)
	if spaced.length > MaxLength {
		tight := printer{tight: true, bounded: true}
		tight.node(tree, loosest)
		if tight.length <= MaxLength {
			return tight.text.String()
		}
	}
	return spaced.text.String()
}

type printer struct {
	tight bool
	// bounded stops the walk past MaxLength, since shared nodes can make the whole text exponentially long.
	bounded bool

	text   strings.Builder
	length int
	// levels and deepest count as the parser would, on reading the text.
	levels, deepest int
}

// node writes a node, in parentheses if it binds less tightly than floor.
func (w *printer) node(node Node, floor precedence) {
	if w.bounded && w.length > MaxLength {
		return
	}
	if precedenceOf(node) < floor {
		w.nested("(", ")", func() { w.node(node, loosest) })
		return
	}
	switch n := node.(type) {
	case *Name:
		w.write(spellName(n.Text))
	case *Constant:
		w.write(spellConstant(n))
	case *Call:
		w.call(n)
	case *Comparison:
		w.comparison(n, "")
	case *Membership:
		w.node(n.Left, concatenation)
		w.write(pick(n.Negated, " not in ", " in ") + spellName(n.Of.Text))
	case *Logic:
		w.logic(n)
	case *Not:
		if between, ok := negatedBetween(n); ok {
			w.comparison(between, " not")
		} else {
			w.nested("not ", "", func() { w.node(n.Term, negation) })
		}
	}
}

func precedenceOf(node Node) precedence {
	switch n := node.(type) {
	case *Call:
		if op, ok := operatorOf(n); ok {
			return op.precedence
		}
		return pick(isNegation(n), unary, atom)
	case *Comparison:
		return pick(comparisonSpelling(n) == "", atom, comparison)
	case *Membership:
		return comparison
	case *Logic:
		if len(n.Terms) == 1 {
			return precedenceOf(n.Terms[0])
		}
		return pick(n.Any, disjunction, conjunction)
	case *Not:
		_, ok := negatedBetween(n)
		return pick(ok, comparison, negation)
	}
	return atom
}

// logic copes with the fewer than two terms that a structured all or any may have.
func (w *printer) logic(n *Logic) {
	if len(n.Terms) == 0 {
		w.write(pick(n.Any, "false", "true"))
	}
	floor := pick(len(n.Terms) == 1, loosest, precedenceOf(n)+1)
	for i, term := range n.Terms {
		if i > 0 {
			w.write(pick(n.Any, " or ", " and "))
		}
		w.node(term, floor)
	}
}

func (w *printer) list(nodes []Node) {
	for i, node := range nodes {
		if i > 0 {
			w.comma()
		}
		w.node(node, loosest)
	}
}

func (w *printer) comma() { w.write(pick(w.tight, ",", ", ")) }

func (w *printer) symbol(symbol string) {
	if !w.tight {
		w.write(" " + symbol + " ")
		return
	}
	// Without a space, 2025 - 3 - 1 would be taken for a date.
	if (symbol == "-" || symbol == "/") && isDigit(w.last()) {
		w.write(" ")
	}
	w.write(symbol)
}

func (w *printer) nested(opener, closer string, inside func()) {
	w.levels++
	w.deepest = max(w.deepest, w.levels)
	w.write(opener)
	inside()
	w.write(closer)
	w.levels--
}

func (w *printer) write(text string) {
	// Two minuses together would be taken for a comment.
	if strings.HasPrefix(text, "-") && w.last() == '-' {
		text = " " + text
	}
	w.text.WriteString(text)
	w.length += utf8.RuneCountInString(text)
}

func (w *printer) last() rune {
	last, _ := utf8.DecodeLastRuneInString(w.text.String())
	return last
}
