package yamledit

import (
	"errors"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var abc = []string{"a", "b", "c"}

// inEachLineEnding runs a case as it is written, with CRLF, and after a byte order mark.
func inEachLineEnding(t *testing.T, name, before, want string, edit func(string) (string, error)) {
	t.Helper()
	forms := []func(string) string{func(s string) string { return s }, func(s string) string { return byteOrderMark + s }}
	if strings.Contains(before, "\n") {
		forms = append(forms, func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") })
	}
	for _, form := range forms {
		if got, err := edit(form(before)); err != nil || got != form(want) {
			t.Errorf("%s: %q became %q (%v), want %q", name, form(before), got, err, form(want))
		}
	}
}

func TestSetChangesNothingElse(t *testing.T) {
	const whole = "a:\n  b:\n    c: new\n"
	for _, c := range [][3]string{
		{"empty", "", whole},
		{"only comments", "# one\n\n# two", "# one\n\n# two\n" + whole},
		{"only a marker", "--- # one\n", "--- # one\n" + whole},
		{"null", "# one\n~\n", "# one\n" + whole},
		{"no last break", "x: 1", "x: 1\n" + whole},
		{"an end marker", "x: 1\n...\n", "x: 1\n" + whole + "...\n"},
		{"wide indents", "x:\n    y: 1\n", "x:\n    y: 1\na:\n    b:\n        c: new\n"},
		{"comments and blank lines", "a:  # one\n\n  x: 1 # two\n    # three\n\n# four\nz: 2\n", "a:  # one\n\n  x: 1 # two\n    # three\n  b:\n    c: new\n\n# four\nz: 2\n"},
		{"no value", "a: # one\n  # two\nz: 2\n", "a: # one\n  # two\n  b:\n    c: new\nz: 2\n"},
		{"no value at the end", "a:", whole},
		{"a null value", "a: null # one\n", "a: # one\n  b:\n    c: new\n"},
		{"empty braces", "a: {}\n", whole},
		{"a comment in empty braces", "a: { # one\n }\n", "a: {b: {c: new} # one\n }\n"},
		{"after a list", "a:\n  x:\n  - 1\n  - k: [2, p: q]\nz: 2\n", "a:\n  x:\n  - 1\n  - k: [2, p: q]\n  b:\n    c: new\nz: 2\n"},
		{"after a block scalar", "a:\n  x: |\n    one\n\n    # two\nz: 2\n", "a:\n  x: |\n    one\n\n    # two\n  b:\n    c: new\nz: 2\n"},
		{"after folded text", "a:\n  x: one\n    two\n  y: 'it''s\n# no comment'\n", "a:\n  x: one\n    two\n  y: 'it''s\n# no comment'\n  b:\n    c: new\n"},
		{"after an alias", "x: &k [1]\na:\n  y: *k\n", "x: &k [1]\na:\n  y: *k\n  b:\n    c: new\n"},
		{"flow", `a: {é😀: "}\"", y: [1, ]} # one`, `a: {é😀: "}\"", y: [1, ], b: {c: new}} # one`},
		{"flow with no value", "{a: , z: 1}", "{a: {b: {c: new}} , z: 1}"},
		{"flow at the top", "{}\n", "{a: {b: {c: new}}}\n"},
		{"flow on lines", "a: {\n  x: 1 # one\n}\n", "a: {\n  x: 1, # one\n  b: {c: new}\n}\n"},
		{"flow with a last comma", "a: {\n  x: 1, # one\n}\n", "a: {\n  x: 1, # one\n  b: {c: new},\n}\n"},
		{"replacing", "a:\n  b: {c:   'old', d: 1} # one\n", "a:\n  b: {c:   new, d: 1} # one\n"},
		{"replacing a block scalar", "a:\n  b:\n    c: >- # one\n      old\n      text\n    d: 1\n", "a:\n  b:\n    c: new # one\n    d: 1\n"},
		{"replacing a block", "a:\n  b:\n    c:\n      x: 1\n    d: 1\n", "a:\n  b:\n    c: new\n    d: 1\n"},
		{"replacing nothing", "a:\n  b:\n    c: # one\n", "a:\n  b:\n    c: new # one\n"},
	} {
		inEachLineEnding(t, c[0], c[1], c[2], func(text string) (string, error) { return Set(text, abc, Text("new")) })
	}
}

func TestDeleteChangesNothingElse(t *testing.T) {
	for _, c := range [][3]string{
		{"absent", "a: {b: {x: 1}}\n", "a: {b: {x: 1}}\n"},
		{"all there is", "# one\na:\n  b:\n    c: 1\n", "# one\n"},
		{"among others", "a:\n  b:\n    # one\n    c: # its own\n      x: 1\n\n    # two\n    d: 1\n", "a:\n  b:\n    # one\n\n    # two\n    d: 1\n"},
		{"under a comment", "a:\n  b: # one\n    c: 1\n", "a:\n  b: # one\n"},
		{"over a comment", "a:\n  b:\n    c: 1\n    # one\n", "a:\n  b:\n    # one\n"},
		{"first in flow", "a: {b: {c: [1], d: 2}}", "a: {b: {d: 2}}"},
		{"last in flow", "a: {x: 1, b: {c: 1}} # one", "a: {x: 1} # one"},
		{"last on lines", "a: {b: {\n  d: 2, # one\n  c: 1\n}}\n", "a: {b: {\n  d: 2 # one\n}}\n"},
		{"first on lines", "a: {b: {\n  c: 1, # its own\n  d: 2\n}}\n", "a: {b: {\n  d: 2\n}}\n"},
	} {
		inEachLineEnding(t, c[0], c[1], c[2], func(text string) (string, error) { return Delete(text, abc) })
	}
}

func TestWhatIsSharedIsNotEdited(t *testing.T) {
	for _, text := range []string{"a: &k {b: {c: 1}}\nz: *k\n", "z: &k {b: {c: 1, d: 2}}\na: *k\n", "z: &k {b: {c: 1, d: 2}}\na: {<<: *k}\n"} {
		_, setting := Set(text, abc, Text("new"))
		if _, deleting := Delete(text, abc); !errors.Is(setting, ErrEntangled) || !errors.Is(deleting, ErrEntangled) {
			t.Errorf("%q: %v, %v", text, setting, deleting)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"", " x ", "no", "null", "1e3", "2025-01-01", "<<", "a: b", "a #b", "a, b", "}", "[x] > 1", "'", `"\`, "*a", "a\nb: 1\r\n", "\x1b[2J\x00", "é😀\u2028", strings.Repeat("long ", 100)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		key := strings.ToValidUTF8(text[:min(len(text), 100)], "")
		for _, before := range []string{"a:\n  b: {}\n", "a: {b: {}}\n"} {
			after, err := Set(before, []string{"a", "b", key}, Mapping{{"k", Text(text)}})
			var read map[string]map[string]map[string]map[string]any
			if err != nil || yaml.Unmarshal([]byte(after), &read) != nil || read["a"]["b"][key]["k"] != text || strings.Count(after, "\n") > 3 {
				t.Errorf("%q was written as %q (%v)", text, after, err)
			}
		}
	})
}

// An edit of any document is either right, which it checks itself, or refused. What it added can be taken out again.
func FuzzAnyDocument(f *testing.F) {
	f.Add("a: &k !!map\n  ? x\n  : - |+\n      one\n\n    -\n  b: {d, e: }\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Delete(text, abc)
		if after, err := Set(text, abc, Text("new")); err == nil {
			if without, err := Delete(after, abc); err == nil && len(without) >= len(after) {
				t.Errorf("%q became %q, and then %q", text, after, without)
			}
		}
	})
}
