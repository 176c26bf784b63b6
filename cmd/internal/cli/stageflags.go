package cli

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine/query"
)

// stageFlags make the rows that a question is then asked of. They apply in this order.
type stageFlags struct{ union, joins, unpivot, expand, rollups []string }

const stagesHelp = `

Other rows, in the order that they apply, before --compute and any filter:
  --union 'ENTITY,… [label NAME]'       stack their rows under these; NAME tells them apart
  --join '[NAME=]ENTITY on OWN=THEIRS,… [where FORMULA] [latest OWN=THEIRS]'
                                        then read NAME.field, or roll it up, or expand it
  --unpivot '[except] FIELD,… [into NAME,VALUE]'          a row for each column
  --expand '[NAME=]LIST [index NAME] [keep-empty] [repeat]'
                                        a row for each element, or each partner of a relationship
  --rollup 'NAME=MEASURE of RELATIONSHIP'                 as in 'spent=sum(total) of orders'
To ask a question of an answer, --save it under a name, and use that as the entity.`

func (a *app) takesStages(cmd *cobra.Command, f *stageFlags) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.union, "union", nil, "add the rows of these `entities` or views, by field name")
	flags.StringArrayVar(&f.joins, "join", nil, "relate each row to those of another `entity`, as above; repeat it for more")
	flags.StringArrayVar(&f.unpivot, "unpivot", nil, "turn these `fields` into rows, or all 'except' these")
	flags.StringArrayVar(&f.expand, "expand", nil, "give a row for each element of a `list`, or each partner of a relationship")
	flags.StringArrayVar(&f.rollups, "rollup", nil, "give each row a `measure` of its related rows, as above; repeat it for more")
	complete(cmd, "union", a.completing(offerUnion))
	complete(cmd, "join", a.completing(offerJoin))
	complete(cmd, "unpivot", a.completeFields)
	complete(cmd, "expand", a.completing(offerExpand))
	complete(cmd, "rollup", a.completing(offerRollup))
}

// apply adds all but the union, which decides what names there are.
func (f stageFlags) apply(words syntax, s *query.Selection) error {
	return cmp.Or(
		appendRead(&s.Joins, f.joins, readJoin),
		f.addUnpivot(words, s),
		appendRead(&s.Expand, f.expand, words.expansion),
		appendRead(&s.Rollups, f.rollups, readRollup),
	)
}

func appendRead[T any](to *[]T, flags []string, read func(string) (T, error)) error {
	for _, text := range flags {
		entry, err := read(text)
		if err != nil {
			return err
		}
		*to = append(*to, entry)
	}
	return nil
}

var unionPhrasing = phrasing{flag: "--union", form: "ENTITY,… [label NAME]", clauses: []string{"label"}}

// addUnion makes the request read a named result, of its entity and the others.
func (f stageFlags) addUnion(s *query.Selection) error {
	if f.union == nil {
		return nil
	}
	var entry query.Entry
	if s.Entity != "" {
		entry.Union = []string{s.Entity}
	}
	for _, text := range f.union {
		said, err := unionPhrasing.read(text)
		if err != nil {
			return err
		} else if said[""] == "" {
			return unionPhrasing.refuse(text, "names no entity")
		}
		entry.Union, entry.Label = append(entry.Union, syntax{}.bareNames(said[""])...), cmp.Or(bare(said["label"]), entry.Label)
	}
	if len(entry.Union) < 2 {
		return badUsage("--union needs two entities to stack").Fix("name another, as in candor query A --union B")
	}
	entry.As = strings.Join(entry.Union, "+")
	s.With, s.Entity = append(s.With, entry), entry.As
	return nil
}

var unpivotPhrasing = phrasing{flag: "--unpivot", form: "[except] FIELD,… [into NAME,VALUE]", clauses: []string{"except", "into"}}

func (f stageFlags) addUnpivot(words syntax, s *query.Selection) error {
	to := &s.Unpivot
	for _, text := range f.unpivot {
		if words.known(text) {
			to.Fields = append(to.Fields, text)
			continue
		}
		said, err := unpivotPhrasing.read(text)
		if err != nil {
			return err
		}
		to.Fields, to.Except = append(to.Fields, words.bareNames(said[""])...), append(to.Except, words.bareNames(said["except"])...)
		if into := words.bareNames(said["into"]); len(into) == 2 {
			to.Name, to.Value = into[0], into[1]
		} else if into != nil {
			return unpivotPhrasing.refuse(text, "needs two names after into")
		}
	}
	if f.unpivot != nil && (to.Fields == nil) == (to.Except == nil) {
		return unpivotPhrasing.refuse(strings.Join(f.unpivot, " "), "must list either the columns that become rows or, after except, those that stay")
	}
	return nil
}

var expandPhrasing = phrasing{
	flag: "--expand", form: "[NAME=]LIST [index NAME] [keep-empty] [repeat]", clauses: []string{"index"}, switches: []string{"keep-empty", "repeat"},
}

func (s syntax) expansion(text string) (query.Expansion, error) {
	if s.known(text) {
		return query.Expansion{Over: text}, nil
	}
	said, err := expandPhrasing.read(text)
	if err == nil && said[""] == "" {
		err = expandPhrasing.refuse(text, "names nothing to expand")
	}
	as, over := s.named(said[""])
	return query.Expansion{As: as, Over: over, Index: bare(said["index"]), KeepEmpty: said.has("keep-empty"), Repeat: said.has("repeat")}, err
}

var (
	rollupPhrasing = phrasing{flag: "--rollup", form: "NAME=MEASURE of RELATIONSHIP", clauses: []string{"of"}}
	countAlone     = regexp.MustCompile(`^([^=]*=)?\s*count$`)
)

func readRollup(text string) (rollup query.Rollup, err error) {
	said, err := rollupPhrasing.read(text)
	measure := said[""]
	switch {
	case err != nil:
		return rollup, err
	case measure == "" || !said.has("of"):
		return rollup, rollupPhrasing.refuse(text, "needs a measure and a relationship")
	case len(splitFormulas(measure)) > 1:
		return rollup, badUsage("--rollup takes one measure").Fix("repeat the flag for each")
	}
	rollup.Relationship = bare(said["of"])
	if short := (syntax{}).measures([]string{measure}); len(short) == 1 && (shortForm.MatchString(measure) || countAlone.MatchString(measure)) {
		rollup.Measure = short[0]
		rollup.Field = bare(rollup.Field)
	} else {
		rollup.As, rollup.Formula = syntax{}.named(measure)
	}
	return rollup, nil
}
