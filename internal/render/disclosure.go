package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// Stamp writes the time of a snapshot.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// Age writes how old a snapshot is.
func Age(f result.Freshness) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch age := f.AgeSeconds; {
	case age < 0:
		return "in the future"
	case age < 2*hour:
		return Count(age/minute, "minute") + " old"
	case age < 2*day:
		return Count(age/hour, "hour") + " old"
	default:
		return Count(age/day, "day") + " old"
	}
}

// Freshness writes how old each snapshot is, and warns of any current one that is out of date.
func (s Screen) Freshness(list []result.Freshness, notices []result.Notice) {
	basis := map[catalog.Basis]string{catalog.FileModified: ", its file's time", catalog.Ingested: ", its load time"}
	for i, f := range list {
		age := " (" + Age(f) + ")"
		if s.Unstored && f.Basis == catalog.Ingested {
			age = " (the data's own age is not known)"
		}
		if s.Lasting {
			age = ""
		}
		s.line(faint, "", fmt.Sprintf("%s: snapshot %s as of %s%s%s", f.Entity, f.SnapshotID, s.stamp(f.SnapshotAt), basis[f.Basis], age))
		if f.DataFrom != nil {
			s.line(faint, "", fmt.Sprintf("%s: data from %s through %s", f.Entity, Text(*f.DataFrom), Text(*f.DataThrough)))
		}
		// A request can read one entity at two snapshots, in either order.
		superseded := i > 0 && f.Entity == list[0].Entity
		if at := slices.IndexFunc(notices, func(n result.Notice) bool { return n.Code == result.NewerSnapshot && n.Entity == f.Entity }); at >= 0 {
			superseded = notices[at].SnapshotID != f.SnapshotID
		}
		if !superseded {
			s.OutOfDate(f)
		}
	}
}

// OutOfDate warns if a snapshot is stale, or its source is not as it was.
func (s Screen) OutOfDate(f result.Freshness) {
	if f.Staleness == result.Stale {
		s.Warn("%s is stale: older than its maxAge.", f.Entity)
	}
	if s.Unstored && f.Source == result.Changed {
		s.Warn("%s has changed since it was read; ask again.", f.Entity)
	} else if warning := map[result.SourceState]string{
		result.Changed: "has changed since; candor refresh loads it again", result.Missing: "is missing", result.NotChecked: "could not be looked at",
	}[f.Source]; warning != "" {
		s.Warn("The source of %s %s.", f.Entity, warning)
	}
}

// Withheld names the fields that the role may not see.
func (s Screen) Withheld(r result.Redacted) {
	if len(r.RedactedFields) > 0 {
		s.Warn("Withheld from this role: %s%s.", strings.Join(r.RedactedFields, ", "), andMore(r.RedactedFieldsCount, len(r.RedactedFields)))
	}
}

func andMore(count, shown int) string {
	if count > shown {
		return fmt.Sprintf(" and %d more", count-shown)
	}
	return ""
}

// Notices writes notices, with what each carries. label names a condition by its path.
func (s Screen) Notices(noticed result.Noticed, label func(path string) string) {
	for _, n := range noticed.Notices {
		text := Flags.Reword(n.Message, n.Parts)
		if in := "In " + catalog.Quote(n.In) + ": "; n.In != "" && !strings.HasPrefix(text, in) {
			text = in + text
		}
		var meant []string
		for _, value := range n.DidYouMean {
			meant = append(meant, catalog.Quote(value))
		}
		if meant != nil {
			text += " Did you mean " + strings.Join(meant, " or ") + "?"
		}
		if details := carried(n, label); details != "" {
			text += " (" + details + ")"
		}
		s.Warn("%s", text)
		s.fix(n.Fix)
	}
	if noticed.NoticesCount > 0 {
		s.Warn("There are %d more notices like these.", noticed.NoticesCount-len(noticed.Notices))
	}
}

