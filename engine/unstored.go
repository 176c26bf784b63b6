package engine

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

var askAgain = strings.NewReplacer("load again with", "ask again with", "load it again", "ask again", "it is loaded again", "you ask again")

// noticeReading gives an answer about files the notices of their loads, which nobody has been shown:
// those about the rows, and those about the fields that it uses.
func (c *call) noticeReading(to *result.Noticed, in bind.Input) {
	if !c.unstored {
		return
	}
	for _, e := range in.Reads {
		names := e.FieldNames()
		for _, n := range e.Notices {
			if n.Code == catalog.RowsRejected { // every answer has that one
				continue
			}
			if slices.Contains(names, n.Field) && !in.Uses(e, n.Field) {
				continue
			}
			notice := result.Notice{Code: n.Code, Kind: n.Kind, Entity: e.Name, Message: n.Message, Field: n.Field, Flag: n.Flag, Rows: n.Rows}
			if len(in.Reads) > 1 {
				notice.Message = "In " + catalog.Quote(e.Name) + ": " + n.Message
			}
			to.Notify(notice)
		}
	}
	c.fitRemedies(to.Notices)
}

// fitRemedies leaves notices about files only the remedies that work with no entity to load or configure.
func (c *call) fitRemedies(notices []result.Notice) {
	if !c.unstored {
		return
	}
	for i := range notices {
		n := &notices[i]
		n.Message, n.Parts = message.AboutFiles(n.Message, n.Parts)
		if n.Flag != "" || n.Code == catalog.RowsRejected {
			n.Message = askAgain.Replace(n.Message)
		}
		if n.Fix != nil && n.Fix.Filter != "" {
			n.Fix = &result.Fix{Filter: n.Fix.Filter}
		} else {
			n.Fix = nil
		}
	}
}
