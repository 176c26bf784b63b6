package formula

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
)

// checkedParse parses a text, and checks what must hold whatever the text is.
func checkedParse(t *testing.T, text string) (Node, error) {
	t.Helper()
	tree, err := Parse(text, "formula")
	if err != nil {
		e, ok := errors.AsType[*catalog.Error](err)
		if !ok || e.Path != "formula" || e.Position < 1 || e.Position > utf8.RuneCountInString(text)+1 {
			t.Fatalf("%q: misplaced error: %v", text, err)
		}
		if !strings.HasPrefix(e.Message, "Expected ") || !strings.Contains(e.Message, ", found ") {
			t.Fatalf("%q: the error does not say what was expected and found: %v", text, err)
		}
		return nil, err
	}
	tight := printer{tight: true}
	tight.node(tree, loosest)
	for _, printed := range []string{Print(tree), tight.text.String()} {
		again, err := Parse(printed, "formula")
		if err != nil || !Equal(tree, again) || Print(again) != Print(tree) {
			t.Fatalf("%q prints as %q, which reads differently: %v", text, printed, err)
		}
	}
	return tree, nil
}

var (
	leaves = strings.Fields(`a b.c [x_y] [a.] [in] end by per where desc order partition case not in is or distinct
		select interval date filter over nulls rows 1 -1 .5 2025 3 1e6 'it''s' "EU" null true current_date count(*)`)
	// Each _ is a formula.
	shapes = []string{
		"(_)", "(_)", "-_", "- _", "not _", "_ + _", "_ - _", "_-_", "_ * _", "_ / _", "_ % _", "_ || _", "_ = _",
		"_ < _", "_ and _", "_ or _", "_ in (_, _)", "_ not in r.f", "_ between _ and _", "_ not between _ and _",
		"_ not like _", "_ ilike 'A%'", "_ is null", "_ is not true", "_ is distinct from _", "f(_)", "f(_, _)",
		"add(_, _)", "add(_)", "negate(_)", "mod(_, _)", "or(_, _)", "position(_, _)", "position(_ in _)",
		"f(where _)", "f(per _)", "rank(by _ desc, _)", "f(_ where _ per _ by _)", "count(distinct _)",
		"case when _ then _ else _ end", "case _ when _ then _ when _ then _ end", "_::text",
		"cast(_ as decimal(9, 2))",
		"_ - interval '3 days'", "extract(year from _)", "lag(_) filter (where _) over (partition by _ order by _)",
	}
)

func randomFormula(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(5) == 0 {
		return leaves[r.IntN(len(leaves))]
	}
	pieces := strings.Split(shapes[r.IntN(len(shapes))], "_")
	text := pieces[0]
	for _, piece := range pieces[1:] {
		text += randomFormula(r, depth-1) + piece
	}
	return text
}

func TestRandomFormulas(t *testing.T) {
	const cases = 20000
	r := rand.New(rand.NewPCG(1, 2))
	parsed := 0
	for range cases {
		text := randomFormula(r, 1+r.IntN(4))
		if _, err := checkedParse(t, text); err == nil {
			parsed++
		}
		// With a piece cut out, it tries the errors.
		from := r.IntN(len(text))
		_, _ = checkedParse(t, text[:from]+text[from+r.IntN(len(text)-from+1):])
	}
	if parsed < cases/2 {
		t.Errorf("only %d of %d formulas parsed, too few to test the printer", parsed, cases)
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range goldenFiles(f) {
		content, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			if text, isCase := strings.CutPrefix(line, "> parse "); isCase {
				f.Add(strings.TrimSpace(text))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) { _, _ = checkedParse(t, text) })
}
