package meaning

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/cmd/internal/yamledit"
	"github.com/candor/candor/engine/query"
)

const (
	viewKind     = "view"
	questionKind = "question"
)

// Saved reports a view or a question that was saved or removed.
type Saved struct {
	Edit
	// Previous is the text of candor.yaml that is gone, with its comments.
	Previous string `json:"previous,omitempty"`
}

// SaveView keeps a request as a view. A nil description keeps the one that the name has.
func SaveView(ctx context.Context, s *store.Store, name string, description *string, request query.Entry) (*Saved, error) {
	v := &viewSaver{Saved{Edit: Edit{Kind: viewKind, Name: name, Entity: request.Entity, Change: Added}}, description, request}
	return &v.Saved, apply(ctx, s, v, &v.Edit)
}

type viewSaver struct {
	Saved
	description *string
	request     query.Entry
}

func (v *viewSaver) propose(_ context.Context, before *draft, p *patch) error {
	if err := checkName(v.Name); err != nil {
		return err
	}
	if entity, err := before.view.Name(v.Name); err == nil {
		return refusal("%s is the name of an entity", catalog.Quote(entity)).Fix("give --save another")
	}
	v.Name = spelledAs(before.config.Views, v.Name)
	old, exists := before.config.Views[v.Name]
	request, err := written(v.request)
	if err != nil {
		return err
	}
	at := place{"views", v.Name}
	p.set(at, append(with(nil, "description", orElse(v.description, old.Description)), request...))
	if exists && p.text != before.text {
		v.Change, v.Previous = Replaced, yamledit.Source(before.text, at)
	}
	return nil
}

func (v *viewSaver) try(ctx context.Context, before, after *draft) error {
	err := after.owner.Validate(ctx, query.Rows{Selection: query.Selection{Entity: v.Name}})
	if err != nil && after.reads(after.config.Views[v.Name], v.Name) {
		return refusal("This would define %s in terms of itself", catalog.Quote(v.Name)).Fix("give --save another name")
	} else if err != nil {
		return refusal("This can't be a view. %s", catalog.AsError(err).Parts.Fact).Fix("change it, or use --save-question")
	}
	if users := after.readersOf(v.Name); users != nil && !bytes.Equal(before.config.Views[v.Name].JSON, after.config.Views[v.Name].JSON) && v.Change == Replaced {
		v.Warnings = append(v.Warnings, fmt.Sprintf("This may change the answers of %s.", strings.Join(users, ", ")))
	}
	return nil
}

// SaveQuestion keeps a request as a question.
func SaveQuestion(ctx context.Context, s *store.Store, title string, request query.Entry, chart catalog.QuestionChart) (*Saved, error) {
	q := &questionSaver{Saved{Edit: Edit{Kind: questionKind, Name: title, Entity: request.Entity, Change: Added}}, request, chart}
	return &q.Saved, apply(ctx, s, q, &q.Edit)
}

type questionSaver struct {
	Saved
	request query.Entry
	chart   catalog.QuestionChart
}

func (q *questionSaver) propose(_ context.Context, before *draft, p *patch) error {
	if !utf8.ValidString(q.Name) {
		return refusal("%s is not UTF-8", catalog.Quote(q.Name)).Fix("give --save-question another title")
	}
	request, err := written(q.request)
	if err != nil {
		return err
	}
	chart, err := written(q.chart)
	if err != nil {
		return err
	}
	i := before.question(q.Name)
	if i < 0 {
		entry := append(with(nil, "question", q.Name), yamledit.Entry{Key: "request", Value: request})
		if len(chart) > 0 {
			entry = append(entry, yamledit.Entry{Key: "chart", Value: chart})
		}
		p.text, p.err = yamledit.Append(p.text, place{"questions"}, entry)
		return nil
	}
	q.Name = before.config.Questions[i].Question
	at := place{"questions", strconv.Itoa(i), "request"}
	p.set(at, append(with(nil, "description", before.config.Questions[i].Request.Description), request...))
	if old := before.config.Questions[i].Chart; old.Kind+old.X+old.Series != "" || len(old.Y) > 0 {
		at = place{"questions", strconv.Itoa(i)} // so that the chart is shown with what was replaced
		if len(chart) == 0 {
			p.remove(place{"questions", strconv.Itoa(i), "chart"})
		}
	}
	if len(chart) > 0 {
		p.set(place{"questions", strconv.Itoa(i), "chart"}, chart)
	}
	if p.text != before.text {
		q.Change, q.Previous = Replaced, yamledit.Source(before.text, at)
	}
	return nil
}

func (*questionSaver) try(context.Context, *draft, *draft) error { return nil }

// question returns the index of the one that a title means, or -1.
func (d *draft) question(title string) int {
	return catalog.Match(d.config.Questions, func(q catalog.Question) string { return q.Question }, title)
}

// written spells a chart or a request for candor.yaml, where a request's key is its name.
func written[T query.Entry | catalog.QuestionChart](setting T) (yamledit.Mapping, error) {
	text, err := json.Marshal(setting)
	if err != nil {
		return nil, err
	}
	value, err := yamledit.FromJSON(text)
	members, _ := value.(yamledit.Mapping)
	return slices.DeleteFunc(members, func(e yamledit.Entry) bool { return e.Key == "as" }), err
}
