package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// account is all that a document says about an answer, beside its rows.
type account struct {
	// Summary counts the result, and Scope gives the conditions that narrowed it.
	Summary, Scope []string
	Caveats        []caveat
	Definitions    []definition
	// Details are the snapshots, the ends of the data and the like.
	Details []string
	Request string
}

type caveat struct {
	Text     string
	Remedies []string
}

type definition struct{ Name, Text string }

func (a *account) warn(format string, args ...any) {
	a.Caveats = append(a.Caveats, caveat{Text: render.Safe(fmt.Sprintf(format, args...))})
}

// accountOf words an envelope. t is the table that it is shown with.
func accountOf(q Question, e result.Envelope, t *table) *account {
	asked := render.AskedBy(q.Request, q.Label)
	asked.Doubts = q.Doubts
	request, _ := result.Encode(q.Request) // it has been answered, so it encodes
	a := &account{Scope: scopeOf(asked.Groups), Definitions: formulasOf(asked.Groups, e.Definitions), Request: render.Safe(string(request))}
	listed := map[string]bool{}
	for _, texts := range []map[string]string{e.Definitions, e.FieldNotes} {
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			a.Definitions = append(a.Definitions, definition{render.Safe(name), render.Safe(texts[name])})
			listed[render.Safe(name+": "+texts[name])] = true
		}
	}
	if e.Truncated {
		a.warn("Only the first %s of %s are here; %s left out.",
			humanize.Comma(int64(e.Returned)), render.Count(e.Total, asked.Noun), isAre(e.Total-int64(e.Returned)))
	}
	if changes, ok := q.Request.(query.Changes); ok && len(changes.Change) > 0 {
		a.Scope = append(a.Scope, "Only the rows that were "+strings.Join(changes.Change, " or "))
	}
	if n := e.Population.ExcludedRows; n > 0 {
		a.Scope = append(a.Scope, "Without the "+render.Count(n, "row")+" that candor.yaml excludes")
	}
	if t.totals != nil || t.hasTotal {
		e.Totals = nil
	}
	for _, r := range render.Remarks(&e, asked) {
		switch {
		case r.Tone == render.Warning:
			a.Caveats = append(a.Caveats, caveat{Text: r.Text})
		case r.Tone == render.Remedy && len(a.Caveats) > 0:
			last := &a.Caveats[len(a.Caveats)-1]
			last.Remedies = append(last.Remedies, r.Text)
		case listed[r.Text]:
		case r.Tone == render.Detail, strings.HasPrefix(r.Text, "Units: "):
			a.Details = append(a.Details, r.Text)
		default:
			a.Summary = append(a.Summary, r.Text)
		}
	}
	a.Summary = append(a.Summary, asOf(&e))
	for _, text := range t.warnings(&e) {
		a.warn("%s", text)
	}
	return a
}

// asOf gives the time of the snapshots, or the earliest and the latest.
func asOf(e *result.Envelope) string {
	var times []string
	for _, f := range e.Freshness {
		times = append(times, f.SnapshotAt.UTC().Format(time.RFC3339))
	}
	if first, last := slices.Min(times), slices.Max(times); first != last {
		return "Snapshots from " + first + " to " + last
	}
	return "As of " + times[0]
}

// warnings names the unfinished periods among the rows laid out so far, but for those that a notice names.
func (t *table) warnings(e *result.Envelope) []string {
	var named []catalog.Value
	for _, n := range e.Notices {
		if n.Code == result.PartialPeriod && n.In == "" {
			named = append(named, n.Buckets...)
		}
	}
	if said := t.marks.Periods(named...); said != "" {
		return []string{said + "."}
	}
	return nil
}

func isAre(n int64) string {
	if n == 1 {
		return "1 is"
	}
	return humanize.Comma(n) + " are"
}