// carried words the lists that a notice holds beside its message.
func carried(n result.Notice, label func(path string) string) string {
	var details []string
	for _, c := range n.Conditions {
		name := c.Path
		if n.In == "" { // no flag reaches into an entry
			name = label(c.Path)
		}
		details = append(details, cmp.Or(c.Formula, name)+" matches "+humanize.Comma(c.Matches))
	}
	for _, bucket := range n.Buckets {
		details = append(details, bucket.Text)
	}
	if n.FieldsCount > 0 || slices.ContainsFunc(n.Fields, func(name string) bool { return !strings.Contains(n.Message, name) }) {
		details = append(details, n.Fields...)
		if len(n.Fields) == 1 { // alone, a name would read as a stray word
			details[len(details)-1] = "field " + n.Fields[0]
		}
	}
	return strings.Join(details, ", ") + andMore(n.ConditionsCount+n.BucketsCount+n.FieldsCount, len(details))
}

// Disclosure writes what a page says about itself.
func (s Screen) Disclosure(e *result.Envelope, asked Asked) {
	shown := asked.count(e.Total)
	if e.Offset > 0 {
		shown = fmt.Sprintf("%s–%s of %s", humanize.Comma(e.Offset+1), humanize.Comma(e.Offset+int64(e.Returned)), shown)
	} else if e.Truncated {
		shown = fmt.Sprintf("%s of %s", humanize.Comma(int64(e.Returned)), shown)
	}
	if e.Changes != nil {
		if s.changes(e.Changes); !asked.Filter.IsZero() {
			shown += ", among the rows that match before or after"
		}
	} else {
		shown += asked.origin(e.Population, e.Total, source(e, e.Entity))
	}
	s.Heading("%s", shown)
	s.totals(e.Totals)
	s.dropped("", e.Population.DroppedRows)
	s.stages(e, asked.With)
	s.Freshness(e.Freshness, e.Notices)
	for _, c := range e.Coverage {
		if f := e.Freshness[0]; f.DataFrom == nil || *f.DataFrom != c.Min || *f.DataThrough != c.Max {
			s.line(faint, "", fmt.Sprintf("%s runs from %s through %s%s", c.Field, Text(c.Min), Text(c.Max), longSteps[c.Step]))
		}
	}
	s.calendar(e)
	if e.Population.Restricted {
		s.Warn("This role sees only some of the rows.")
	}
	s.named(e.Definitions)
	if e.DefinitionsCount > 0 {
		s.Line("%d more definitions are not shown; see candor.yaml.", e.DefinitionsCount-len(e.Definitions))
	}
	s.named(e.FieldNotes)
	s.units(e.Units)
	for _, doubt := range asked.Doubts {
		s.Warn("%s", doubt)
	}
	s.Withheld(e.Redacted)
	s.Notices(e.Noticed, asked.Label)
	if e.TiedWithNext {
		s.Warn("The last row shown ties with the next, which is not shown.")
	}
	if e.NextPageToken != nil && !s.Lasting {
		if *e.TruncatedBy == result.ByResponseBytes {
			s.Warn("The page was cut short by limits.maxResponseBytes.")
		}
		if s.Unstored && slices.ContainsFunc(e.Freshness, func(f result.Freshness) bool { return f.Source == result.NotApplicable }) {
			s.Line("For more, add -n N, or export with --all.") // a stream is not kept for a token to go back to
			return
		}
		s.Line("For more, add -n N, export with --all, or go on with")
		s.Command("--page-token %s", *e.NextPageToken)
	}
}

func (s Screen) changes(c *result.Changes) {
	changed := "changes can't be told without a key"
	if c.Counts.Changed != nil {
		changed = humanize.Comma(*c.Counts.Changed) + " changed"
	}
	s.Line("%s added, %s removed, %s unchanged, %s", humanize.Comma(c.Counts.Added), humanize.Comma(c.Counts.Removed), humanize.Comma(c.Counts.Unchanged), changed)
	for _, change := range c.SchemaChanges {
		s.Warn("%s", change.Notice().Message)
	}
	if len(c.NotCompared) > 0 {
		s.Warn("Not compared: %s%s.", strings.Join(c.NotCompared, ", "), andMore(c.NotComparedCount, len(c.NotCompared)))
	}
}

// longSteps words the steps that make the data end well after its last date.
var longSteps = map[catalog.Step]string{catalog.Yearly: ", yearly", catalog.Quarterly: ", quarterly", catalog.Monthly: ", monthly", catalog.Weekly: ", weekly"}
