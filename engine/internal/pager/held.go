package pager

import (
	"container/list"
	"crypto/sha256"
	"encoding/json"
	"sync"

	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/sqlgen"
)

const (
	maxHeldBytes = 64 << 20
	// entryBytes is charged for each entry, so that tiny ones are bounded too.
	entryBytes = 16 << 10
)

// Held keeps recent results, within a bound in bytes. The zero Held is empty.
//
// Results are keyed by their statement. That names immutable snapshots, and
// spells out the request and the policy that applied, so a held result can't be
// stale or reach a caller who could not have computed it.
type Held struct {
	mu      sync.Mutex
	entries map[key]*list.Element
	recent  list.List // of *window, most recently used first
	bytes   int64
}

type key [sha256.Size]byte

func keyOf(result ir.Select) (key, error) {
	s, err := sqlgen.Select(result)
	text, _ := json.Marshal(s) // plain data always encodes
	return sha256.Sum256(text), err
}

// window is some consecutive rows of a result.
type window struct {
	key   key
	table *duck.Table
	// start is the offset of the first row, and last means that no row follows the table's.
	start int64
	last  bool
	bytes int64
	// rowBytes is the mean size of a row. It is all that is kept of a window that is dropped for its size.
	rowBytes int
	dropped  bool
}

func (w *window) covers(from, to int64) bool {
	return !w.dropped && w.start <= from && (w.last || to <= w.start+int64(w.table.Rows()))
}

// get returns a held window that covers the rows, or nil. The caller releases its table.
func (h *Held) get(k key, from, to int64) *window {
	h.mu.Lock()
	defer h.mu.Unlock()
	element := h.entries[k]
	if element == nil || !windowIn(element).covers(from, to) {
		return nil
	}
	h.recent.MoveToFront(element)
	windowIn(element).table.Retain()
	return windowIn(element)
}

// rowBytes returns the mean size of the rows last seen of a result, or 0.
func (h *Held) rowBytes(k key) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if element := h.entries[k]; element != nil {
		return windowIn(element).rowBytes
	}
	return 0
}

// put holds a window, in place of any other of the same result.
func (h *Held) put(w *window) {
	size := w.table.Bytes()
	w.bytes, w.rowBytes = size+entryBytes, 1+int(size)/max(w.table.Rows(), 1)
	if w.bytes > maxHeldBytes/2 {
		w = &window{key: w.key, table: new(duck.Table), bytes: entryBytes, rowBytes: w.rowBytes, dropped: true}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if old := h.entries[w.key]; old != nil {
		h.remove(old)
	}
	if h.entries == nil {
		h.entries = map[key]*list.Element{}
	}
	w.table.Retain()
	h.entries[w.key] = h.recent.PushFront(w)
	for h.bytes += w.bytes; h.bytes > maxHeldBytes; {
		h.remove(h.recent.Back())
	}
}

// Clear lets go of everything.
func (h *Held) Clear() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for h.recent.Len() > 0 {
		h.remove(h.recent.Back())
	}
}

func (h *Held) remove(element *list.Element) {
	w := windowIn(element)
	h.recent.Remove(element)
	delete(h.entries, w.key)
	h.bytes -= w.bytes
	w.table.Release()
}

func windowIn(element *list.Element) *window {
	w, _ := element.Value.(*window)
	return w
}
