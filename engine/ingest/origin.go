package ingest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// choice is what was read of a file that may hold several tables. What is empty was not narrowed.
type choice struct {
	member, table string
	// sheets are sorted, and parted by a slash, which no sheet's name may have.
	sheets    string
	allSheets bool
}

// choiceOf returns what a load chose, leaving out each flag that its notices say did nothing.
func choiceOf(load catalog.Source, notices []catalog.Notice) (c choice) {
	opts, _ := datasets.Recorded(load) // options that can't be read chose nothing that is known
	applied := func(flag string) bool {
		return !slices.ContainsFunc(notices, func(n catalog.Notice) bool { return n.Kind == assumed.FlagIgnored && n.Flag == flag })
	}
	if applied("--member") {
		c.member = opts.Member
	}
	if applied("--table") {
		c.table = strings.ToLower(opts.Table)
	}
	if applied("--sheet") {
		c.sheets = cmp.Or(strings.ToLower(opts.Sheet), strings.ToLower(strings.Join(slices.Sorted(slices.Values(opts.Sheets)), "/")))
	}
	c.allSheets = opts.AllSheets && applied("--all-sheets")
	return c
}

// same reports whether two choices from one file are of the same rows. A workbook's only sheet need not be named.
func (c choice) same(other choice) bool {
	if c.sheets == "" || other.sheets == "" {
		c.sheets = other.sheets
	}
	return c == other
}

// overlaps reports whether two choices from one file have any rows in common.
func (c choice) overlaps(other choice) bool {
	meet := func(a, b string) bool { return a == "" || b == "" || a == b }
	sharesSheet := slices.ContainsFunc(strings.Split(c.sheets, "/"), func(sheet string) bool {
		return slices.Contains(strings.Split(other.sheets, "/"), sheet)
	})
	return meet(c.member, other.member) && meet(c.table, other.table) && (meet(c.sheets, other.sheets) || sharesSheet)
}

// origin is where a snapshot's rows came from. A stream has no paths, and batches go by the first.
type origin struct {
	paths string
	choice
}

func originOf(snap *catalog.Snapshot) origin {
	first, notices := snap.Source.Loads()[0].Source, snap.Notices
	if len(snap.Source.Batches) > 0 {
		notices = nil // they may be about any batch
	}
	return origin{strings.Join(slices.Sorted(slices.Values(first.Paths)), "\x00"), choiceOf(first, notices)}
}

// noticeOtherSource says so if a snapshot replaces one from elsewhere. Callers may not see paths, so it gives only a file's name.
func noticeOtherSource(snap, previous *catalog.Snapshot) {
	now, was := originOf(snap), originOf(previous)
	var from string
	switch {
	case len(snap.Source.Batches) > 0:
		return
	case len(previous.Source.Batches) > 0:
		from = fmt.Sprintf("%d batches", len(previous.Source.Batches))
	case now.paths == was.paths && (now.paths == "" || now.same(was.choice)):
		return
	case now.paths == was.paths:
		from = "another of the same file's sheets, tables or members"
	case was.paths == "":
		from = "a stream"
	default:
		from = catalog.Quote(filepath.Base(previous.Source.Paths[0]))
		if len(snap.Source.Paths) > 0 && filepath.Base(snap.Source.Paths[0]) == filepath.Base(previous.Source.Paths[0]) {
			from += " in another folder, or with other files"
		}
	}
	snap.Notices = append(snap.Notices, catalog.Notice{
		Code: catalog.Assumed, Kind: assumed.SourceReplaced, Flag: "--as",
		Message: message.Fact("This replaces rows that came from a different source, %s", from).
			Fix("to keep both, load each under its own name with --as, or give --append").String(),
	})
}
