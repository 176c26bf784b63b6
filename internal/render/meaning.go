package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/shell"
)

// aboutField words what the configuration says of a field.
func aboutField(f result.Field) string {
	var said []string
	add := func(prefix, text string) {
		if text != "" {
			said = append(said, prefix+text)
		}
	}
	add("", f.Description)
	add("= ", f.Formula)
	add("stored as ", f.StoredName)
	add("in ", f.Unit)
	add("its unit is in ", f.UnitField)
	add("adds up only across ", strings.Join(f.Additive, ", "))
	if f.Additive != nil && len(f.Additive) == 0 {
		said = append(said, "does not add up")
	}
	return strings.Join(said, "; ")
}

// meaning writes an entity's measures, filters, caveats and saved questions.
func (s Screen) meaning(m result.Meaning) {
	definitions := func(kind string, all []result.Definition) {
		for _, d := range all {
			about := aboutField(result.Field{Description: d.Description, Unit: d.Unit})
			if about != "" {
				about = " (" + about + ")"
			}
			s.Line("%s %s = %s%s", kind, d.Name, d.Formula, about)
		}
	}
	definitions("Measure", m.Measures)
	definitions("Filter", m.Filters)
	for _, c := range m.Caveats {
		if c.Fields == nil {
			s.Warn("Caveat: %s", c.Text)
		} else {
			s.Warn("Caveat on %s: %s", strings.Join(c.Fields, ", "), c.Text)
		}
	}
	for _, q := range m.Questions {
		s.Line("Question: %s", q.Question)
		command := map[bool]string{false: "query", true: "aggregate"}[strings.HasPrefix(q.Tool, "aggregate")]
		s.Command("candor %s --request %s", command, shell.Words(string(q.Request)))
	}
	if m.MeasuresCount+m.FiltersCount+m.CaveatsCount+m.QuestionsCount > 0 {
		s.Warn("candor.yaml has more than limits.maxResponseBytes has room for here.")
	}
}

func (s Screen) units(units map[string]string) {
	var said []string
	for _, name := range slices.Sorted(maps.Keys(units)) {
		said = append(said, name+" in "+units[name])
	}
	if said != nil {
		s.Line("Units: %s", strings.Join(said, ", "))
	}
}
