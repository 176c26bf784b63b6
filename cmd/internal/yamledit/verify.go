package yamledit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// leaves is what a document means, with aliases and merges followed: each scalar or empty collection, by its path.
type leaves map[string]string

func pathKey(path []string) string { return strings.TrimSuffix(fmt.Sprintf("%q", path), "]") }

func (l leaves) add(path []string, n *yaml.Node) {
	n = cmp.Or(n.Alias, n)
	var members map[string]yaml.Node
	switch {
	case len(n.Content) == 0:
		// A block scalar gains a break when a line is put after it.
		l[pathKey(path)] = n.ShortTag() + " " + strings.TrimRight(n.Value, "\n")
	case n.Kind == yaml.MappingNode && n.Decode(&members) == nil:
		for key, member := range members {
			l.add(append(slices.Clip(path), key), &member)
		}
	default:
		for i, item := range n.Content {
			l.add(append(slices.Clip(path), strconv.Itoa(i)), item)
		}
	}
}

// leaves omits the mappings on the way to a path, which an edit may fill or empty.
func (d *document) leaves(path []string) leaves {
	all := leaves{}
	if d.root != nil {
		all.add(nil, d.root)
	}
	for depth := range path {
		delete(all, pathKey(path[:depth]))
	}
	return all
}

// leavesBeside returns those that an edit at a path must leave alone.
func (d *document) leavesBeside(path []string) leaves {
	all := d.leaves(path)
	maps.DeleteFunc(all, func(key, _ string) bool { return strings.HasPrefix(key, pathKey(path)) })
	return all
}

func verified(text string, path []string, want leaves) (string, error) {
	if d, err := parse(text); err != nil || !maps.Equal(d.leaves(path), want) {
		return "", ErrEntangled
	}
	return text, nil
}
