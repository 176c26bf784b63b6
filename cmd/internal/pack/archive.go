package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

func writeArchive(files fs.FS, path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if filepath.Ext(path) == ".zip" {
		w := zip.NewWriter(f)
		return errors.Join(w.AddFS(files), w.Close(), f.Close())
	}
	packed := gzip.NewWriter(f)
	w := tar.NewWriter(packed)
	return errors.Join(w.AddFS(files), w.Close(), packed.Close(), f.Close())
}

func writeChecksums(w io.Writer, paths []string) error {
	for _, path := range paths {
		contents, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%x  %s\n", sha256.Sum256(contents), filepath.Base(path)); err != nil {
			return err
		}
	}
	return nil
}
