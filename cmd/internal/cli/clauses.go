package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// outline blanks all that is in quotes, brackets or parentheses, so that a search
// finds only the words and signs that stand outside them, at their own offsets.
func outline(text string) string {
	closers := map[byte]byte{'\'': '\'', '"': '"', '`': '`', '[': ']'}
	blanked := []byte(text)
	var closer byte
	depth := 0
	for i, c := range blanked {
		switch {
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '(':
			depth++
		case c == ')':
			depth--
		case closers[c] != 0:
			closer = closers[c]
		case depth == 0:
			continue
		}
		blanked[i] = '_'
	}
	return string(blanked)
}

// splitAt splits a text at each separator in its outline.
func splitAt(text string, separator *regexp.Regexp) (parts []string) {
	start := 0
	for _, at := range separator.FindAllStringIndex(outline(text), -1) {
		parts, start = append(parts, strings.TrimSpace(text[start:at[0]])), at[1]
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

// bare takes the brackets or quotes off a name.
func bare(name string) string {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "[") && strings.Index(name, "]") == len(name)-1 {
		return name[1 : len(name)-1]
	}
	return unquote(name)
}

// bareNames reads a list of names, any of which may be in brackets.
func (s syntax) bareNames(text string) (names []string) {
	if text == "" {
		return nil
	} else if s.known(text) {
		return []string{text}
	}
	for _, name := range splitFormulas(text) {
		names = append(names, bare(name))
	}
	return names
}

// phrasing is the form of a flag whose value reads as a phrase: a head, and then clauses in any order.
type phrasing struct {
	flag, form string
	// clauses are the words that something must follow, and switches those that stand alone.
	clauses, switches []string
}

// phrase holds the text after each word that was given. That of "" is the head.
type phrase map[string]string

func (p phrase) has(word string) bool {
	_, given := p[word]
	return given
}

var spaced = regexp.MustCompile(`\S+`)

func (p phrasing) read(text string) (phrase, error) {
	found, open, start := phrase{}, "", 0
	for _, at := range spaced.FindAllStringIndex(outline(text), -1) {
		word := strings.ToLower(text[at[0]:at[1]])
		if !slices.Contains(p.clauses, word) && !slices.Contains(p.switches, word) {
			continue
		}
		if found[open] = strings.TrimSpace(text[start:at[0]]); found.has(word) {
			return nil, p.refuse(text, "has "+word+" twice")
		}
		open, start = word, at[1]
	}
	found[open] = strings.TrimSpace(text[start:])
	for _, word := range p.clauses {
		if found.has(word) && found[word] == "" {
			return nil, p.refuse(text, "has nothing after "+word)
		}
	}
	for _, word := range p.switches {
		if found[word] != "" {
			return nil, p.refuse(text, "has "+catalog.Quote(found[word])+" after "+word)
		}
	}
	return found, nil
}

func (p phrasing) refuse(text, fault string) error {
	return badUsage("%s %s %s", p.flag, catalog.Quote(text), fault).
		Fix("write it as '%s', with brackets around a name that holds one of those words", p.form)
}
