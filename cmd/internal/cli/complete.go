package cli

import (
	"slices"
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

func (a *app) completeFields(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeNames(cmd, args, typed, false)
}

// completeMeasures adds the named measures, where there are groups and no function has been typed.
func (a *app) completeMeasures(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeNames(cmd, args, typed, cmd.Name() == "aggregate" && strings.LastIndex(typed, ":") <= strings.LastIndex(typed, ","))
}

// completeNames completes the last name of a list, or that after a function or a minus.
func (a *app) completeNames(cmd *cobra.Command, args []string, typed string, withMeasures bool) ([]cobra.Completion, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	e, err := a.open()
	if err != nil {
		return nil, directive
	}
	defer e.Close()
	if len(args) == 0 {
		return nil, directive
	}
	found := e.NamesIn(cmd.Context(), args[0])
	names := slices.Concat(found.Fields, found.Filters, found.Paths)
	if withMeasures {
		names = slices.Concat(found.Measures, names)
	}
	prefix := typed[:strings.LastIndexAny(typed, ",:")+1]
	if strings.HasPrefix(typed[len(prefix):], "-") {
		prefix += "-"
	}
	return offer(prefix, typed, names), directive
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

// completeDefined completes an entity, and then the names that candor.yaml defines for it.
func (a *app) completeDefined(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if _, config, err := a.openStore(); err == nil && len(args) == 1 {
		return offer("", typed, meaning.Names(config.Entity(args[0]))), cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeEntity(cmd, args, typed)
}
