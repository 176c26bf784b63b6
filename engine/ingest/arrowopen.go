package ingest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/arrio"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

type batchReader interface {
	arrio.Reader
	Schema() *arrow.Schema
}

// openArrow opens a file or a stream. The library allocates whatever a damaged length
// asks for, and running out of memory can't be recovered from, so lengths are bounded first.
func openArrow(in *os.File, size int64) (batchReader, error) {
	// The places, in their flatbuffer tables, of a footer's schema and a message's header.
	const footerSchema, messageHeader = 6, 8
	options := []ipc.Option{ipc.WithBodySizeLimit(size), ipc.WithAllocator(boundedAllocator{memory.DefaultAllocator})}
	read := func(at, length int64) []byte {
		text, _ := io.ReadAll(io.NewSectionReader(in, max(at, 0), min(length, 64<<20))) // what is short fails the check
		return text
	}
	length := func(at int64) int64 { return int64(binary.LittleEndian.Uint32(append(read(at, 4), 0, 0, 0, 0))) }
	if bytes.Equal(read(0, int64(len(ipc.Magic))), ipc.Magic) {
		end := size - int64(len(ipc.Magic)) - 4
		if !bytes.Equal(read(end+4, size), ipc.Magic) || !soundSchema(read(end-length(end), length(end)), footerSchema) {
			return nil, errors.New("its footer is missing or damaged")
		}
		return ipc.NewFileReader(in, options...)
	}
	var start int64
	if length(0) == 0xFFFFFFFF { // streams before Arrow 0.15 lack this mark
		start = 4
	}
	if !soundSchema(read(start+4, length(start)), messageHeader) {
		return nil, errors.New("its schema is missing or damaged")
	}
	return ipc.NewReader(bufio.NewReader(in), options...)
}

// soundSchema reports whether a schema has no more fields and metadata than its bytes have room for.
func soundSchema(text []byte, slot flatbuffers.VOffsetT) (sound bool) {
	const schemaFields, fieldChildren, maxDepth = 6, 14, 100
	defer func() { _ = recover() }() // an offset is out of range
	room := len(text) / flatbuffers.SizeUOffsetT
	var fits func(t flatbuffers.Table, children flatbuffers.VOffsetT, depth int) bool
	fits = func(t flatbuffers.Table, children flatbuffers.VOffsetT, depth int) bool {
		if metadata := flatbuffers.UOffsetT(t.Offset(children + 2)); metadata != 0 && t.VectorLen(metadata) > len(text) {
			return false
		}
		list := flatbuffers.UOffsetT(t.Offset(children))
		for i := 0; list != 0 && i < t.VectorLen(list); i++ {
			child := flatbuffers.Table{Bytes: text, Pos: t.Indirect(t.Vector(list) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))}
			if room--; room < 0 || depth > maxDepth || !fits(child, fieldChildren, depth+1) {
				return false
			}
		}
		return true
	}
	root := flatbuffers.Table{Bytes: text, Pos: flatbuffers.GetUOffsetT(text)}
	at := flatbuffers.UOffsetT(root.Offset(slot))
	return at != 0 && fits(flatbuffers.Table{Bytes: text, Pos: root.Indirect(root.Pos + at)}, schemaFields, 0)
}

// boundedAllocator panics, as the library's readers expect of a fault, at a buffer of more than 4 GB.
type boundedAllocator struct{ memory.Allocator }

func (a boundedAllocator) Allocate(size int) []byte { return a.Allocator.Allocate(bounded(size)) }

func (a boundedAllocator) Reallocate(size int, b []byte) []byte {
	return a.Allocator.Reallocate(bounded(size), b)
}

func bounded(size int) int {
	if size > 4<<30 {
		panic(errors.New("a record batch is larger than the limit of 4 GB"))
	}
	return size
}
