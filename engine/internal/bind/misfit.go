package bind

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// Written is something in candor.yaml.
type Written struct {
	// What names it in a message, and Text is its formula or its request.
	What, Text string
	Line       int
	// Subject names the entity or the view that it is about.
	Subject string
}

// Misfit returns the failure of something in candor.yaml as the role may see it.
func Misfit(ctx Context, w Written, err error) *catalog.Error {
	return newBinder(ctx).misfit(ctx.View, w, err)
}

// misfit returns a RedactedField where a name may be that of a hidden entity: hidden and missing must look alike.
func (b *binder) misfit(view *catalog.View, w Written, err error) *catalog.Error {
	cause := catalog.AsError(err)
	mayBeHidden := cause.Code == catalog.UnknownEntity || cause.Code == catalog.UnknownField && (cause.Parts.Asked == "" || strings.Contains(cause.Parts.Asked, "."))
	ofTheFormula := []catalog.Code{
		catalog.UnknownEntity, catalog.UnknownField, catalog.UnknownOperator, catalog.InvalidValue, catalog.InvalidRequest, catalog.LimitExceeded, catalog.AmbiguousRelationship,
	}
	own := slices.Contains(ofTheFormula, cause.Code)
	switch {
	case mayBeHidden && view.Restricted(), (own || cause.Code == catalog.BadConfig) && b.namesWithheld(view, w):
		return catalog.Errorf(catalog.RedactedField, "It reads what this role may not see.")
	case !own:
		passed := *cause
		passed.Position = 0 // it is in another formula
		return &passed
	}
	at := ""
	if cause.Position > 0 {
		at = fmt.Sprintf(" at position %d of its formula", cause.Position)
	}
	failure := catalog.Errorf(catalog.BadConfig, "In candor.yaml, line %d, %s does not bind%s", w.Line, w.What, at)
	failure.Parts.Note = message.Phrasef("%s", strings.TrimSuffix(withChoice(cause), "."))
	return failure.Fix("%s it", message.OwnerMustMend)
}

var (
	// A mention is a word, or a name in brackets or quotes. It has a dot before it if it is a step of a path.
	mention = regexp.MustCompile("(\\.?)(?:\\[([^\\[\\]\"]+)\\]|`([^`]+)`|([\\pL\\pN_]+))")
	keyword = regexp.MustCompile(`"\w+":|'[^'"]*'`)
	quoted  = regexp.MustCompile(`"([^"]+)"`)
)

// namesWithheld goes by the text, because binding stops at the first fault and may not have come to such a name.
func (b *binder) namesWithheld(view *catalog.View, w Written) bool {
	withholds := func(entity, name string) bool {
		e, err := view.Entity(entity)
		if err != nil {
			return false
		}
		if _, err := e.Field(name); err == nil || err.Code == catalog.RedactedField {
			return err != nil
		}
		d := e.Definition(name)
		return d != nil && b.try(view, e, *d).Hidden()
	}
	subject, text := view.Underlying(w.Subject), keyword.ReplaceAllString(w.Text, " ")
	for _, found := range mention.FindAllStringSubmatch(text, -1) {
		name := found[2] + found[3] + found[4]
		if withholds(subject, name) || found[1] != "" && slices.ContainsFunc(view.Names(), func(other string) bool { return withholds(other, name) }) {
			return true
		}
	}
	return slices.ContainsFunc(quoted.FindAllStringSubmatch(text, -1), func(found []string) bool { return withholds(subject, found[1]) })
}

// withChoice words an error with its nearest choice, for a place that lists none.
func withChoice(err *catalog.Error) string {
	if len(err.Allowed) == 0 {
		return err.Message
	}
	return message.Message{Fact: err.Parts.Fact}.Fix("the nearest choice is %s", catalog.Quote(err.Allowed[0])).String()
}
