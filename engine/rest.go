package engine

import (
	"runtime/debug"
	"sync"
	"time"

	"github.com/candor/candor/engine/internal/duck"
)

// idleWatch calls rest once no call has been in progress for a while.
type idleWatch struct {
	after time.Duration
	rest  func()

	mu    sync.Mutex
	calls int
	timer *time.Timer
}

func (w *idleWatch) begin() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls++
	if w.timer != nil {
		w.timer.Stop()
	}
}

func (w *idleWatch) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.calls--; w.calls == 0 && w.after > 0 {
		w.timer = time.AfterFunc(w.after, w.rest)
	}
}

// rest gives memory back. The next call opens DuckDB again, and computes again any page that was held.
func (e *Engine) rest() {
	if err := e.release(); err != nil {
		e.log.Warn("DuckDB did not close cleanly", "cause", err)
	}
	debug.FreeOSMemory()
	duck.Trim()
}

func (e *Engine) release() error {
	e.held.Clear()
	return e.reader.Close()
}
