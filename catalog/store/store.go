// Package store keeps snapshots on disk.
//
//	catalog.json       the history; only ever replaced by rename
//	candor.yaml        the user's configuration; never written here
//	lock               kernel lock, taken by writers only
//	reserve            room for the next catalog.json, should the disk fill
//	snapshots/<id>/    data.duckdb and manifest.json; immutable
//	tmp/<id>/          staging and spill, locked by its owner
//
// A snapshot exists when catalog.json names it, and not before. Its files are
// therefore durable before they are named, and unnamed before they are removed.
// Readers take no lock: they read catalog.json once, and everything it names is
// immutable. Locks are the kernel's, so a killed process leaves none behind.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/candor/candor/catalog"
)

const (
	indexName     = "catalog.json"
	nextIndexName = "catalog.json.next"
	lostDir       = "lost"
	configName    = "candor.yaml"
	lockName      = "lock"
	snapshotsDir  = "snapshots"
	tmpDir        = "tmp"
	dataName      = "data.duckdb"
	manifestName  = "manifest.json"

	privateDir  = 0o700
	privateFile = 0o600
)

// Store is a folder of snapshots. It is safe for concurrent use, by any number
// of processes.
type Store struct {
	dir string

	mu         sync.Mutex
	indexText  []byte // what history was parsed from
	history    *catalog.History
	configText []byte // what config was parsed from
	config     *catalog.Config
	manifests  map[string]*catalog.Snapshot // by checksum
}

// At returns the store in dir, which need not exist: only writing creates it.
func At(dir string) (*Store, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, catalog.Errorf(catalog.BadConfig, "The store's path can't be resolved (%v)", err).
			Fix("give --store an absolute path")
	}
	if strings.Contains(abs, "?") { // DuckDB takes what follows for a URL's query
		return nil, catalog.Errorf(catalog.BadConfig, "The store's path has a ?, under which DuckDB can't write").
			Fix("give --store another folder")
	}
	if info, err := os.Stat(abs); err == nil && !info.IsDir() {
		return nil, catalog.Errorf(catalog.BadConfig, "The store %s is a file", abs).Fix("give --store a folder")
	}
	return &Store{dir: abs, manifests: map[string]*catalog.Snapshot{}}, nil
}

// Dir returns the store's absolute path.
func (s *Store) Dir() string { return s.dir }

// SnapshotsDir returns the folder that holds every published data file.
func (s *Store) SnapshotsDir() string { return s.path(snapshotsDir) }

// ConfigFile returns the path of candor.yaml, which need not exist.
func (s *Store) ConfigFile() string { return s.path(configName) }

// Config reads candor.yaml as it is now. A store without one has the defaults.
// The result is shared: never change it.
func (s *Store) Config() (*catalog.Config, error) {
	text, err := robustio.ReadFile(s.path(configName))
	if err != nil {
		// A dangling link is a policy that has gone missing, not the lack of one.
		if _, absent := os.Lstat(s.path(configName)); !errors.Is(absent, fs.ErrNotExist) {
			return nil, catalog.Errorf(catalog.BadConfig, "%s can't be read (%v)", configName, reason(err)).
				Fix("make it readable, or remove it")
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.config == nil || !bytes.Equal(text, s.configText) {
		config, err := catalog.ParseConfig(text)
		if err != nil {
			return nil, err
		}
		s.config, s.configText = config, text
	}
	return s.config, nil
}

// DataFile returns the path of a snapshot's data, having checked its size.
func (s *Store) DataFile(snap *catalog.Snapshot) (string, error) {
	path := s.path(snapshotsDir, snap.ID, dataName)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", s.lost(snap.ID, snap.Entity, dataName, "can't be read: "+reason(err).Error())
	case info.Size() != snap.Data.Size:
		return "", s.lost(snap.ID, snap.Entity, dataName, "is not the size it was written with")
	}
	return path, nil
}

// UnreadableData returns the error for a data file that DuckDB can't make sense of.
func (s *Store) UnreadableData(snap *catalog.Snapshot) error {
	return s.lost(snap.ID, snap.Entity, dataName, "is corrupt")
}

func (s *Store) manifest(e catalog.Entry) (*catalog.Snapshot, error) {
	s.mu.Lock()
	snap := s.manifests[e.ManifestSHA256]
	s.mu.Unlock()
	if snap != nil {
		return snap, nil
	}
	snap, err := s.readManifest(e)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.manifests[e.ManifestSHA256] = snap
	}
	return snap, err
}

func (s *Store) readManifest(e catalog.Entry) (*catalog.Snapshot, error) {
	text, err := os.ReadFile(s.path(snapshotsDir, e.ID, manifestName))
	if err != nil {
		return nil, s.lost(e.ID, e.Entity, manifestName, "can't be read: "+reason(err).Error())
	}
	snap := new(catalog.Snapshot)
	if checksum(text) != e.ManifestSHA256 || json.Unmarshal(text, snap) != nil {
		return nil, s.lost(e.ID, e.Entity, manifestName, "does not match its checksum")
	}
	supplyKinds(snap.Notices)
	return snap, nil
}

// lost explains a bad snapshot file. Readers hold no lock, so the snapshot may
// simply have been removed since they read the history.
func (s *Store) lost(id, entity, file, fault string) error {
	remedy := "ingest the entity again"
	if now, err := s.History(); err == nil {
		if !now.Has(id) {
			return catalog.Errorf(catalog.SnapshotExpired, "Snapshot %s of %s has just been removed", id, catalog.Quote(entity)).
				Fix("ask again, without a page token")
		}
		if current, _ := now.Current(entity); current.ID != id {
			remedy = "leave this older snapshot for retention to remove"
		}
	}
	return catalog.Errorf(catalog.StoreDamaged, "%s/%s/%s, part of %s, %s", snapshotsDir, id, file, catalog.Quote(entity), fault).
		Fix("restore it from a backup, or %s", remedy)
}

func (s *Store) path(parts ...string) string {
	return filepath.Join(append([]string{s.dir}, parts...)...)
}

func checksum(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// reason strips the path from a file error: a response names files relative to the store.
func reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
