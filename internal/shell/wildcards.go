package shell

import (
	"path/filepath"
	"strings"
	"unicode"
)

const wildcards = "*?"

// Expand returns the paths that an argument stands for. On Windows, where no shell expands * and ? and no name can
// hold them, those are its matches, which may be none. Elsewhere the shell has done so, and it stands for itself.
func Expand(path string) []string {
	if !onWindows {
		return []string{path}
	}
	return expand(path)
}

// expand matches as Windows does: in either case, and with [ as a plain character.
func expand(path string) []string {
	volume := filepath.VolumeName(path) // \\?\C: has no wildcard
	if !strings.ContainsAny(path[len(volume):], wildcards) {
		return []string{path}
	}
	steps := strings.Split(filepath.ToSlash(filepath.Clean(path[len(volume):])), "/")
	for i, step := range steps {
		if strings.ContainsAny(step, wildcards+"[") {
			steps[i] = inEitherCase(step)
		}
	}
	matches, _ := filepath.Glob(volume + filepath.FromSlash(strings.Join(steps, "/"))) // the pattern is well formed
	return matches
}

func inEitherCase(name string) string {
	var pattern strings.Builder
	for _, r := range name {
		if unicode.IsLetter(r) || r == '[' {
			pattern.WriteString(string([]rune{'[', unicode.ToLower(r), unicode.ToUpper(r), r, ']'}))
		} else {
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}
