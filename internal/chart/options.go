package chart

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// Options override what a chart would choose. X, Y and Series name columns of the result.
type Options struct {
	Kind, X, Series, Title string
	Y                      []string
}

type kind string

const (
	bar        kind = "bar"
	stacked    kind = "stacked"
	horizontal kind = "horizontal"
	line       kind = "line"
	scatter    kind = "scatter"
	heatmap    kind = "heatmap"
)

// Kinds lists what Options.Kind may be.
func Kinds() []string {
	return []string{string(bar), string(stacked), string(horizontal), string(line), string(scatter), string(heatmap)}
}

const maxTitle = 200

// Check finds the faults that show without an answer.
func (o Options) Check() error {
	if o.Kind != "" && !slices.Contains(Kinds(), o.Kind) {
		return catalog.Errorf(catalog.InvalidValue, "%s can't be %s", message.ChartKind, catalog.Quote(o.Kind)).
			Fix("use one of %s", strings.Join(Kinds(), ", "))
	}
	if len([]rune(o.Title)) > maxTitle {
		return catalog.Errorf(catalog.LimitExceeded, "%s may have at most %d characters", message.ChartTitle, maxTitle).Fix("shorten it")
	}
	return nil
}

func invalid(format string, args ...any) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, format, args...)
}
