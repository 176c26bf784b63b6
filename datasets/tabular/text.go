package tabular

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

// text is a file's contents as UTF-8, not yet validated.
type text struct {
	decoded io.Reader
	label   string
	// converted means that an encoding other than UTF-8 was named.
	converted  bool
	compressed bool
	// read counts the file's own bytes.
	read    *counter
	closers []io.Closer
}

func openText(ctx context.Context, part datasets.Part, encoding string, advance func(int64)) (*text, error) {
	named, err := htmlindex.Get(cmp.Or(encoding, "utf-8"))
	if err != nil {
		return nil, catalog.Errorf(catalog.InvalidRequest, "--encoding does not know %s", catalog.Quote(encoding)).
			Fix("use a name such as windows-1252, iso-8859-15, shift_jis or utf-16le")
	}
	f, err := os.Open(part.Path)
	if err != nil {
		return nil, err
	}
	t := &text{label: part.Label, converted: named != unicode.UTF8, read: &counter{ctx: ctx, from: f, advance: advance}}
	unpacked, compressed, err := datasets.Decompress(t.read)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	var decoder transform.Transformer = transform.Nop // UTF-8's own decoder would hide bad bytes
	if t.converted {
		decoder = named.NewDecoder()
	}
	t.decoded, t.compressed, t.closers = transform.NewReader(unpacked, unicode.BOMOverride(decoder)), compressed, []io.Closer{unpacked, f}
	return t, nil
}

// Read fills p unless the text ends. The decoder gives 4 kB at a time, and a reader
// that scans its buffer again after each read would be quadratic in a long line.
func (t *text) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = t.decoded.Read(p[n:])
		n += more
	}
	return n, err
}

func (t *text) Close() error { return errors.Join(t.closers[0].Close(), t.closers[1].Close()) }

// flaw is a place where bytes are not text.
type flaw struct {
	at         int
	fault, fix string
}

func (t *text) flaw(data []byte) *flaw {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 && (!t.converted || !bytes.ContainsRune(data, utf8.RuneError)) {
		return nil
	}
	switch at := bytes.IndexFunc(data, func(r rune) bool { return r == 0 || r == utf8.RuneError }); {
	case data[at] == 0:
		return &flaw{at, "holds a NUL byte", "if this is UTF-16 text give --encoding utf-16le, and if it is not text give --input-format"}
	case t.converted:
		return &flaw{at, "has bytes that are not in the encoding given", "try another --encoding"}
	default:
		return &flaw{at, "has bytes that are not UTF-8", "name the file's encoding, as in --encoding windows-1252"}
	}
}

// String is the fault of a row that is to be rejected.
func (f *flaw) String() string { return f.fault + " (" + f.fix + ")" }

// check refuses bytes that are not text. line is the one on which they start.
func (t *text) check(data []byte, line int) error {
	if f := t.flaw(data); f != nil {
		return badLine(t.label, line+countLines(data[:f.at]), f.fault).Fix("%s", f.fix)
	}
	return nil
}

// countLines counts line ends: LF, CRLF and CR.
func countLines(data []byte) int {
	return bytes.Count(data, []byte("\n")) + bytes.Count(data, []byte("\r")) - bytes.Count(data, []byte("\r\n"))
}

// lineLength counts the bytes before the first line end. Two searches for a byte are many times faster than
// [bytes.IndexAny], and going by pieces keeps either from running on through a text that has only the other.
func lineLength(text []byte) (length int) {
	for piece := range slices.Chunk(text, 512) {
		line, _, _ := bytes.Cut(piece, []byte("\n"))
		line, _, _ = bytes.Cut(line, []byte("\r"))
		if length += len(line); len(line) < len(piece) {
			break
		}
	}
	return length
}

// counter reports progress, and stops reading once cancelled.
type counter struct {
	ctx     context.Context
	from    io.Reader
	advance func(int64)
	bytes   int64
}

func (c *counter) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.from.Read(p)
	c.bytes += int64(n)
	c.advance(int64(n))
	return n, err
}
