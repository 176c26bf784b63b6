package result

import (
	"encoding/json"

	"github.com/candor/candor/catalog"
)

// The notices of what candor.yaml says.
const (
	Caveat           catalog.NoticeCode = "caveat"
	BrokenDefinition catalog.NoticeCode = "brokenDefinition"
)

// ViewKind is the kind of an entity that is a view. A stored one has none.
const ViewKind = "view"

// Definition is a named measure or filter.
type Definition struct {
	Name        string       `json:"name"`
	Formula     string       `json:"formula"`
	Type        catalog.Kind `json:"type"`
	Description string       `json:"description,omitempty"`
	Unit        string       `json:"unit,omitempty"`
}

// Question is a saved question, and the call that answers it.
type Question struct {
	Question string          `json:"question"`
	Tool     string          `json:"tool"`
	Request  json.RawMessage `json:"request"`
}

// Meaning is what candor.yaml says of an entity. A count is the full one, if there are too many to show.
type Meaning struct {
	Measures       []Definition     `json:"measures,omitempty"`
	MeasuresCount  int              `json:"measuresCount,omitempty"`
	Filters        []Definition     `json:"filters,omitempty"`
	FiltersCount   int              `json:"filtersCount,omitempty"`
	Caveats        []catalog.Caveat `json:"caveats,omitempty"`
	CaveatsCount   int              `json:"caveatsCount,omitempty"`
	Questions      []Question       `json:"questions,omitempty"`
	QuestionsCount int              `json:"questionsCount,omitempty"`
}

// DefinitionCheck counts what was checked, and lists what does not bind or run.
type DefinitionCheck struct {
	Definitions int              `json:"definitions"`
	Views       int              `json:"views"`
	Questions   int              `json:"questions"`
	Problems    []*catalog.Error `json:"problems"`
}
