package ingest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// origin is where a snapshot's rows came from. A stream has no paths, and batches go by the first.
type origin struct{ paths, member, table, sheet string }

func originOf(snap *catalog.Snapshot) origin {
	first := snap.Source.Loads()[0].Source
	opts, _ := datasets.Recorded(first) // options that can't be read chose nothing that is known
	paths := strings.Join(slices.Sorted(slices.Values(first.Paths)), "\x00")
	return origin{paths, opts.Member, strings.ToLower(opts.Table), strings.ToLower(opts.Sheet)}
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
	case now == was, now.paths == "" && was.paths == "":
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
