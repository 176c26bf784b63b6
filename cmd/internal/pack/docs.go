package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	fenced     = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	// A link has a path, an anchor or both. With a colon it would lead to the web.
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// copyDocs copies the README, docs/ and whatever they link to, and fails if a link then leads nowhere.
func copyDocs(repository fs.FS, dir string) error {
	var broken []error
	wanted := []string{"README.md", "docs"}
	for i := 0; i < len(wanted); i++ {
		name := wanted[i]
		want := func(other string) {
			if !slices.Contains(wanted, other) {
				wanted = append(wanted, other)
			}
		}
		if entries, err := fs.ReadDir(repository, name); err == nil {
			for _, entry := range entries {
				want(path.Join(name, entry.Name()))
			}
			continue
		}
		text, err := copyFile(repository, name, dir)
		if err != nil {
			return err
		}
		if path.Ext(name) != ".md" {
			continue
		}
		for _, l := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(fenced.ReplaceAllString(text, ""), ""), -1) {
			target := name
			if l[1] != "" {
				target = path.Join(path.Dir(name), l[1])
			}
			if _, err := fs.Stat(repository, target); err != nil || l[2] != "" && !hasAnchor(repository, target, l[2]) {
				broken = append(broken, fmt.Errorf("%s links to %s, which is not there", name, strings.Trim(l[0], "]()")))
				continue
			}
			want(target)
		}
	}
	return errors.Join(broken...)
}

func copyFile(from fs.FS, name, dir string) (text string, err error) {
	contents, err := fs.ReadFile(from, name)
	if err != nil {
		return "", err
	}
	to := filepath.Join(dir, name)
	return string(contents), errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, contents, 0o644))
}

// hasAnchor spells each heading's anchor as GitHub does.
func hasAnchor(repository fs.FS, page, anchor string) bool {
	text, _ := fs.ReadFile(repository, page) // what can't be read has none
	return slices.ContainsFunc(heading.FindAllStringSubmatch(fenced.ReplaceAllString(string(text), ""), -1), func(h []string) bool {
		return anchor == strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
	})
}
