package ingest

import (
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest/internal/classify"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// rowsAt is where in JSON a snapshot's rows were: at a path that was given, at one that was found, or else at the top.
type rowsAt struct {
	given string
	found bool
}

func rowsOf(snap *catalog.Snapshot) rowsAt {
	opts, _ := datasets.Recorded(snap.Source) // options that can't be read chose nothing that is known
	return rowsAt{opts.Records, slices.ContainsFunc(snap.Notices, func(n catalog.Notice) bool { return n.Kind == assumed.RecordsChosen })}
}

// followMovedFields keeps values withheld when JSON is read at another depth, which gives them other names.
func followMovedFields(snap, previous *catalog.Snapshot, conf catalog.EntityConfig) {
	before := rowsOf(previous)
	if before == rowsOf(snap) {
		return
	}
	named := classedByName(previous)
	wrapped := before == rowsAt{} && previous.Rows <= int64(max(1, len(previous.Source.Files)))
	for _, was := range previous.Fields {
		class, i := named.Class(conf, was.Name), fieldIndex(snap, was.Name)
		stayed := i >= 0 && snap.Fields[i].Type.Kind == was.Type.Kind && !wrapped // a wrapper's member may have its name
		if class == catalog.Public || stayed {
			continue
		}
		raised := false
		for _, now := range snap.Fields {
			if stricter := catalog.Strictest(class, snap.Classes[now.Name]); mayHold(now, was) && stricter != snap.Classes[now.Name] {
				snap.Classes[now.Name], raised = stricter, true
			}
		}
		if raised {
			snap.Notices = append(snap.Notices, catalog.Notice{
				Code: catalog.SchemaChanged, Field: was.Name,
				Message: message.Fact("%s was %s, and the file is now read at another depth, so the fields that may hold its values are too", catalog.Quote(was.Name), class).
					Fix("to open one, set its sensitivity in candor.yaml").String(),
			})
		}
	}
}

// classedByName returns a snapshot without the classes that its values would earn again under any name.
func classedByName(snap *catalog.Snapshot) *catalog.Snapshot {
	named := *snap
	named.Classes = maps.Clone(snap.Classes)
	for _, f := range snap.Fields {
		if f.Type.Kind != catalog.JSON || classify.Name(f.Name, f.Type.Kind) == catalog.Public {
			named.Classes[f.Name] = catalog.Public
		}
	}
	return &named
}

// mayHold reports whether a field could have the values of one at another depth: either is a
// document, or one's name ends the other's, as with pay and u1.pay.
func mayHold(now, was catalog.StoredField) bool {
	a, b := "."+strings.ToLower(now.Name), "."+strings.ToLower(was.Name)
	return was.Type.Kind == catalog.JSON || now.Type.Kind == catalog.JSON || strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}
