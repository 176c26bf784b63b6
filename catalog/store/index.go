package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/candor/candor/catalog"
)

// format is the newest layout that this release reads, and the one it writes.
const format = 1

// index is catalog.json. The checksum covers the exact bytes of Catalog, so a
// later release can add keys there without this one taking them for damage.
type index struct {
	Format  int             `json:"format"`
	SHA256  string          `json:"sha256"`
	Catalog json.RawMessage `json:"catalog"`
}

type indexBody struct {
	Generation int64           `json:"generation"`
	Snapshots  []catalog.Entry `json:"snapshots"`
}

// History reads catalog.json as it is now. The result is shared: never change it.
func (s *Store) History() (*catalog.History, error) {
	text, err := robustio.ReadFile(s.path(indexName))
	if errors.Is(err, fs.ErrNotExist) {
		// catalog.json is written before any snapshot is moved in. If there are
		// snapshots, it is either lost or has appeared since we looked.
		if len(s.ids(snapshotsDir)) == 0 {
			return &catalog.History{Manifest: s.manifest}, nil
		}
		text, err = robustio.ReadFile(s.path(indexName))
	}
	if err != nil {
		return nil, damagedIndex("can't be read: " + reason(err).Error())
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.history != nil && bytes.Equal(text, s.indexText) {
		return s.history, nil
	}
	body, err := parseIndex(text)
	if err != nil {
		return nil, err
	}
	s.indexText = text
	s.history = &catalog.History{Generation: body.Generation, Entries: body.Snapshots, Manifest: s.manifest}
	listed := make(map[string]bool, len(body.Snapshots))
	for _, e := range body.Snapshots {
		listed[e.ManifestSHA256] = true
	}
	maps.DeleteFunc(s.manifests, func(sum string, _ *catalog.Snapshot) bool { return !listed[sum] })
	return s.history, nil
}

func parseIndex(text []byte) (body indexBody, err error) {
	var file index
	// A newer format may have changed the other keys' types, so look at it first.
	err = json.Unmarshal(text, &file)
	if file.Format > format {
		return body, catalog.Errorf(catalog.StoreTooNew, "The store has format %d and this Candor reads up to %d", file.Format, format).
			Fix("upgrade Candor")
	}
	if err != nil || file.Format < 1 || checksum(file.Catalog) != file.SHA256 || json.Unmarshal(file.Catalog, &body) != nil {
		return body, damagedIndex("does not match its checksum")
	}
	return body, nil
}

func damagedIndex(fault string) error {
	return catalog.Errorf(catalog.StoreDamaged, "%s %s", indexName, fault).
		Fix("run candor check --repair to rebuild it from the snapshots")
}

// writeIndex replaces catalog.json. The caller holds the lock.
func (w writer) writeIndex(generation int64, entries []catalog.Entry) error {
	text, err := encodeIndex(generation, entries)
	if err != nil {
		return err
	}
	next := w.path(nextIndexName)
	if err := w.writeFile(next, text); err != nil {
		return err
	}
	return w.publishIndex(next)
}

func encodeIndex(generation int64, entries []catalog.Entry) ([]byte, error) {
	body, err := json.Marshal(indexBody{Generation: generation, Snapshots: entries})
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(index{Format: format, SHA256: checksum(body), Catalog: body})
	return append(text, '\n'), err
}

// publishIndex is the commit point of every change. The file at next is already durable.
func (w writer) publishIndex(next string) error {
	if err := w.rename(next, w.path(indexName)); err != nil {
		return err
	}
	return w.syncDir(w.dir)
}
