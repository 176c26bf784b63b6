package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
	"github.com/candor/candor/internal/render"
)

const (
	exitFailed      = 1
	exitBadUsage    = 2
	exitInterrupted = 130
)

// stickyWriter remembers a failure to write, so that no command can overlook one.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (w *stickyWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.to.Write(p)
	}
	return n, w.err
}

func badUsage(format string, args ...any) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, format, args...)
}

// exit is the one place that reports a failure, and gives it an exit code.
func (a *app) exit(ctx context.Context, cmd *cobra.Command, args []string, err error) int {
	if err == nil || a.format != "json" { // a failure in JSON has stderr to itself
		for _, doubt := range a.typed.doubts {
			a.err.Warn("%s", doubt)
		}
	}
	switch {
	case err == nil, readerLeft(err):
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	}
	failure, explained := errors.AsType[*catalog.Error](err)
	if !explained && !a.ran {
		failure = usageError(cmd, err)
	} else if !explained {
		failure = catalog.Errorf(catalog.Internal, "%v", err).
			Fix("check the free space and permissions there, then try again")
	}
	if a.format == "json" || strings.Contains(strings.Join(args, "="), "--format=json") && !a.ran {
		text, _ := result.Encode(result.Failure{Error: failure}) // plain data always encodes
		fmt.Fprintf(a.err, "%s\n", text)
	} else {
		a.explain(failure)
	}
	notTheRequest := []catalog.Code{catalog.Timeout, catalog.SnapshotExpired, catalog.BadInput, catalog.BadConfig, catalog.StoreDamaged, catalog.StoreTooNew, catalog.Internal}
	if slices.Contains(notTheRequest, failure.Code) || a.loading && failure.Code == catalog.LimitExceeded {
		return exitFailed
	}
	return exitBadUsage
}

func usageError(cmd *cobra.Command, err error) *catalog.Error {
	text := strings.TrimSuffix(strings.Join(strings.Fields(err.Error()), " "), ".")
	failure := badUsage("%s", strings.Replace(text, " Did you mean this?", "; did you mean", 1)).
		Fix("see %s --help", cmd.CommandPath())
	if name, unknown := strings.CutPrefix(text, "unknown flag: "); unknown {
		var flags []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { flags = append(flags, "--"+f.Name) })
		failure = badUsage("%s has no flag %s", cmd.CommandPath(), catalog.Quote(name)).
			Fix("%s", message.UseAllowed("flags")).Suggest(name, flags)
	}
	return failure
}

// explain words a failure for a person.
func (a *app) explain(failure *catalog.Error) {
	where, face := failure.Path, render.JSON
	if !a.rawRequest || a.typed.added(a.request, failure.Path) {
		where, face = a.typed.flagOf(failure.Path), render.Flags
	}
	text := render.Failure(face, failure)
	var place []string
	if !strings.HasPrefix(text, where) { // a message that opens with the flag has named it
		place = append(place, where)
	}
	if failure.Position > 0 {
		place = append(place, fmt.Sprint("position ", failure.Position))
	}
	if place != nil {
		text = strings.Join(place, ", ") + ": " + text
	}
	a.err.Line("candor: %s (%s)", text, failure.Code)
	if formula := cmp.Or(a.formula, textAt(a.request, failure.Path)); formula != "" && failure.Position > 0 {
		a.err.Point(formula, failure.Position)
	}
}

// worded is the text of a failure that is only part of a command's report.
func worded(failure *catalog.Error) string { return render.Failure(render.Flags, failure) }
