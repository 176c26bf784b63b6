package datasets

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Decompress unpacks gzip and zstd, and passes anything else through.
func Decompress(raw io.Reader) (r io.ReadCloser, compressed bool, err error) {
	return decompress(bufio.NewReaderSize(raw, 1<<18))
}

func decompress(buffered *bufio.Reader) (r io.ReadCloser, compressed bool, err error) {
	switch magic, _ := buffered.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(buffered)
		return r, true, err
	case bytes.Equal(magic, []byte("\x28\xb5\x2f\xfd")):
		decoder, err := zstd.NewReader(buffered)
		if err != nil {
			return nil, true, err
		}
		return decoder.IOReadCloser(), true, nil
	}
	return io.NopCloser(buffered), false, nil
}
