package yamledit

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Append adds an item to the list at a path, which it starts if need be.
func Append(text string, path []string, item Value) (string, error) {
	d, err := parse(text)
	if err != nil {
		return "", err
	}
	found := d.find(path)
	if len(found) < len(path) || found[len(found)-1].value().ShortTag() == "!!null" {
		if text, err = Set(text, path, list{}); err != nil {
			return "", err
		}
		return Append(text, path, item)
	}
	e := found[len(found)-1]
	if e.value().Kind != yaml.SequenceNode {
		return "", ErrEntangled
	}
	added := append(slices.Clip(path), strconv.Itoa(len(e.value().Content)))
	want := d.leaves(added)
	want.add(added, nodeOf(item))
	return verified(d.appendTo(e, item), added, want)
}

func (d *document) appendTo(e entry, item Value) string {
	items := e.value()
	line := func(indent int) string { return strings.Repeat(" ", indent) + "- " + spell(item) + d.newline }
	switch {
	case !isFlow(items):
		return withLines(d.text, d.nextLine(d.end(items)), line(items.Column-1), d.newline)
	case len(items.Content) > 0:
		end := d.end(items.Content[len(items.Content)-1])
		return d.spliced(end, end, ", "+spell(item))
	case isFlow(e.in), strings.Contains(d.text[d.afterKey(e):d.entryEnd(e)], "#"):
		inside := d.body(items) + 1
		return d.spliced(inside, inside, spell(item))
	}
	text := withLines(d.text, d.nextLine(d.entryEnd(e)), line(e.key().Column-1+d.indentStep()), d.newline)
	return text[:d.afterKey(e)] + text[d.entryEnd(e):]
}

// DeleteItem removes an item of the list at a path, with the comments on its lines, and the list if that was all.
func DeleteItem(text string, path []string, index int) (string, error) {
	d, err := parse(text)
	if err != nil {
		return "", err
	}
	found := d.find(append(slices.Clip(path), strconv.Itoa(index)))
	if len(found) <= len(path) {
		return "", ErrEntangled
	}
	e := found[len(path)]
	if len(e.in.Content) == 1 {
		return Delete(text, path)
	}
	text = d.remove(e)
	e.in.Content = slices.Delete(e.in.Content, index, index+1)
	return verified(text, path, d.leaves(path))
}
