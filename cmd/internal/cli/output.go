package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/inuse"
	"github.com/candor/candor/internal/leftover"
	"github.com/candor/candor/internal/render"
)

// extensions name formats. Those that map to "" leave the default.
var extensions = map[string]string{
	"": "", ".txt": "", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".md": "markdown", ".parquet": "parquet", ".arrow": "arrow", ".feather": "arrow",
	".xlsx": "xlsx", ".html": "html", ".htm": "html",
}

// settleFormat takes the format from --output.
func (a *app) settleFormat(path string) error {
	format, known := extensions[strings.ToLower(filepath.Ext(path))]
	if a.format = cmp.Or(a.format, format); a.format == "" && !known {
		return badUsage("No format has the extension of %s", catalog.Quote(filepath.Base(path))).
			Fix("end it in .xlsx, .html, .csv, .jsonl, .json, .md, .parquet or .arrow, or give --format")
	}
	return nil
}

// spareSources keeps --output from replacing the source of an entity that the answer was read from.
func spareSources(e *engine.Engine, answer *result.Envelope, path string) error {
	target, err := os.Stat(path)
	for _, read := range answer.Freshness {
		if err == nil && isSource(lookUp(e, read.Entity), target) {
			return badUsage("--output would overwrite the source of %s", catalog.Quote(read.Entity)).Fix("name another file")
		}
	}
	return nil
}

func isSource(of *catalog.Entity, target os.FileInfo) bool {
	return of != nil && slices.ContainsFunc(of.Stamp.Source.Files, func(file catalog.SourceFile) bool {
		source, err := os.Stat(file.Path)
		return err == nil && os.SameFile(source, target)
	})
}

// toFile has write fill a file that appears at path only once it is complete. With
// no path, or one that is not a plain file, the bytes are then copied there.
func (a *app) toFile(path string, write func(temp string) error) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		path = resolved
	}
	info, err := os.Stat(path)
	dir, copied := filepath.Dir(path), path == "" || err == nil && !info.Mode().IsRegular()
	if err == nil && info.IsDir() {
		return badUsage("--output %s is a folder", catalog.Quote(path)).Fix("name a file")
	}
	if copied {
		dir = ""
	}
	dir, remove, err := leftover.TempDir(dir, ".candor-")
	if err != nil {
		return catalog.Errorf(catalog.BadInput, "%q can't be written (%v)", filepath.ToSlash(path), errors.Unwrap(err)).
			Fix("check that its folder exists and is writable")
	}
	defer func() { _ = remove() }() // the output stands without that
	temp, err := filepath.Abs(filepath.Join(dir, "part"))
	if err == nil {
		err = write(temp)
	}
	switch {
	case err != nil:
		return err
	case copied:
		return a.copyTo(path, temp)
	}
	if err = robustio.Rename(temp, path); inuse.Caused(err) {
		return catalog.Errorf(catalog.BadInput, "%q is open in another program, or read-only", filepath.ToSlash(path)).
			Fix("close it, or name another file")
	}
	return err
}

func (a *app) copyTo(path, temp string) error {
	from, err := os.Open(temp)
	if err != nil {
		return err
	}
	defer from.Close()
	to := a.out.Writer
	if path != "" {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer f.Close()
		to = f
	}
	_, err = io.Copy(to, from)
	return err
}

// toOutput has write fill the file at path, or standard output if there is none.
func (a *app) toOutput(path string, write func(render.Screen) error) error {
	if path == "" {
		return write(a.out)
	}
	return a.toFile(path, func(temp string) error {
		f, err := os.Create(temp)
		if err != nil {
			return err
		}
		w := &stickyWriter{to: f}
		return cmp.Or(write(render.Screen{Writer: w}), w.err, f.Close())
	})
}

// toBinary is [app.toOutput] for what no terminal can show. write may keep scratch files in its folder.
func (a *app) toBinary(path string, write func(to io.Writer, folder string) error) error {
	return a.toFile(path, func(temp string) error {
		f, err := os.Create(temp)
		if err != nil {
			return err
		}
		return cmp.Or(write(f, filepath.Dir(temp)), f.Close())
	})
}
