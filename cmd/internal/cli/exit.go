package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/cmd/internal/render"
	"github.com/candor/candor/engine/result"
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
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	}
	failure, explained := errors.AsType[*catalog.Error](err)
	if !explained && !a.ran {
		failure = usageError(cmd, err)
	} else if !explained {
		failure = catalog.Errorf(catalog.Internal, "%v; check the free space and permissions there, then try again.", err)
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
	message := strings.TrimSuffix(strings.Join(strings.Fields(err.Error()), " "), ".")
	failure := badUsage("%s; see %s --help.", strings.Replace(message, " Did you mean this?", "; did you mean", 1), cmd.CommandPath())
	if name, unknown := strings.CutPrefix(message, "unknown flag: "); unknown {
		var flags []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { flags = append(flags, "--"+f.Name) })
		failure = badUsage("%s has no flag %s; use one of the allowed flags.", cmd.CommandPath(), catalog.Quote(name)).Suggest(name, flags)
	}
	return failure
}

var (
	flagAt = map[string]string{
		"filter": "--where", "fields": "--fields", "orderBy": "--sort", "groupBy": "--by", "measures": "--measure", "derive": "--derive", "having": "--having",
		"pageSize": "-n", "pageToken": "--page-token", "asOf": "--as-of", "timeZone": "--time-zone", "from": "--from", "to": "--to", "key": "--key", "change": "--change",
	}
	pathStart  = regexp.MustCompile(`^\w*`)
	useAllowed = regexp.MustCompile(`(;|,) (use|name|give --role) (only |one of )?the allowed \w+\.$`)
	asked      = regexp.MustCompile(`"((?:\\.|[^"\\])*)"`)
)

// explain words a failure for a person.
func (a *app) explain(failure *catalog.Error) {
	where, message := failure.Path, failure.Message
	if !a.rawRequest {
		where, message = flagAt[pathStart.FindString(where)], render.ForFlags(message)
	}
	if strings.HasPrefix(message, where) {
		where = ""
	} else {
		where += ": "
	}
	if len(failure.Allowed) > 0 {
		message = useAllowed.ReplaceAllString(message, ".")
		if near := failure.Allowed[0]; slices.ContainsFunc(asked.FindAllStringSubmatch(message, -1), func(typed []string) bool { return resembles(typed[1], near) }) {
			message += fmt.Sprintf(" Did you mean %s?", catalog.Quote(near))
		} else {
			message += " Choose from: " + strings.Join(failure.Allowed, ", ") + strings.Repeat(", …", len(failure.Allowed)/catalog.ListLimit)
		}
	}
	a.err.Line("candor: %s%s (%s)", where, message, failure.Code)
}

func resembles(typed, name string) bool {
	typed, name = strings.ToLower(typed), strings.ToLower(name)
	return levenshtein.ComputeDistance(typed, name) <= max(2, len(typed)/3) || len(typed) > 2 && strings.Contains(name, typed)
}
