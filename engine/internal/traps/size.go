package traps

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// sizeNotice is the same in a description and in an answer, since every answer may lack rows.
func sizeNotice(w wording) result.Notice {
	n := result.Notice{Rows: w.Finding.Rows, PreviousRows: w.PreviousRows}
	n.Parts = message.Fact("%s has exactly %s, a spreadsheet's limit, so the rest may have been cut off", w.entity(), rowCount(n.Rows)).
		Tell("say that it may be incomplete").Fix("export it again without a spreadsheet")
	if w.Code == catalog.SnapshotShrank {
		n.Parts = message.Fact("%s has %s, and the snapshot before had %d", w.entity(), rowCount(n.Rows), n.PreviousRows).
			Tell("say that the load may be partial").Fix("check the source")
	}
	return n
}
