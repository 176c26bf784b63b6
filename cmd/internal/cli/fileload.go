package cli

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/cmd/internal/filecache"
	"github.com/candor/candor/cmd/internal/filepolicy"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest"
)

// loadedApart is some files in a store of their own, which is an entry of the cache.
type loadedApart struct {
	entry *filecache.Entry
	files []filepolicy.File
}

// loadApart loads some sources, each of one path or a stream, unless the cache has them as they are now.
func (a *app) loadApart(ctx context.Context, sources []ingest.Source, memory catalog.Size) (loaded loadedApart, err error) {
	cache, err := fileCache()
	if err != nil {
		return loaded, err
	}
	streams := map[string]*fingerprinter{}
	for i, source := range sources {
		if !isStream(source) {
			continue
		}
		if len(source.Paths) > 0 {
			pipe, err := os.Open(source.Paths[0])
			if err != nil {
				return loaded, datasets.Unreadable(source.Paths[0], err)
			}
			defer pipe.Close()
			source.Stream = pipe
		}
		streams[source.Name] = &fingerprinter{hash: sha256.New()}
		sources[i].Paths, sources[i].Stream = nil, io.TeeReader(source.Stream, streams[source.Name])
	}
	key := filecache.Once()
	if len(streams) == 0 {
		if key, err = keyOf(ctx, cache, sources); err != nil {
			return loaded, err
		}
	}
	if loaded.entry, err = cache.Take(ctx, key); err != nil {
		return loaded, err
	}
	dir := loaded.entry.Dir()
	var snaps []*catalog.Snapshot
	whole := func() bool {
		snaps = wholeSnapshots(dir)
		return len(snaps) == len(sources)
	}
	err = loaded.entry.Fill(ctx, whole, func() (err error) {
		if snaps, err = a.loadInto(ctx, dir, sources, memory); err != nil || len(streams) > 0 {
			return err
		}
		if after, err := keyOf(ctx, cache, sources); err != nil || !after.Same(key) {
			return datasets.Changed(sources[0].Name)
		}
		return nil
	})
	if err != nil {
		a.release(loaded.entry)
		return loaded, withoutIngestAdvice(err)
	}
	for _, snap := range snaps {
		loaded.files = append(loaded.files, filepolicy.File{Snapshot: snap, Stream: streams[snap.Entity].sum()})
	}
	return loaded, nil
}

func (a *app) loadInto(ctx context.Context, dir string, sources []ingest.Source, memory catalog.Size) ([]*catalog.Snapshot, error) {
	s, err := store.At(dir)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(s.ConfigFile(), fmt.Appendf(nil, "limits: {memory: %d}\n", memory), 0o600); err != nil {
		return nil, err
	}
	bar := a.err.Progress()
	defer bar.Stop()
	for i, source := range sources {
		sources[i].Progress = func(phase string, share float64) { bar.Set(source.Name, phase, share) }
	}
	snaps, err := ingest.Load(ctx, dir, sources...)
	a.loading = err != nil
	return snaps, err
}

// isStream reports whether a source can be read only once.
func isStream(source ingest.Source) bool {
	if len(source.Paths) == 0 {
		return true
	}
	info, err := os.Stat(source.Paths[0])
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// keyOf identifies some sources' files as they are now, and all that decides how they are read.
func keyOf(ctx context.Context, cache filecache.Cache, sources []ingest.Source) (filecache.Key, error) {
	var reading []byte
	var all datasets.Listing
	for _, source := range sources {
		path, err := filepath.Abs(source.Paths[0])
		if err != nil {
			return filecache.Key{}, datasets.Unreadable(source.Paths[0], err)
		}
		found, err := datasets.Find([]string{path}, source.Options.Format)
		if err != nil {
			return filecache.Key{}, err
		}
		options, _ := json.Marshal(source.Options) // plain data always encodes
		reading = fmt.Appendf(reading, "%q %q %s %q %s\n", source.Name, path, options, source.Tables, source.SnapshotAt.UTC())
		all.Parts, all.Others = slices.Concat(all.Parts, found.Parts), slices.Concat(all.Others, found.Others)
	}
	return cache.KeyOf(ctx, reading, all, time.Now())
}

// wholeSnapshots returns those of a store that still have their files. Anything may clear out a cache.
func wholeSnapshots(dir string) (snaps []*catalog.Snapshot) {
	s, err := store.At(dir)
	if err != nil {
		return nil
	}
	history, err := s.History()
	if err != nil {
		return nil
	}
	for _, entry := range history.Entries {
		if snap, err := history.Manifest(entry); err == nil {
			if _, err := s.DataFile(snap); err == nil {
				snaps = append(snaps, snap)
			}
		}
	}
	return snaps
}

// fingerprinter identifies a stream as it goes by.
type fingerprinter struct {
	hash hash.Hash
	size int64
}

func (f *fingerprinter) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	return f.hash.Write(p)
}

func (f *fingerprinter) sum() catalog.Fingerprint {
	if f == nil {
		return catalog.Fingerprint{}
	}
	return catalog.Fingerprint{Size: f.size, SHA256: hex.EncodeToString(f.hash.Sum(nil))}
}
