package mcp

import (
	"encoding/json"
	"strconv"
)

// schema is the part of JSON Schema that every client accepts: one type to a
// node, items on every array, and no references. Limits
// go in descriptions, because some clients drop minimum, maximum and default.
type schema struct {
	Type        string     `json:"type,omitempty"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *schema    `json:"items,omitempty"`
	Properties  properties `json:"properties,omitempty"`
	Required    []string   `json:"required,omitempty"`
}

type property struct {
	name   string
	schema schema
}

// properties keep their order, which puts the commonest arguments first.
type properties []property

func (p properties) MarshalJSON() ([]byte, error) {
	out := []byte("{")
	for _, property := range p {
		text, err := json.Marshal(property.schema)
		if err != nil {
			return nil, err
		}
		out = append(append(append(strconv.AppendQuote(out, property.name), ':'), text...), ',')
	}
	return append(out[:len(out)-1], '}'), nil
}

var (
	text    = schema{Type: "string"}
	number  = schema{Type: "number"}
	integer = schema{Type: "integer"}
	flag    = schema{Type: "boolean"}
	pairs   = schema{Type: "object"}
	names   = list(text)
)

func object(members ...property) schema { return schema{Type: "object", Properties: members} }

func list(of schema) schema { return schema{Type: "array", Items: &of} }

func choice[W ~string](words ...W) schema {
	s := text
	for _, word := range words {
		s.Enum = append(s.Enum, string(word))
	}
	return s
}

func plain(name string, s schema) property { return property{name, s} }

func described(name, description string, s schema) property {
	s.Description = description
	return property{name, s}
}

func (s schema) requiring(names ...string) schema {
	s.Required = names
	return s
}
