package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/cmd/internal/meaning"
	"github.com/candor/candor/internal/render"
)

// Completion sees only what the role does, and stays silent about any failure.

func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, with) // fails only for a flag that is not defined
}

func (a *app) view() *catalog.View {
	e, err := a.open()
	if err != nil {
		return nil
	}
	defer e.Close()
	view, _ := e.View()
	return view
}

func offer(prefix, typed string, names []string) (offers []cobra.Completion) {
	for _, name := range names {
		if strings.HasPrefix(prefix+name, typed) && render.Safe(name) == name {
			offers = append(offers, prefix+name)
		}
	}
	return offers
}

func (a *app) completeEntities(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if view := a.view(); view != nil {
		return offer("", typed, view.Names()), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeEntity(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeEntities(cmd, args, typed)
}

func (a *app) completeRoles(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if _, config, err := a.openStore(); err == nil {
		return offer("", typed, config.RoleNames()), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// completeReadable completes an entity or a view.
func (a *app) completeReadable(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	offers, directive := a.completeEntity(cmd, args, typed)
	if e, err := a.open(); err == nil {
		defer e.Close()
		if len(args) == 0 {
			offers = append(offers, offer("", typed, e.ViewNames(cmd.Context()))...)
		}
	}
	return offers, directive
}

// completeEnds completes an entity up to its dot, and then its fields.
func (a *app) completeEnds(_ *cobra.Command, args []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	view := a.view()
	if view == nil || len(args) > 1 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, name := range view.Names() {
		if !strings.HasPrefix(typed, name+".") {
			offers = append(offers, offer("", typed, []string{name + "."})...)
		} else if e, err := view.Entity(name); err == nil {
			return offer(typed[:max(len(name), strings.LastIndex(typed, ","))+1], typed, e.FieldNames()), cobra.ShellCompDirectiveNoFileComp
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeDefined completes a view, a question or an entity, and then the names that candor.yaml defines for it.
func (a *app) completeDefined(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	offers, directive := a.completeEntity(cmd, args, typed)
	if _, config, err := a.openStore(); err == nil && len(args) == 0 {
		offers = append(offers, offer("", typed, meaning.SavedNames(config))...)
	} else if err == nil && len(args) == 1 {
		offers = offer("", typed, meaning.Names(config.Entity(args[0])))
	}
	return offers, directive
}

// completeDefinition completes an entity, and then a formula on it.
func (a *app) completeDefinition(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 1 && strings.Contains(typed, "=") {
		return a.completing(offerFormula)(cmd, args, typed)
	}
	return a.completeEntity(cmd, args, typed)
}
