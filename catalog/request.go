package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Request is a request in candor.yaml: a view, or that of a saved question.
type Request struct {
	// JSON is the request without its description.
	JSON        []byte
	Description string
	// Reads names what it is about, or the first member of its union.
	Reads string
	// lines holds the line of each part, by its path.
	lines map[string]int
}

// UnmarshalYAML converts a request to JSON.
func (r *Request) UnmarshalYAML(node *yaml.Node) error {
	var head struct {
		Description, Entity string
		Union               []string
	}
	if err := cmp.Or(node.Decode(new(map[string]any)), node.Decode(&head)); err != nil { // finds a key that is given twice, and too many aliases
		return err
	}
	r.Description, r.Reads, r.lines = head.Description, cmp.Or(append(head.Union, head.Entity)...), map[string]int{}
	object, _ := r.value(node, "").(map[string]any)
	delete(object, "description")
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // people read it
	err := encoder.Encode(object)
	r.JSON = bytes.TrimSpace(text.Bytes())
	return err
}

// value keeps a scalar as text unless JSON would spell it the same way.
func (r *Request) value(node *yaml.Node, path string) any {
	r.lines[path] = node.Line
	switch node = cmp.Or(node.Alias, node); {
	case node.Kind == yaml.SequenceNode:
		list := []any{}
		for i, item := range node.Content {
			list = append(list, r.value(item, fmt.Sprintf("%s[%d]", path, i)))
		}
		return list
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			object[pair[0].Value] = r.value(pair[1], strings.TrimPrefix(path+"."+pair[0].Value, "."))
		}
		return object
	case node.Tag == "!!null":
		return nil
	case node.Tag != "!!str" && json.Valid([]byte(node.Value)):
		return json.RawMessage(node.Value)
	default:
		return node.Value
	}
}

// Line returns the line of the part that a path leads to, or of the nearest around it.
func (r Request) Line(path string) int {
	for r.lines[path] == 0 && path != "" {
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return r.lines[path]
}

// SavedViews returns the configured views by name. Whether a role may see one depends on what it reads, which only binding tells.
func (v *View) SavedViews() map[string]Request { return v.config.Views }

// SavedView returns the spelling of the configured view that a name means, or "". An entity of that name comes first.
func (v *View) SavedView(name string) string {
	names := slices.Sorted(maps.Keys(v.config.Views))
	i := Match(names, func(n string) string { return n }, name)
	if _, err := v.Name(name); i < 0 || err == nil {
		return ""
	}
	return names[i]
}

// Underlying follows a name through any views, to the entity that the first of them reads.
func (v *View) Underlying(name string) string {
	for range v.config.Views { // views may form a cycle
		if saved := v.SavedView(name); saved != "" {
			name = v.config.Views[saved].Reads
		}
	}
	return name
}

// Questions returns the saved questions. As with views, only binding tells whether a role may see one.
func (v *View) Questions() []Question { return v.config.Questions }

// Calendar returns the configured calendar.
func (v *View) Calendar() Calendar { return v.config.Calendar }

func (c *Config) checkRequests() error {
	for _, name := range slices.Sorted(maps.Keys(c.Views)) {
		if c.Views[name].Reads == "" || name == "" || name[0] == '_' {
			return badConfig("views.%s needs an entity or a union, and a name that does not start with _", name)
		}
		for _, role := range c.RoleNames() {
			if _, filtered := setting(c.Roles[role].RowFilters, name); filtered {
				return badConfig("the role %s has a row filter for a view, which takes none", Quote(role)).Fix("give it to the entities that the view reads")
			}
		}
	}
	for i, q := range c.Questions {
		if strings.TrimSpace(q.Question) == "" || q.Request.Reads == "" {
			return badConfig("questions[%d] needs a question, and a request with an entity", i)
		}
	}
	return nil
}
