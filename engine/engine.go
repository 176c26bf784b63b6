// Package engine answers typed questions about a store. It can't change the data.
//
// Each call reads the store's history and configuration once, as they are at
// that moment, so a new ingest or an edit applies from the next call and one
// answer never mixes two generations. A request is checked against the catalog
// before DuckDB sees any of it, and DuckDB is opened only when one needs it.
//
// A call fails with a [*catalog.Error], or with its context's error if cancelled.
package engine

import (
	"cmp"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/pager"
)

// Options configure an engine. The zero Options are valid.
type Options struct {
	// Role is the role under whose policy every call is answered. Empty means the default.
	Role string
	// Log receives the causes of internal errors, which answers leave out.
	Log *slog.Logger
	// Config, if not nil, stands in for candor.yaml, so that a change can be tried before it is made. Calls then stay out of the usage log.
	Config *catalog.Config
	// Unstored means that the entities are files, loaded only to answer a question. Each answer then carries
	// the notices of their loads, and offers no line for candor.yaml.
	Unstored bool
	// RestAfter, if not 0, is how long the engine may be idle before it closes DuckDB and returns its memory to the system.
	RestAfter time.Duration
}

// Engine answers questions about one store. It is safe for concurrent use.
type Engine struct {
	store    *store.Store
	reader   *duck.Reader
	held     pager.Held
	sources  sourceWatch
	measured remembered
	idle     idleWatch
	role     string
	config   *catalog.Config
	unstored bool
	log      *slog.Logger
	// warned means that the usage log has failed once.
	warned atomic.Bool
	// generation is the newest one seen.
	generation atomic.Int64
	// statements counts what has been sent to DuckDB.
	statements atomic.Int64
}

// Open returns an engine for the store in dir, which need not exist yet.
func Open(dir string, opts Options) (*Engine, error) {
	s, err := store.At(dir)
	if err != nil {
		return nil, err
	}
	e := &Engine{store: s, role: opts.Role, config: opts.Config, unstored: opts.Unstored, reader: duck.NewReader(s), log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler))}
	e.idle.after, e.idle.rest = opts.RestAfter, e.rest
	return e, nil
}

// Close releases DuckDB and any held results.
func (e *Engine) Close() error {
	e.idle.begin() // for good
	return e.release()
}

// DuckDBVersion returns the version of the DuckDB that is linked in.
func DuckDBVersion() string { return duck.Version() }
