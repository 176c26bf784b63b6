package ingest

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/datasets/tabular"
)

// copyKey is a file, or a member of one, that has been copied to the scratch folder.
type copyKey struct {
	file   version
	member string
	// journal is the last one beside it, which may change while the file does not.
	journal version
}

func isJournal(part datasets.Part) bool { return part.Journal != "" }

// withJournals groups each file with the journals that follow it.
func withJournals(parts []datasets.Part) (groups [][]datasets.Part) {
	for _, part := range parts {
		if !isJournal(part) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], part)
	}
	return groups
}

// openFiles returns a job whose archives are unpacked and whose journals are replayed, and its parts' formats.
func (l *loader) openFiles(ctx context.Context, j *job) (*job, []datasets.Format, error) {
	opened := *j
	opened.Listing = datasets.Listing{Others: slices.Clone(j.Others)}
	for _, group := range withJournals(j.Parts) {
		part := group[0]
		format, err := part.Format(j.Options.Format)
		switch {
		case err != nil:
		case format == datasets.Zip:
			err, opened.Options.Member = l.unpack(ctx, part, j.Options, &opened), ""
		case format == datasets.SQLite && len(group) > 1:
			key := copyKey{file: versionOf(part), journal: versionOf(group[len(group)-1])}
			part, err = l.copyOf(ctx, key, group, func(p datasets.Part) (io.ReadCloser, error) { return os.Open(p.Path) })
			fallthrough
		default:
			opened.Parts = append(opened.Parts, part)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	formats, err := opened.formats()
	if err == nil && formats[0] == datasets.Zip {
		err = catalog.Errorf(catalog.BadInput, "%s is an archive within an archive", catalog.Quote(opened.Parts[0].Label)).Fix("unpack the outer one")
	}
	return &opened, formats, err
}

// unpack adds an archive's data files to a job.
func (l *loader) unpack(ctx context.Context, part datasets.Part, opts datasets.Options, to *job) error {
	archive, err := datasets.OpenArchive(part, opts)
	if err != nil {
		return err
	}
	defer archive.Close()
	to.Others = append(to.Others, archive.Others...)
	groups := withJournals(archive.Parts)
	for i, group := range groups {
		to.Progress("unpacking", float64(i)/float64(len(groups)))
		member, err := l.copyOf(ctx, copyKey{file: versionOf(part), member: group[0].Path}, group, archive.Open)
		if err != nil {
			return err
		}
		to.Parts = append(to.Parts, member)
	}
	return nil
}

// copyOf returns a file as a copy in the scratch folder, with any journals replayed into it.
func (l *loader) copyOf(ctx context.Context, key copyKey, group []datasets.Part, open func(datasets.Part) (io.ReadCloser, error)) (datasets.Part, error) {
	part := group[0]
	if part.Path = l.copies[key]; part.Path != "" {
		return part, nil
	}
	dir, err := os.MkdirTemp(l.scratch.Dir(), "copy")
	if err != nil {
		return part, err
	}
	part.Path = filepath.Join(dir, "file"+endings(part.Label))
	for _, file := range group {
		from, err := open(file)
		if err != nil {
			return part, datasets.Unreadable(file.Label, err)
		}
		if err := errors.Join(writeFile(part.Path+file.Journal, sourceReader{ctx, from, file.Label}), from.Close()); err != nil {
			return part, err
		}
	}
	if format, _ := part.Format(""); format == datasets.SQLite && len(group) > 1 { // a fault in it is met again when it is read
		if err := tabular.Replay(part); err != nil {
			return part, err
		}
	}
	l.copies[key] = part.Path
	return part, nil
}

// endings returns a name's last two extensions, as in .csv.gz, in characters that any file system takes.
func endings(name string) string {
	last := path.Ext(name)
	both := path.Ext(strings.TrimSuffix(name, last)) + last
	return strings.Map(func(r rune) rune {
		if r == '.' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' {
			return r
		}
		return '_'
	}, strings.ToLower(both[max(0, len(both)-20):]))
}

func writeFile(path string, from io.Reader) error {
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// sourceReader can be interrupted, and blames the source for a failure to read.
type sourceReader struct {
	ctx   context.Context
	from  io.Reader
	label string
}

func (r sourceReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = datasets.Unreadable(r.label, err)
	}
	return n, err
}
