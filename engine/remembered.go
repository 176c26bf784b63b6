package engine

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// maxRemembered bounds the sets of rows whose measurements an engine keeps.
const maxRemembered = 128

// remembered keeps measurements by the SQL that yields their rows. That names an
// immutable snapshot and spells out the scope, so none can be stale or reach another role.
type remembered struct {
	mu sync.Mutex
	// recent is in order of use, the latest last.
	recent []*measurements
}

// measurements are those of one set of rows.
type measurements struct {
	rows     [sha256.Size]byte
	profiles byField[catalog.Profile]
	findings byField[catalog.FieldFindings]

	mu sync.Mutex
	// together is for the withheld fields and the key that were last asked about.
	together *catalog.RowFindings
}

func (r *remembered) of(rows sqlgen.Statement) *measurements {
	m := &measurements{rows: sha256.Sum256(fmt.Appendf(nil, "%q", rows))}
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.recent, func(have *measurements) bool { return have.rows == m.rows }); i >= 0 {
		m = r.recent[i]
		r.recent = slices.Delete(r.recent, i, i+1)
	} else if len(r.recent) == maxRemembered {
		r.recent = slices.Delete(r.recent, 0, 1)
	}
	r.recent = append(r.recent, m)
	return m
}

// rowFindings returns those that fit an entity, and calls find if it has none.
func (m *measurements) rowFindings(e *catalog.Entity, find func() ([]catalog.Finding, error)) (*catalog.RowFindings, error) {
	m.mu.Lock()
	known := m.together
	m.mu.Unlock()
	if known != nil && slices.Equal(known.Without, e.Redacted) && slices.Equal(known.Key, e.DeclaredKey) {
		return known, nil
	}
	found, err := find()
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.together = &catalog.RowFindings{Without: e.Redacted, Key: e.DeclaredKey, Found: found}
	return m.together, nil
}

// byField holds a measurement for each field, by its index in the snapshot.
type byField[T any] struct {
	mu    sync.Mutex
	known map[int]*T
}

// ofFields returns each field's, and calls measure for those that it lacks. No lock
// is held meanwhile, so a slow call delays no other.
func (b *byField[T]) ofFields(fields []*catalog.Field, measure func(missing []*catalog.Field) ([]*T, error)) ([]*T, error) {
	b.mu.Lock()
	missing := slices.DeleteFunc(slices.Clone(fields), func(f *catalog.Field) bool { return b.known[f.Index] != nil })
	b.mu.Unlock()
	var measured []*T
	if len(missing) > 0 {
		var err error
		if measured, err = measure(missing); err != nil {
			return nil, err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.known == nil {
		b.known = map[int]*T{}
	}
	for i, f := range missing {
		b.known[f.Index] = measured[i]
	}
	all := make([]*T, len(fields))
	for i, f := range fields {
		all[i] = b.known[f.Index]
	}
	return all, nil
}
