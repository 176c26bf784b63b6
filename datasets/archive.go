package datasets

import (
	"archive/zip"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/candor/candor/catalog"
)

// Limits on the data files of one zip archive. Going past one is limitExceeded.
const (
	MaxUnpackedBytes = 4 << 30
	MaxArchiveFiles  = 10_000
)

// Archive is an open zip archive.
type Archive struct {
	// Listing has the data files, in order of Path, which is their place in the archive.
	Listing
	label  string
	reader *zip.ReadCloser
	files  map[string]*zip.File
}

// OpenArchive lists an archive's data files, or just the member that opts names.
func OpenArchive(part Part, opts Options) (*Archive, error) {
	reader, err := zip.OpenReader(part.Path)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name becomes a path
		return nil, catalog.Errorf(catalog.BadInput, "%s is not a whole zip archive", catalog.Quote(part.Label)).
			Fix("download or pack it again").Because(err)
	}
	a := &Archive{label: part.Label, reader: reader, files: map[string]*zip.File{}}
	if err := a.list(part, opts); err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	return a, nil
}

func (a *Archive) list(archive Part, opts Options) error {
	var names []string
	for _, f := range a.reader.File {
		name := memberName(f)
		if !f.Mode().IsRegular() || strings.HasSuffix(name, "/") {
			continue
		}
		if a.files[name] != nil {
			return catalog.Errorf(catalog.BadInput, "%s holds two files called %s", catalog.Quote(a.label), catalog.Quote(name)).
				Fix("pack it again, with one of them")
		}
		a.files[name], names = f, append(names, name)
	}
	slices.Sort(names)
	if opts.Member != "" && a.files[opts.Member] == nil {
		return catalog.Errorf(catalog.BadInput, "%s has no file %s", catalog.Quote(a.label), catalog.Quote(opts.Member)).
			Fix("give --member the path of one that it has").Suggest(opts.Member, slices.DeleteFunc(names, isHidden))
	}
	for _, name := range names {
		part, steps := a.part(archive, name), strings.Split(name, "/")
		switch format := formatNamed(name); {
		case slices.ContainsFunc(steps, isTableLog):
			return tableLog(part.Label)
		case name == opts.Member:
			a.add(archive, part)
		case isHidden(name):
		case format == Zip || part.Size == 0 || format == "" && opts.Format == "":
			a.Others = append(a.Others, part.Label)
		case opts.Member != "":
		case compressed.MatchString(name) && a.files[compressed.ReplaceAllString(name, "")] != nil:
			return packedTwice(part.Label)
		default:
			a.add(archive, part)
		}
	}
	if len(a.Parts) > 0 {
		return a.checkLimits()
	}
	if i := slices.IndexFunc(a.Others, isForeign); i >= 0 {
		return catalog.Errorf(catalog.BadInput, "%s is an %s file, which Candor does not read", catalog.Quote(a.Others[i]), extension(a.Others[i])).
			Fix("unpack it, and save it as xlsx, CSV or Parquet")
	}
	return catalog.Errorf(catalog.BadInput, "The archive %s holds no data files", catalog.Quote(a.label)).
		Fix("if their names have no usual extension, give --input-format; if they are archives, unpack it")
}

func (a *Archive) part(archive Part, name string) Part {
	part := Part{
		Path: name, Label: a.label + "/" + name, Modified: archive.Modified, Partition: archive.Partition,
		Size: int64(min(a.files[name].UncompressedSize64, MaxUnpackedBytes+1)),
	}
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		part.Partition = withPair(part.Partition, folder)
	}
	return part
}

// add lists a data file, and any journal beside it.
func (a *Archive) add(archive, part Part) {
	a.Parts = append(a.Parts, part)
	for _, suffix := range journalSuffixes {
		if a.files[part.Path+suffix] != nil {
			journal := a.part(archive, part.Path+suffix)
			journal.Journal = suffix
			a.Parts = append(a.Parts, journal)
		}
	}
}

// checkLimits goes by the sizes that the archive declares: archive/zip fails a file that outgrows its own.
func (a *Archive) checkLimits() error {
	var size int64
	for _, part := range a.Parts {
		size += part.Size
	}
	if size <= MaxUnpackedBytes && len(a.Parts) <= MaxArchiveFiles {
		return nil
	}
	return catalog.Errorf(catalog.LimitExceeded, "%s unpacks to more than 4 GB, or more than 10,000 data files", catalog.Quote(a.label)).
		Fix("if that is expected, unpack it and load its files")
}

// memberName reads a name as Windows may write it: with backslashes, and in its DOS code page.
func memberName(f *zip.File) string {
	name := f.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a character
	}
	return strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
}

func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool { return step != ".." && isMarker(step) })
}

// Open reads one of the archive's parts. Reading fails if its checksum is wrong.
func (a *Archive) Open(part Part) (io.ReadCloser, error) {
	const encrypted = 1
	f := a.files[part.Path]
	if f.Flags&encrypted != 0 {
		return nil, catalog.Errorf(catalog.BadInput, "%s has a password", catalog.Quote(part.Label)).Fix("unpack it first")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, catalog.Errorf(catalog.BadInput, "%s is packed by a method other than Deflate", catalog.Quote(part.Label)).
			Fix("unpack it first")
	}
	return r, err
}

// Close releases the archive's file.
func (a *Archive) Close() error { return a.reader.Close() }

// isWorkbook tells a workbook from other zip files. One that can't be opened is left to the workbook's reader.
func isWorkbook(file string) bool {
	reader, err := zip.OpenReader(file)
	if err != nil {
		return true
	}
	defer reader.Close()
	return slices.ContainsFunc(reader.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, "[Content_Types].xml") })
}
