package sqlgen_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

// FuzzRequests plans any text without a panic. It marks the names and values that a
// request brings with it, and looks for the mark in the SQL.
func FuzzRequests(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if rest, isCase := strings.CutPrefix(line, "> "); isCase {
				tool, request, _ := strings.Cut(rest, " ")
				f.Add(tool, request)
			}
		}
	}
	const mark = "Zq9"
	own := regexp.MustCompile(`"(as|value)":"([^"]*)"`)
	f.Fuzz(func(t *testing.T, tool, request string) {
		marked := request
		for _, found := range own.FindAllStringSubmatch(request, 20) {
			marked = strings.ReplaceAll(marked, `"`+found[2]+`"`, `"`+mark+found[2]+`"`)
		}
		for _, text := range []string{request, marked} {
			statement, err := compile(shop(t), tool, text)
			if err != nil && catalog.AsError(err).Code == catalog.Internal || strings.Contains(statement.SQL, mark) {
				t.Fatalf("%s: %v\n%s", text, err, statement.SQL)
			}
		}
	})
}
