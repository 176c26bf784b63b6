package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Formula is a formula in candor.yaml.
type Formula struct {
	Text string
	// Line is where it stands. It is no part of what the formula means.
	Line int `json:"-"`
}

// UnmarshalYAML reads a scalar as it was written.
func (f *Formula) UnmarshalYAML(node *yaml.Node) error {
	f.Line = node.Line
	return node.Decode(&f.Text)
}

// DefinitionConfig is a named filter or measure.
type DefinitionConfig struct {
	Formula     Formula `yaml:"formula"`
	Description string  `yaml:"description" json:"-"`
	Unit        string  `yaml:"unit"        json:"-"`
}

// Additive lists the only fields across which an amount adds up. In candor.yaml, false is the empty list and true is no limit.
type Additive struct {
	Across []string
	Any    bool
}

// UnmarshalYAML reads a boolean or a list.
func (a *Additive) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&a.Any)
	}
	return node.Decode(&a.Across)
}

// Caveat is something to say of the answers that use some fields or, with none, of all.
type Caveat struct {
	Text   string   `yaml:"text"   json:"text"`
	Fields []string `yaml:"fields" json:"fields,omitempty"`
}

// Question is a request that is worth keeping.
type Question struct {
	Question string        `yaml:"question"`
	Request  Request       `yaml:"request"`
	Chart    QuestionChart `yaml:"chart"`
}

// QuestionChart says how a report draws a question's answer. X, Y and Series name columns of it.
type QuestionChart struct {
	Kind   string   `yaml:"kind" json:"kind,omitempty"`
	X      string   `yaml:"x" json:"x,omitempty"`
	Y      []string `yaml:"y" json:"y,omitempty"`
	Series string   `yaml:"series" json:"series,omitempty"`
}

// Calendar holds the defaults for weeks, fiscal years and the time zone.
type Calendar struct {
	WeekStart string `yaml:"weekStart" json:"weekStart,omitempty"`
	// FiscalYearStart is a month, from 1 to 12.
	FiscalYearStart int    `yaml:"fiscalYearStart" json:"fiscalYearStart,omitempty"`
	TimeZone        string `yaml:"timeZone"        json:"timeZone,omitempty"`
}

// DefinitionKind tells definitions apart.
type DefinitionKind string

// The kinds of definition.
const (
	NamedField   DefinitionKind = "field"
	NamedFilter  DefinitionKind = "filter"
	NamedMeasure DefinitionKind = "measure"
)

// Definition is a formula that an entity has under a name. Whether a role may see it depends on what it reads, which only binding tells.
type Definition struct {
	Kind        DefinitionKind
	Name        string
	Formula     Formula
	Description string
	Amount
	// Withheld means that its own sensitivity keeps it from the role.
	Withheld bool
}

// Amount is what the configuration says of a number.
type Amount struct {
	// Unit is the same in every row. UnitField names the field that holds each row's.
	Unit, UnitField string
	// Additive is nil if it adds up across anything.
	Additive *Additive
}

func (f FieldConfig) amount() Amount {
	a := Amount{Unit: f.Unit, UnitField: f.UnitField}
	if f.Additive != nil && !f.Additive.Any {
		a.Additive = f.Additive
	}
	return a
}

// definitions lists the fields, then the filters, then the measures, each in the order of the file.
func (e EntityConfig) definitions() []Definition {
	var all []Definition
	add := func(more []Definition) {
		slices.SortFunc(more, func(a, b Definition) int {
			return cmp.Or(cmp.Compare(a.Formula.Line, b.Formula.Line), cmp.Compare(a.Name, b.Name))
		})
		all = append(all, more...)
	}
	named := func(kind DefinitionKind, configs map[string]DefinitionConfig) (list []Definition) {
		for name, c := range configs {
			list = append(list, Definition{Kind: kind, Name: name, Formula: c.Formula, Description: c.Description, Amount: Amount{Unit: c.Unit}})
		}
		return list
	}
	var fields []Definition
	for name, f := range e.Fields {
		if f.Formula.Text != "" {
			fields = append(fields, Definition{Kind: NamedField, Name: name, Formula: f.Formula, Description: f.Description, Amount: f.amount()})
		}
	}
	add(fields)
	add(named(NamedFilter, e.Filters))
	add(named(NamedMeasure, e.Measures))
	return all
}

// Definition returns the one that a name means, or nil.
func (e *Entity) Definition(name string) *Definition {
	if i := Match(e.Definitions, func(d Definition) string { return d.Name }, name); i >= 0 {
		return &e.Definitions[i]
	}
	return nil
}

func (e EntityConfig) checkMeaning(at string) error {
	taken := map[string]bool{}
	for _, d := range e.definitions() {
		switch {
		case strings.TrimSpace(d.Formula.Text) == "":
			return badConfig("%s.%ss.%s needs a formula", at, d.Kind, d.Name)
		case d.Name == "" || d.Name[0] == '_':
			return badConfig("line %d: a definition's name can't be empty or start with _", d.Formula.Line)
		case taken[strings.ToLower(d.Name)]:
			return badConfig("line %d: %s has two definitions named %s", d.Formula.Line, at, Quote(d.Name)).Fix("rename one")
		}
		taken[strings.ToLower(d.Name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
		switch f := e.Fields[name]; {
		case f.Formula.Text != "" && (f.Name != "" || f.Nulls != nil || f.Recode != nil):
			return badConfig("%s.fields.%s has a formula, so it takes no name, nulls or recode", at, name).Fix("write them into the formula")
		case f.Unit != "" && f.UnitField != "":
			return badConfig("%s.fields.%s takes one of unit and unitField", at, name)
		case f.Name != "" && (taken[strings.ToLower(f.Name)] || f.Name[0] == '_'):
			return badConfig("%s.fields.%s.name is taken, or starts with _", at, name).Fix("choose another")
		default:
			taken[strings.ToLower(f.Name)] = true
		}
	}
	if slices.ContainsFunc(e.Caveats, func(c Caveat) bool { return strings.TrimSpace(c.Text) == "" }) {
		return badConfig("each of %s.caveats needs a text", at)
	}
	return nil
}

// HasDefinitions reports whether any entity has one.
func (v *View) HasDefinitions() bool { return v.config.hasDefinitions }

// HoldsUnits reports whether a field is the unitField of another.
func (e *Entity) HoldsUnits(f *Field) bool {
	names := func(a Amount) bool { return a.UnitField != "" && strings.EqualFold(e.NewName(a.UnitField), f.Name) }
	return slices.ContainsFunc(e.Fields, func(other *Field) bool { return names(other.Amount) }) ||
		slices.ContainsFunc(e.Definitions, func(d Definition) bool { return names(d.Amount) })
}
