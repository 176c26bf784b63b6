package catalog

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The decoder passes over a null key with all that is under it, and takes a null value for a
// setting that was never made. Either could lift a limit in silence, so both are checked on the tree.

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func isNull(node *yaml.Node) bool { return resolved(node).ShortTag() == "!!null" }

func isBlank(node *yaml.Node) bool {
	node = resolved(node)
	return isNull(node) || len(node.Content) == 0 && strings.TrimSpace(node.Value) == ""
}

func isMerge(key *yaml.Node) bool { return key.Kind == yaml.ScalarNode && key.ShortTag() == "!!merge" }

// mergedIn lists what the value of a merge key brings in.
func mergedIn(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// checkKeys refuses a key that would be lost. It follows no alias, so it is safe on a tree that has not been decoded.
func checkKeys(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		for _, item := range node.Content {
			if err := checkKeys(item); err != nil {
				return err
			}
		}
		return nil
	}
	seen := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value, name := pair[0], pair[1], resolved(pair[0]).Value
		switch earlier := seen[name]; {
		case isNull(key):
			return badConfig("line %d: YAML reads this key as null, and not as a name", key.Line).Fix("put quotes around it")
		case isMerge(key) && slices.ContainsFunc(mergedIn(value), func(n *yaml.Node) bool { return resolved(n).Kind != yaml.MappingNode }):
			return badConfig("line %d: << has no mapping to merge", key.Line).Fix("give it one or, if it is a name, put quotes around it")
		case earlier != nil && cmp.Or(key.Alias, earlier.Alias) != nil: // the decoder finds the others
			return badConfig("line %d: this key repeats that of line %d", key.Line, earlier.Line).Fix("keep one")
		}
		seen[name] = key
		if name == "recode" && !slices.ContainsFunc(value.Content, func(n *yaml.Node) bool { return resolved(n).Kind != yaml.ScalarNode }) {
			continue // its keys are values, and are read as written
		}
		if err := checkKeys(value); err != nil {
			return err
		}
	}
	return nil
}

// pairsOf lists a mapping's keys and values, with those that it merges and does not override.
func pairsOf(node *yaml.Node) (pairs [][]*yaml.Node, err error) {
	if node = resolved(node); node.Kind != yaml.MappingNode {
		return nil, nil
	}
	var sources []*yaml.Node
	keys := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		if isMerge(pair[0]) {
			sources = mergedIn(pair[1])
		} else {
			pairs, keys[resolved(pair[0]).Value] = append(pairs, pair), pair[0]
		}
	}
	for _, source := range sources {
		merged, err := pairsOf(source)
		if err != nil {
			return nil, err
		}
		for _, pair := range merged {
			switch own := keys[resolved(pair[0]).Value]; {
			case own == nil:
				pairs, keys[resolved(pair[0]).Value] = append(pairs, pair), pair[0]
			case own.ShortTag() != "!!str": // the decoder would let the merged one win
				return nil, badConfig("line %d: YAML does not read this key as text, so it can't override a merged one", own.Line).Fix("put quotes around it")
			}
		}
	}
	return pairs, nil
}

// checkBlanks refuses a limit on access that has no value. The tree must have been decoded, which bounds its aliases.
// In the path to a node, * stands for a name of the user's.
func checkBlanks(node *yaml.Node, path string) error {
	pairs, err := pairsOf(node)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		key, value := pair[0], pair[1]
		at := path + "/" + resolved(key).Value
		if slices.Contains([]string{"/entities", "/entities/*/fields", "/roles", "/roles/*/rowFilters"}, path) {
			at = path + "/*"
		}
		switch {
		case at == "/roles/*" && isNull(value):
			return badConfig("line %d: the role is empty, so it would see every entity", key.Line).Fix("give it its settings, or {} if that is meant")
		case at == "/roles/*/entities" && isNull(value):
			return badConfig("line %d: entities is empty, so the role would see them all", key.Line).Fix("list some, write [] for none, or remove the key for all")
		case at == "/roles/*/rowFilters" && isNull(value):
			return badConfig("line %d: rowFilters is empty, so the role would see every row", key.Line).Fix("give it a filter, or remove the key")
		case at == "/entities/*/operators" && isNull(value):
			return badConfig("line %d: operators is empty, so all would be allowed", key.Line).Fix("list some, write [] for none, or remove the key for all")
		case at == "/entities/*/exclude" && isBlank(value):
			return badConfig("line %d: exclude is empty, so no row would be left out", key.Line).Fix("give it a formula, or remove the key")
		case at == "/entities/*/fields/*/sensitivity" && isBlank(value):
			return badConfig("line %d: sensitivity is empty, so the field could be open", key.Line).Fix("write public, sensitive or secret, or remove the key")
		case at == "/roles/*/rowFilters/*":
			if blank := blankInFilter(value); blank != nil {
				return badConfig("line %d: a row filter, or a part of it, is empty or null", blank.Line).Fix("write it out, with quotes around a null that is text, or remove it")
			}
		case strings.HasPrefix(at, "/entities") || strings.HasPrefix(at, "/roles"):
			if err := checkBlanks(value, at); err != nil {
				return err
			}
		}
	}
	return nil
}

// blankInFilter returns a part of a row filter that says nothing, or nil. A condition's value is left to
// binding, which closes the entity if it does not fit; but empty text fits, and then lets every row pass.
func blankInFilter(node *yaml.Node) *yaml.Node {
	if isBlank(node) {
		return node
	}
	node = resolved(node)
	searches := slices.ContainsFunc(node.Content, func(n *yaml.Node) bool {
		return slices.Contains([]string{"contains", "startsWith", "endsWith", "notLike"}, resolved(n).Value)
	})
	for i, part := range node.Content {
		if node.Kind == yaml.MappingNode && (i%2 == 0 || node.Content[i-1].Value == "value" && (!searches || resolved(part).Value != "")) {
			continue
		}
		if blank := blankInFilter(part); blank != nil {
			return blank
		}
	}
	return nil
}
