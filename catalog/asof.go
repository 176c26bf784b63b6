package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/internal/message"
)

// ReadAsOf makes the view read an earlier state, named by the id of one of an
// entity's snapshots or by a time. Call it before reading any entity.
func (v *View) ReadAsOf(entity, when string, zone *time.Location) error {
	if when == "" {
		return nil
	}
	entry, at, err := v.Find(entity, when, zone)
	if err != nil {
		if e := AsError(err); e.Path == "" {
			e.Path = "asOf"
		}
		return err
	}
	v.asOf = func(name string, entries []Entry) (Entry, error) {
		if !at.IsZero() {
			return v.newestAt(name, at)
		}
		if e, ok := currentAt(entries, entry.From); ok {
			return e, nil
		}
		return Entry{}, Errorf(UnknownSnapshot, "No snapshot of %s is kept from when %s was loaded", Quote(name), entry.ID).
			Fix("ask about a later snapshot, or without that relationship").At("asOf")
	}
	return nil
}

// Find returns the snapshot of an entity that an id or a time names, and the time
// if it was one. A date stands for the end of that day in zone.
func (v *View) Find(entity, when string, zone *time.Location) (Entry, time.Time, error) {
	name, err := v.Name(entity)
	if err != nil {
		return Entry{}, time.Time{}, err
	}
	if at, wholeDay, ok := ParseTime(when, zone); ok {
		if wholeDay {
			at = at.AddDate(0, 0, 1).Add(-1)
		}
		entry, err := v.newestAt(name, at)
		return entry, at, err
	}
	entries := v.Snapshots(name)
	if i := slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.ID, when) }); i >= 0 {
		return entries[i], time.Time{}, nil
	}
	unknown := Errorf(UnknownSnapshot, "%s is neither a kept snapshot of %s nor a time such as 2025-03-02T17:45:00Z",
		Quote(when), Quote(name)).Fix("%s", message.UseAllowed("ids"))
	unknown.Allowed, unknown.Parts.Asked = newestIDs(entries), when
	return Entry{}, time.Time{}, unknown
}

// ParseTime reads a date, or a time with or without an offset.
func ParseTime(text string, zone *time.Location) (t time.Time, wholeDay, ok bool) {
	text = strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, layout == time.DateOnly, true
		}
	}
	return t, false, false
}

func (v *View) newestAt(name string, at time.Time) (found Entry, err error) {
	entries := v.Snapshots(name)
	for _, e := range entries {
		if !e.SnapshotAt.After(at) && (found.ID == "" || e.SnapshotAt.After(found.SnapshotAt)) {
			found = e
		}
	}
	if found.ID == "" {
		tooEarly := Errorf(UnknownSnapshot, "No kept snapshot of %s is as old as %s", Quote(name), at.UTC().Format(time.RFC3339)).
			Fix("use a later time, or one of the allowed ids").At("asOf")
		tooEarly.Allowed = newestIDs(entries)
		return found, tooEarly
	}
	return found, nil
}

func newestIDs(kept []Entry) (ids []string) {
	for _, e := range kept[:min(len(kept), ListLimit)] {
		ids = append(ids, e.ID)
	}
	return ids
}
