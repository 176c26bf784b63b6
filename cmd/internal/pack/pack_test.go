package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/candor/candor/engine"
)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	if err := copyDocs(os.DirFS("../../.."), t.TempDir()); err != nil {
		t.Error(err)
	}
}

func TestDocsTakeWhatTheyLinkToAndNameWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	err := copyDocs(fstest.MapFS{
		"README.md":   {Data: []byte("[a](docs/a.md#the-x-flag) [b](docs/a.md#comment) [c](gone.md) `[d](code)` [e](https://example.org)")},
		"docs/a.md":   {Data: []byte("## The `x` flag\n[f](../src) [g](#the-x-flag)\n```sh\n# comment\n```\n")},
		"src/example": {},
	}, dir)
	if want := "README.md links to docs/a.md#comment, which is not there\nREADME.md links to gone.md, which is not there"; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "src", "example")); err != nil {
		t.Error(err)
	}
}

func TestAModuleGivesTheNoticesOfItsLinkedPackagesOrIsRefused(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"m/LICENSE-SIL": {}, "m/NOTICE.txt": {}, "m/a/COPYING": {}, "m/a/license_test.go": {}, "m/unlinked/LICENSE": {}, "bare/a/a.go": {},
	}); err != nil {
		t.Fatal(err)
	}
	of := func(module string) ([]notice, error) {
		dir := filepath.Join(root, module)
		return moduleNotices(strings.NewReader(fmt.Sprintf(`{"Dir": %q, "Module": {"Path": %q, "Version": "v1", "Dir": %q}}`, filepath.Join(dir, "a"), module, dir)))
	}
	if got, err := of("m"); err != nil || fmt.Sprint(got) != "[{m v1: LICENSE-SIL } {m v1: NOTICE.txt } {m v1: a/COPYING }]" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := of("bare"); !strings.Contains(fmt.Sprint(err), "bare v1 has no licence") {
		t.Errorf("got %v", err)
	}
}

func TestTheListOfDuckDBsLibrariesIsForTheLinkedVersionOnly(t *testing.T) {
	if _, err := duckDBNotices(engine.DuckDBVersion()); err != nil {
		t.Error(err)
	}
	if _, err := duckDBNotices("v99.0.0"); err == nil {
		t.Error("another version passed")
	}
}

func TestAManifestHasASemanticVersion(t *testing.T) {
	for version, want := range map[string]string{"v1.2.3": "1.2.3", "v1.2.3-4-gabc": "1.2.3-4-gabc", "0123456": "0.0.0-g0123456"} {
		var text strings.Builder
		var got struct{ Version string }
		if err := writeManifest(&text, "windows", version); err != nil || json.Unmarshal([]byte(text.String()), &got) != nil || got.Version != want {
			t.Errorf("%s gave %s, %v", version, got.Version, err)
		}
	}
}
