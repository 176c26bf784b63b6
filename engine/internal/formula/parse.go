package formula

import (
	"unicode/utf8"

	"github.com/candor/candor/catalog"
)

// The limits of one formula.
const (
	// MaxLength counts characters. It also bounds the nodes of a tree, a shared one counted at each use.
	MaxLength = 4000
	// MaxLevels counts parentheses, calls, cases, nots and leading minuses inside one another.
	// A chain of operators adds none, though a-b+c-… nests to the left in the tree.
	MaxLevels = 64
)

// Parse reads a formula that stands at a path of a request. An error is a [*catalog.Error]
// with that path and a position.
//
// The limits hold for the text and also for the tree as [Print] writes it. So every tree
// can be printed and parsed again, and walking one takes time in proportion to MaxLength,
// although the conditions of a simple case share their subject.
func Parse(text, path string) (Node, error) {
	if length := utf8.RuneCountInString(text); length > MaxLength {
		err := catalog.Errorf(catalog.LimitExceeded, "Expected a formula of at most %d characters, found %d",
			MaxLength, length).Fix(fixSplit)
		return nil, Place{path, MaxLength + 1}.Blame(err)
	}
	p := parser{path: path, source: []rune(text), nameAt: -1}
	p.tokens = lex(p.source)
	// A spreadsheet's formula starts with =.
	p.accept("=")
	tree := p.expression(loosest)
	if p.peek(0).kind != endToken {
		p.unexpected("an operator or the end of the formula")
	}
	if p.err != nil {
		return nil, p.err
	}
	if err := checkWritten(tree); err != nil {
		return nil, Place{path, 1}.Blame(err)
	}
	return tree, nil
}

const fixSplit = "give parts of it names of their own in compute, and use those"

func checkWritten(tree Node) error {
	w := printer{tight: true, bounded: true}
	w.node(tree, loosest)
	switch {
	case w.length > MaxLength:
		return catalog.Errorf(catalog.LimitExceeded,
			"Expected at most %d characters, found more once each case and SQL spelling is written out", MaxLength).
			Fix(fixSplit)
	case w.deepest > MaxLevels:
		return tooDeep()
	}
	return nil
}

func tooDeep() *catalog.Error {
	return catalog.Errorf(catalog.LimitExceeded, "Expected at most %d levels of nesting, found more", MaxLevels).
		Fix(fixSplit)
}

// parser keeps its first error, and from then on sees only the end of the formula.
// Every rule therefore runs out by itself, and returns a node that is thrown away.
type parser struct {
	path   string
	source []rune
	tokens []token
	at     int
	err    *catalog.Error

	levels    int
	openCases int
	// nameAt is the token last read as a name. A mistake just after it often lies in the name.
	nameAt int
}

func (p *parser) peek(ahead int) token {
	if i := p.at + ahead; p.err == nil && i >= 0 && i < len(p.tokens) {
		return p.tokens[i]
	}
	return token{kind: endToken, start: len(p.source), end: len(p.source)}
}

func (p *parser) next() token {
	t := p.peek(0)
	p.at++
	return t
}

// sees reports whether these keywords or symbols come next, in order.
func (p *parser) sees(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

func (p *parser) accept(keys ...string) bool {
	if !p.sees(keys...) {
		return false
	}
	p.at += len(keys)
	return true
}

// expect takes a keyword or symbol, or fails with what could have stood here.
func (p *parser) expect(key, expected string) {
	if !p.accept(key) {
		p.unexpected(expected)
	}
}

func (p *parser) place(t token) Place { return Place{p.path, t.start + 1} }

// descend enters the level that a token opens.
func (p *parser) descend(opener token) {
	p.levels++
	if p.levels > MaxLevels {
		p.fail(p.place(opener), tooDeep())
	}
}

func (p *parser) ascend() { p.levels-- }

// fail records an error, unless there is one, and returns a stand-in for the node.
func (p *parser) fail(at Place, err *catalog.Error) Node {
	if p.err == nil {
		p.err = at.Blame(err)
	}
	return &Name{Place: at}
}
