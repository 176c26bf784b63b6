//go:build !windows

package store

import "os"

func flushDir(path string) error { return flush(path, os.O_RDONLY) }
