package traps

import (
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// gapNotice is for a description. What a gap does to an answer is a matter of time, which package disclose follows.
func gapNotice(w wording) result.Notice {
	parts := message.Fact("%s has no dates from %s to %s, though it has nearly all those around them", w.label(), w.From, w.To).
		Fix("take that period as missing, not as zero")
	return result.Notice{From: w.From, To: w.To, Parts: parts}
}
