package yamledit

import (
	"errors"
	"testing"
)

var atQ = []string{"q"}

func TestAppendChangesNothingElse(t *testing.T) {
	for _, c := range [][2]string{
		{"", "q:\n  - {k: x}\n"},
		{"a: 1", "a: 1\nq:\n  - {k: x}\n"},
		{"q: # none\nz: 1\n", "q: # none\n  - {k: x}\nz: 1\n"},
		{"q: []\r\nz: 1\r\n", "q:\r\n  - {k: x}\r\nz: 1\r\n"},
		{"q:\n- k: a # one\n  m: b\n\nz: 1\n", "q:\n- k: a # one\n  m: b\n- {k: x}\n\nz: 1\n"},
		{"q:\n    - {k: a}", "q:\n    - {k: a}\n    - {k: x}\n"},
		{"q: [{k: a}, ]\n", "q: [{k: a}, {k: x}, ]\n"},
		{"{a: 1}\n", "{a: 1, q: [{k: x}]}\n"},
	} {
		item := Mapping{{"k", Text("x")}}
		if got, err := Append(c[0], atQ, item); got != c[1] || err != nil {
			t.Errorf("%q became %q (%v), want %q", c[0], got, err, c[1])
		}
	}
	if _, err := Append("q: &k [a]\nz: *k\n", atQ, Text("b")); !errors.Is(err, ErrEntangled) {
		t.Errorf("a shared list was edited: %v", err)
	}
}

func TestAnItemIsChangedOrRemovedAlone(t *testing.T) {
	const block = "q:\n  - k: a # one\n    r:\n      e: 1\n  # two\n  - {k: b}\nz: 1\n"
	for _, c := range []struct {
		text  string
		index int
		want  string
	}{
		{block, 0, "q:\n  # two\n  - {k: b}\nz: 1\n"},
		{block, 1, "q:\n  - k: a # one\n    r:\n      e: 1\n  # two\nz: 1\n"},
		{"q: [a, b, c]\n", 1, "q: [a, c]\n"},
		{"q: [a, b]\n", 1, "q: [a]\n"},
		{"q:\n  - a\nz: 1\n", 0, "z: 1\n"},
	} {
		if got, err := DeleteItem(c.text, atQ, c.index); got != c.want || err != nil {
			t.Errorf("%q without %d became %q (%v), want %q", c.text, c.index, got, err, c.want)
		}
	}
	value, err := FromJSON([]byte(`{"z":[12345678901234567890.5,"1",true],"a":{"b":"x, #"}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := "q:\n  - k: a # one\n    r: {z: [12345678901234567890.5, \"1\", true], a: {b: \"x, #\"}}\n  # two\n  - {k: b}\nz: 1\n"
	if got, err := Set(block, []string{"q", "0", "r"}, value); got != want || err != nil {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if got, want := Source(block, []string{"q", "0"}), "  - k: a # one\n    r:\n      e: 1\n"; got != want {
		t.Errorf("the source is %q, want %q", got, want)
	}
}

func TestAKeyOfAnItemIsRemovedAlone(t *testing.T) {
	for _, c := range [][3]string{
		{"in a block", "a:\n  - b: 1\n    c: {d: 2}\n", "a:\n  - b: 1\n"},
		{"in flow", "a:\n  - {b: 1, c: {d: 2}}\n", "a:\n  - {b: 1}\n"},
	} {
		inEachLineEnding(t, c[0], c[1], c[2], func(text string) (string, error) { return Delete(text, []string{"a", "0", "c"}) })
	}
}
