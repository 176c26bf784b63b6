package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/cmd/internal/filecache"
	"github.com/candor/candor/internal/render"
)

const defaultCacheSize = "2GB"

// fileCache returns the cache of the files that have been asked about.
func fileCache() (filecache.Cache, error) {
	dir := os.Getenv("CANDOR_CACHE")
	if dir == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return filecache.Cache{}, catalog.Errorf(catalog.BadConfig, "There is no folder for a cache of files (%v)", err).Fix("set CANDOR_CACHE to one")
		}
		dir = filepath.Join(caches, "candor")
	}
	size := cmp.Or(os.Getenv("CANDOR_CACHE_SIZE"), defaultCacheSize)
	limit, err := humanize.ParseBytes(size)
	if err != nil {
		return filecache.Cache{}, catalog.Errorf(catalog.BadConfig, "CANDOR_CACHE_SIZE is %s", catalog.Quote(size)).Fix("write a size such as 500MB or 10GB, or 0 to keep nothing")
	}
	return filecache.Cache{Dir: dir, Limit: int64(min(limit, math.MaxInt64))}, nil
}

// release gives an entry up. The answer stands, whatever becomes of the cache.
func (a *app) release(entry *filecache.Entry) {
	if entry.Oversize() && a.format != "json" {
		a.err.Warn("The file is too large for the cache, so the next question loads it again; raise CANDOR_CACHE_SIZE, or keep it with candor ingest.")
	}
	if err := entry.Close(); err != nil {
		a.err.Warn("%s", worded(catalog.AsError(err)))
	}
}

// spoilIfDamaged rewords damage to a cached load, which has no backup and no entity to load again.
func spoilIfDamaged(entry *filecache.Entry, err error) error {
	if failure, ok := errors.AsType[*catalog.Error](err); !ok || failure.Code != catalog.StoreDamaged {
		return err
	}
	if err := entry.Spoil(); err != nil {
		return err
	}
	return catalog.Errorf(catalog.StoreDamaged, "The cached copy of the file is damaged").Fix("ask again, which loads it afresh").Because(err)
}

func (a *app) emptyCache(ctx context.Context, dryRun bool) error {
	cache, err := fileCache()
	if err != nil {
		return err
	}
	emptied, err := cache.Empty(ctx, dryRun)
	if err != nil {
		return err
	}
	return a.show(emptied, func() {
		verb := "Removed"
		if dryRun {
			verb = "Would remove"
		}
		a.out.Line("%s %s from %s, %s in all.", verb, render.Count(emptied.Entries, "cached load"), cache.Dir, humanize.Bytes(uint64(emptied.Bytes)))
		if emptied.InUse > 0 {
			a.out.Warn("Left %s that another command is using.", render.Count(emptied.InUse, "load"))
		}
	})
}
