// Package golden runs data-driven tests.
//
// A file is a series of cases, each a line "> command arguments" followed by the
// expected output. Lines that start with # are comments. go test -update rewrites
// the outputs.
package golden

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

var update = flag.Bool("update", false, "rewrite golden files")

// Updating reports whether go test was given -update.
func Updating() bool { return *update }

// Run checks every case of a file against what answer gives for it.
func Run(t *testing.T, path string, answer func(command, arguments string) string) {
	t.Helper()
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	cases := 0
	for line := range strings.Lines(string(want)) {
		if rest, isCase := strings.CutPrefix(line, "> "); isCase {
			command, arguments, _ := strings.Cut(strings.TrimSpace(rest), " ")
			got.WriteString(line + answer(command, arguments) + "\n\n")
			cases++
		} else if strings.HasPrefix(line, "#") {
			got.WriteString(line)
		}
	}
	switch {
	case cases == 0:
		t.Fatalf("%s has no cases", path)
	case *update:
		if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	case got.String() != string(want):
		t.Errorf("rerun with -update if this is intended:\n%s", diff.Diff(path, want, "got", []byte(got.String())))
	}
}
