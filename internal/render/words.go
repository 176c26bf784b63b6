package render

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
	"github.com/candor/candor/internal/shell"
)

// Flags words messages for a person who knows Candor by its flags and commands.
var Flags = message.Face{
	Terms: map[message.Term]string{
		message.PageToken:     "--page-token",
		message.NextPageToken: "the page token",
		message.PageSize:      "-n",
		message.AsOf:          "--as-of",
		message.FillGaps:      "--fill-gaps",
		message.GroupBy:       "--by",
		message.Having:        "--having",
		message.Per:           "--per",
		message.Key:           "--key",
		message.Describe:      "candor describe",
		message.NullOperators: "'FIELD is null' or 'FIELD is not null'",

		message.Compute:  "--compute",
		message.Derive:   "--derive",
		message.Expand:   "--expand",
		message.Filter:   "--filter",
		message.Measures: "--measure",
		message.Rollups:  "--rollup",
		message.Top:      "--top",
		message.TopCount: "the number of --top",
		message.Unpivot:  "--unpivot",

		message.AnEntry:        "a view made with --save",
		message.AnEarlierEntry: "a view made with --save",
		message.InJoins:        "with --join",

		message.ChartKind:   "--kind",
		message.ChartX:      "--x",
		message.ChartY:      "--y",
		message.ChartSeries: "--series",
		message.ChartTitle:  "--title",

		message.Send:            "give",
		message.GetTheRest:      "ask for fewer, or for --all",
		message.Rename:          "give it another name, with NAME= in front",
		message.UseSuggestion:   "ask again with the value as it is spelled",
		message.CheckConditions: "check",
		message.DoWithout:       "leave it out, or use a --role that may see it",
		message.Link:            "declare one with candor link",
		message.KeepEmpty:       "add keep-empty to --expand",
		message.OneLatest:       "put the others after on",
		message.OwnerMustMend:   "mend",
	},
	NullTest:     func(field string) string { return "'" + field + " is null'" },
	SampleJoin:   func(to string) string { return "--join " + shell.Words(to+" on OWN=THEIRS") },
	Direct:       true,
	ListsChoices: true,
}

// JSON words messages for a person who wrote a request as an agent would.
var JSON = message.Face{ListsChoices: true}

// Failure words an error, and the choices that would mend it.
func Failure(face message.Face, e *catalog.Error) string {
	text := face.Reword(e.Message, e.Parts)
	switch {
	case len(e.Allowed) == 0:
		return text
	case resembles(e.Parts.Asked, e.Allowed[0]):
		return fmt.Sprintf("%s Did you mean %s?", text, catalog.Quote(e.Allowed[0]))
	}
	text += " Choose from: " + strings.Join(e.Allowed, ", ")
	if len(e.Allowed) >= catalog.ListLimit {
		text += ", …"
	}
	return text
}

// resembles reports whether what was typed could be a slip for a name, or a part of it.
func resembles(typed, name string) bool {
	typed, name = strings.ToLower(typed), strings.ToLower(name)
	if len(typed) > 2 && strings.Contains(name, typed) {
		return true
	}
	edits := levenshtein.ComputeDistance(typed, name)
	return edits < len(typed) && edits <= max(2, len(typed)/3)
}
