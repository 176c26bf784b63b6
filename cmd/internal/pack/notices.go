package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/engine"
)

// licences holds the notices that come with no Go module: DuckDB's libraries are shipped without theirs.
//
//go:embed licences
var licences embed.FS

var (
	noticeFile   = regexp.MustCompile(`(?i)^(.*[-_.])?(un)?(licen[sc]e|copying|copyright|notice|patents)([-_].*|\.txt|\.md)?$`)
	underLicence = regexp.MustCompile(`(?m)^Under (\S+):`)
)

// linkedPackage is what go list says of one.
type linkedPackage struct {
	Dir, ImportPath string
	Standard        bool
	Module          *struct {
		Path, Version, Dir string
		Main               bool
	}
}

type notice struct{ title, text string }

func writeNotices(w io.Writer, packages io.Reader, goos string) error {
	ofModules, err := moduleNotices(packages)
	if err != nil {
		return err
	}
	ofDuckDB, err := duckDBNotices(engine.DuckDBVersion())
	if err != nil {
		return err
	}
	var out strings.Builder
	out.WriteString("Candor's program holds the following works of others, each under its own terms.\n")
	for _, n := range slices.Concat(ofModules, ofDuckDB, runtimeNotices(goos)) {
		fmt.Fprintf(&out, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 100), n.title, strings.Trim(n.text, "\r\n"))
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// moduleNotices finds the notices of Go and of each module, in the folders of its linked packages and those above them.
func moduleNotices(packages io.Reader) (notices []notice, err error) {
	files := map[string]map[string]string{} // by module, then by path within it
	for list := json.NewDecoder(packages); list.More(); {
		var p linkedPackage
		if err := list.Decode(&p); err != nil {
			return nil, err
		}
		if !p.Standard && p.Module.Main {
			continue
		}
		module, root := "Go", strings.TrimSuffix(p.Dir, filepath.FromSlash("/src/"+p.ImportPath))
		if !p.Standard {
			module, root = p.Module.Path+" "+p.Module.Version, p.Module.Dir
		}
		if files[module] == nil {
			files[module] = map[string]string{}
		}
		for dir := p.Dir; len(dir) >= len(root); dir = filepath.Dir(dir) {
			if err := readNotices(root, dir, files[module]); err != nil {
				return nil, err
			}
		}
	}
	for _, module := range slices.Sorted(maps.Keys(files)) {
		if len(files[module]) == 0 {
			return nil, fmt.Errorf("%s has no licence file, so it can't be passed on", module)
		}
		for _, name := range slices.Sorted(maps.Keys(files[module])) {
			notices = append(notices, notice{module + ": " + name, files[module][name]})
		}
	}
	return notices, nil
}

// freeTypeLicence is the one taken of the two that Freetype-Go offers. It asks for a credit too.
const (
	freeTypeLicence = "licenses/ftl.txt"
	freeTypeCredit  = "This software is based in part on the work of the FreeType Team (www.freetype.org).\n\n"
)

func readNotices(root, dir string, into map[string]string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	within, _ := filepath.Rel(root, dir) // both are absolute
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) == ".go" || !noticeFile.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		into[filepath.ToSlash(filepath.Join(within, entry.Name()))] = string(text)
	}
	if text, err := os.ReadFile(filepath.Join(dir, freeTypeLicence)); err == nil {
		into[freeTypeLicence] = freeTypeCredit + string(text)
	}
	return nil
}

func duckDBNotices(version string) ([]notice, error) {
	list, err := licences.ReadFile("licences/DuckDB.txt")
	if err != nil || !strings.HasPrefix(string(list), "DuckDB "+version+" ") {
		return nil, fmt.Errorf("licences/DuckDB.txt is not for DuckDB %s; check it against that version's third_party folders", version)
	}
	notices := []notice{{"Libraries within DuckDB", string(list)}}
	for _, under := range underLicence.FindAllStringSubmatch(string(list), -1) {
		text, err := licences.ReadFile("licences/" + under[1] + ".txt")
		if err != nil {
			return nil, err
		}
		notices = append(notices, notice{"Libraries within DuckDB: " + under[1], string(text)})
	}
	return notices, nil
}

// runtimeNotices covers what the C++ toolchain links in. On macOS that is nothing: the program uses the system's.
func runtimeNotices(goos string) (notices []notice) {
	if goos != "darwin" {
		notices = append(notices, notice{"GCC's libstdc++ and libgcc", `Copyright (C) Free Software Foundation, Inc. They are under version 3 of the GNU General Public License with
version 3.1 of the GCC Runtime Library Exception, which lets a program that GCC links with them be passed on
under any terms. See https://www.gnu.org/licenses/gcc-exception-3.1.html.`})
	}
	if goos == "windows" {
		text, _ := licences.ReadFile("licences/MinGW-w64.txt") // it is embedded
		notices = append(notices, notice{"MinGW-w64's runtime and winpthreads", string(text)})
	}
	return notices
}
