// Package meaning edits candor.yaml for the commands link, define and undefine, and for --save. Each
// change is tried on the store before it is written. Only the command line can import it.
package meaning

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/cmd/internal/rewrite"
	"github.com/candor/candor/cmd/internal/yamledit"
	"github.com/candor/candor/engine"
)

// Change is what an edit did to a name.
type Change string

// The changes.
const (
	Added     Change = "added"
	Replaced  Change = "replaced"
	Unchanged Change = "unchanged"
	Removed   Change = "removed"
)

// Edit is what every edit reports.
type Edit struct {
	File   string `json:"file"`
	Change Change `json:"change"`
	Entity string `json:"entity"`
	// Kind is field, filter, measure, relationship, view or question.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Warnings are of what the edit has left without effect, or given another meaning.
	Warnings []string `json:"warnings,omitempty"`
}

// draft is a text of candor.yaml, and the store as it would be under it.
type draft struct {
	store  *store.Store
	text   string
	config *catalog.Config
	// owner is free of the file's roles, as is anyone who can edit it. view is what it sees.
	owner *engine.Engine
	view  *catalog.View
}

func openDraft(s *store.Store, text string) (d *draft, err error) {
	d = &draft{store: s, text: text}
	if d.config, err = catalog.ParseConfig([]byte(text)); err != nil {
		return nil, err
	}
	if d.owner, err = d.asOwner(func(*catalog.EntityConfig) {}); err != nil {
		return nil, err
	}
	if d.view, err = d.owner.View(); err != nil {
		return nil, errors.Join(err, d.owner.Close())
	}
	return d, nil
}

// asOwner opens the store free of the file's roles, and with each entity's settings adjusted.
func (d *draft) asOwner(adjust func(*catalog.EntityConfig)) (*engine.Engine, error) {
	config := *d.config
	config.Roles, config.Entities = nil, map[string]catalog.EntityConfig{}
	for key, conf := range d.config.Entities {
		adjust(&conf)
		config.Entities[key] = conf
	}
	return engine.Open(d.store.Dir(), engine.Options{Role: catalog.OwnerRole, Config: &config})
}

// settings returns the key under which the file has an entity, or would have it, and what it says there.
func (d *draft) settings(entity string) (key string, conf catalog.EntityConfig) {
	for _, key := range append([]string{entity}, slices.Sorted(maps.Keys(d.config.Entities))...) {
		conf, listed := d.config.Entities[key]
		if listed && (key == entity || strings.EqualFold(key, entity) && !slices.Contains(d.view.Names(), key)) {
			return key, conf
		}
	}
	return entity, conf
}

// entity returns a loaded entity. The file says nothing more of a view than its request.
func (d *draft) entity(name string) (*catalog.Entity, error) {
	if view := d.view.SavedView(name); view != "" {
		return nil, refusal("%s is a view", catalog.Quote(view)).Fix("name an entity that it reads, or edit its request in candor.yaml")
	}
	return d.view.Entity(name)
}

func refusal(format string, args ...any) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, format, args...)
}

// editor is one command's work.
type editor interface {
	// propose changes the text.
	propose(ctx context.Context, before *draft, p *patch) error
	// try checks that the change does what it is meant to.
	try(ctx context.Context, before, after *draft) error
}

// apply makes an edit, unless it would break what works. It completes the report.
func apply(ctx context.Context, s *store.Store, e editor, report *Edit) error {
	if _, err := s.Config(); err != nil {
		return err
	}
	change := func(text string) (string, error) { return changed(ctx, s, text, e, report) }
	if _, err := os.Stat(s.Dir()); err != nil { // nothing is loaded, which the edit will say
		_, refused := change("")
		return errors.Join(refused, err)
	}
	report.File = s.ConfigFile()
	err := rewrite.File(ctx, s.ConfigFile(), change)
	if _, explained := errors.AsType[*catalog.Error](err); explained || err == nil {
		return err
	}
	failure := catalog.Errorf(catalog.BadConfig, "%s can't be edited (%v)", s.ConfigFile(), err)
	switch {
	case errors.Is(err, yamledit.ErrEntangled):
		return failure.Fix("edit it by hand, or write out any anchor, alias or merge on the way to %s", catalog.Quote(report.Name))
	case errors.Is(err, yamledit.ErrEncoding):
		return failure.Fix("save it as UTF-8")
	case errors.Is(err, rewrite.ErrChanged):
		return failure.Fix("try again")
	}
	return failure.Fix("check the free space, and that the file and its folder may be written")
}

func changed(ctx context.Context, s *store.Store, text string, e editor, report *Edit) (string, error) {
	before, err := openDraft(s, text)
	if err != nil {
		return "", err
	}
	defer before.owner.Close()
	p := &patch{text: text}
	if err := e.propose(ctx, before, p); err != nil {
		return "", err
	} else if p.err != nil {
		return "", p.err
	}
	after, err := openDraft(s, p.text)
	if err != nil {
		return "", refusal("This would not be valid. %s", catalog.AsError(err).Parts.Fact).Fix("choose another name")
	}
	defer after.owner.Close()
	if err := e.try(ctx, before, after); err != nil {
		return "", err
	}
	if p.text == text {
		report.Change = Unchanged
		return text, nil
	}
	warnings, err := compare(ctx, before, after)
	report.Warnings = append(report.Warnings, warnings...)
	return p.text, err
}
