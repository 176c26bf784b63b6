package meaning

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/cmd/internal/yamledit"
)

// Unsave removes a view, or else a question.
func Unsave(ctx context.Context, s *store.Store, name string) (*Saved, error) {
	u := &unsaver{Saved{Edit: Edit{Change: Removed, Name: name}}}
	return &u.Saved, apply(ctx, s, u, &u.Edit)
}

// SavedNames lists what [Unsave] can remove.
func SavedNames(config *catalog.Config) []string {
	names := slices.Sorted(maps.Keys(config.Views))
	for _, q := range config.Questions {
		names = append(names, q.Question)
	}
	return names
}

type unsaver struct{ Saved }

func (u *unsaver) propose(_ context.Context, before *draft, p *patch) error {
	name := spelledAs(before.config.Views, u.Name)
	if view, exists := before.config.Views[name]; exists {
		at := place{"views", name}
		u.Kind, u.Name, u.Entity, u.Previous = viewKind, name, view.Reads, yamledit.Source(p.text, at)
		p.remove(at)
		return nil
	}
	i := before.question(u.Name)
	if i < 0 {
		return refusal("candor.yaml has no view or question %s", catalog.Quote(u.Name)).
			Fix("name one, or for what an entity defines, give ENTITY NAME").Suggest(u.Name, SavedNames(before.config))
	}
	q := before.config.Questions[i]
	u.Kind, u.Name, u.Entity, u.Previous = questionKind, q.Question, q.Request.Reads, yamledit.Source(p.text, place{"questions", strconv.Itoa(i)})
	p.text, p.err = yamledit.DeleteItem(p.text, place{"questions"}, i)
	return nil
}

func (*unsaver) try(context.Context, *draft, *draft) error { return nil }
