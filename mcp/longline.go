package mcp

import (
	"bufio"
	"errors"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/lazy"
)

const (
	// maxLine is well past the limit on a request, so that a request over that limit gets a tool's error.
	maxLine = 32 * query.MaxBytes
	// keptOfEnd is how much is kept of each end of a longer line.
	keptOfEnd = 512
)

// readLine returns the next line or, if that is too long, just its two ends.
func readLine(in *bufio.Reader) (line []byte, cut bool, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if line = append(line, part...); cut || len(line) > maxLine {
			line, cut = append(line[:keptOfEnd], line[len(line)-keptOfEnd:]...), true
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, cut, err
		}
	}
}

const (
	idMember   = `\s*"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[ !#-\[\]-~]*")\s*`
	textMember = `\s*"\w+"\s*:\s*"[^"\\]*"\s*`
)

var (
	idFirst = lazy.Regexp(`^\s*\{(?:` + textMember + `,)*` + idMember + `,`)
	idLast  = lazy.Regexp(`,` + idMember + `(?:,` + textMember + `)*\}\s*$`)
)

// idAtAnEnd finds a call's id, as JSON, in the ends of its line: clients put it before
// or after the parameters. Without it, a client would wait for a reply until it timed out.
func idAtAnEnd(ends []byte) string {
	found := idFirst().FindSubmatch(ends[:keptOfEnd])
	if found == nil {
		found = idLast().FindSubmatch(ends[keptOfEnd:])
	}
	if found == nil {
		return "null"
	}
	return string(found[1])
}
