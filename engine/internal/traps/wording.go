package traps

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Bearing is how a trap bears on an answer. The zero Bearing is for a description, which has no answer.
type Bearing struct {
	// By names what is misled, such as "sum".
	By string
	// Rows counts the rows at fault that it takes in, or is 0 if that is not known.
	Rows int64
	// Spellings, if not nil, are those that matter here, by value.
	Spellings [][]catalog.Frequency
	// Listed, if not nil, are the values of the field that a condition names, and Negated means that it leaves them out.
	Listed  []string
	Negated bool
}

// What can be misled, other than a statistic.
const (
	Grouping   = "grouping"
	Condition  = "condition"
	NullTest   = "null test"
	Comparison = "comparison"
)

// Notice words a trap.
func Notice(t *ir.Trap, b Bearing) result.Notice {
	w := wording{Trap: t, Bearing: b}
	n := kindOf(t.Code).notice(w)
	n.Code, n.Entity, n.Message = t.Code, t.Entity.Name, n.Parts.String()
	if t.Field != "" {
		n.Field = t.Name()
	}
	if n.Fix != nil && *n.Fix == (result.Fix{}) {
		n.Fix = nil
	}
	return n
}

// Describe words a finding by itself.
func Describe(e *catalog.Entity, found catalog.Finding) result.Notice {
	return Notice(&ir.Trap{Finding: found, Entity: e}, Bearing{})
}

// longValue is the most characters of a value that a notice repeats.
const longValue = 100

// wording is a trap that is being put into words.
type wording struct {
	*ir.Trap
	Bearing
}

func (w wording) label() string  { return catalog.Quote(w.Name()) }
func (w wording) entity() string { return catalog.Quote(w.Entity.Name) }

func (w wording) value() *string { return new(catalog.Shorten(w.Values[0].Value, longValue)) }

// rows counts those at fault in the answer, or else in the snapshot.
func (w wording) rows() int64 {
	if w.Rows > 0 {
		return w.Rows
	}
	return w.Finding.Rows
}

// taken words the rows at fault that the answer takes in.
func (w wording) taken() string {
	if w.Rows == 0 && w.Finding.Rows > 1 {
		return "up to " + rowCount(w.Finding.Rows)
	}
	return rowCount(w.rows())
}

func rowCount(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprint(n, " rows")
}

// quoted lists the first few of some values.
func quoted(values []string, conjunction string) string {
	const most = 4
	var words []string
	for _, v := range values[:min(len(values), most)] {
		words = append(words, catalog.Quote(catalog.Shorten(v, longValue)))
	}
	if len(values) > most {
		words = append(words, "others")
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return words[0]
}

func shortened(values []catalog.Frequency) []string {
	all, _ := result.Bounded(texts(values))
	for i := range all {
		all[i] = catalog.Shorten(all[i], longValue)
	}
	return all
}

func name(text string) string { return formula.Print(&formula.Name{Text: text}) }

// constant spells a value of the trap's field as a formula does.
func (w wording) constant(value string) string {
	form := formula.Text
	if f, err := w.Entity.Field(w.Field); err == nil && f.Type.Kind.Numeric() {
		form = formula.Number
	}
	return formula.Print(&formula.Constant{Form: form, Text: value})
}

// test returns a formula that is true where the trap's field, by some name, holds one of some values, or none of them if negated.
// It is "" if the entity does not offer the operator, or if it would be too long to show.
func (w wording) test(field string, values []string, negated bool) string {
	op, symbol := query.In, "in"
	switch {
	case len(values) == 1 && negated:
		op, symbol = query.Ne, "!="
	case len(values) == 1:
		op, symbol = query.Eq, "="
	case negated:
		op, symbol = query.NotIn, "not in"
	}
	long := slices.ContainsFunc(values, func(v string) bool { return len(v) > longValue })
	if !w.offers(op) || long || len(values) > catalog.ListLimit {
		return ""
	}
	constants := make([]string, len(values))
	for i, v := range values {
		constants[i] = w.constant(v)
	}
	list := strings.Join(constants, ", ")
	if len(values) > 1 {
		list = "(" + list + ")"
	}
	return name(field) + " " + symbol + " " + list
}

func (w wording) offers(op query.Operator) bool {
	return w.Entity.Operators == nil || slices.Contains(w.Entity.Operators, string(op))
}

// exclusion returns the line of candor.yaml that leaves some rows out. It is "" where it would replace another.
func (w wording) exclusion(test string) string {
	if test == "" || w.Entity.Exclude != "" {
		return ""
	}
	return fmt.Sprintf("entities: {%s: {exclude: %s}}", yamlText(w.Entity.Name), yamlText(test))
}

func yamlText(text string) json.RawMessage {
	quoted, _ := result.Encode(text) // a string always encodes, and JSON's are YAML's too
	return quoted
}

// leavingOut is the fix that drops the rows which hold the trap's values.
func (w wording) leavingOut() *result.Fix {
	return &result.Fix{Filter: w.test(w.Name(), texts(w.Values), true)}
}

// cleaning returns the line of candor.yaml that gives the trap's field a setting. It is "" where it could replace another.
func (w wording) cleaning(setting string, values []string) string {
	f, err := w.Entity.Field(w.Field)
	if err != nil || f.Cleaning != nil || len(values) > catalog.ListLimit || slices.ContainsFunc(values, func(v string) bool { return len(v) > longValue }) {
		return ""
	}
	return fmt.Sprintf("entities: {%s: {fields: {%s: {%s}}}}", yamlText(w.Entity.Name), yamlText(f.StoredName()), setting)
}
