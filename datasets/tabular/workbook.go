package tabular

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/candor/candor/catalog"
)

// workbook is an xlsx archive. Its parts are found by their relationships, whatever
// their names. They are decoded here because excelize's row reader discards errors,
// so that a damaged part reads as empty cells.
type workbook struct {
	*zip.ReadCloser
	label string
	links []link
	about struct {
		Sheets []struct {
			Name string `xml:"name,attr"`
			Link string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool   `xml:"fullCalcOnLoad,attr"`
			Mode   string `xml:"calcMode,attr"`
		} `xml:"calcPr"`
	}
}

// link is a relationship from one part to another.
type link struct {
	ID           string `xml:"Id,attr"`
	Type, Target string `xml:",attr"`
}

func openWorkbook(file, label string) (*workbook, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, notWorkbook(label, err)
	}
	b := &workbook{ReadCloser: archive, label: label}
	if err := b.readAbout(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func notWorkbook(label string, cause error) error {
	return catalog.Errorf(catalog.BadInput, "%s is not a readable xlsx workbook", catalog.Quote(label)).
		Fix("unpack it if it is an archive, or save it again as xlsx, without a password").Because(cause)
}

func (b *workbook) readAbout() error {
	_ = b.readLinks("") // without them, the usual name is tried
	main := b.partFor("officeDocument", "xl/workbook.xml")
	if path.Ext(main) == ".bin" || b.find(main) == nil {
		return notWorkbook(b.label, fs.ErrNotExist)
	}
	if err := b.decode(main, &b.about); err != nil {
		return err
	}
	if len(b.about.Sheets) == 0 {
		return notWorkbook(b.label, fs.ErrNotExist)
	}
	return b.readLinks(main)
}

// readLinks reads the links from a part, or from the archive itself, and makes their targets whole paths.
func (b *workbook) readLinks(from string) error {
	var listed struct{ Relationship []link }
	dir, name := path.Split(from)
	err := b.decode(dir+"_rels/"+name+".rels", &listed)
	b.links = listed.Relationship
	for i, l := range b.links {
		target := strings.ReplaceAll(l.Target, `\`, "/")
		if !path.IsAbs(target) {
			target = path.Join("/", dir, target)
		}
		b.links[i].Target = path.Clean(target)[1:]
	}
	return err
}

// partFor names the part that has a role, such as styles, or gives "" if there is none.
func (b *workbook) partFor(role, usual string) string {
	if i := slices.IndexFunc(b.links, func(l link) bool { return path.Base(l.Type) == role }); i >= 0 && b.find(b.links[i].Target) != nil {
		return b.links[i].Target
	}
	if b.find(usual) != nil {
		return usual
	}
	return ""
}

func (b *workbook) sheetNames() (names []string) {
	for _, s := range b.about.Sheets {
		names = append(names, s.Name)
	}
	return names
}

func (b *workbook) sheetPart(name string) string {
	id := b.about.Sheets[slices.Index(b.sheetNames(), name)].Link
	if i := slices.IndexFunc(b.links, func(l link) bool { return l.ID == id }); i >= 0 {
		return b.links[i].Target
	}
	return name
}

// find returns a part, or nil. Names have no letter case, and may be escaped as URLs.
func (b *workbook) find(part string) *zip.File {
	unescaped, _ := url.PathUnescape(part)
	for _, f := range b.File {
		name := strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "/")
		if name != "" && (strings.EqualFold(name, part) || strings.EqualFold(name, unescaped)) {
			return f
		}
	}
	return nil
}

func (b *workbook) open(part string) (*xml.Decoder, io.Closer, error) {
	f := b.find(part)
	if f == nil {
		return nil, nil, b.damaged(part, errors.New("it is missing"))
	}
	r, err := f.Open()
	if err != nil {
		return nil, nil, b.damaged(part, err)
	}
	dec := xml.NewDecoder(r)
	dec.CharsetReader = charset.NewReaderLabel
	return dec, r, nil
}

func (b *workbook) decode(part string, into any) error {
	dec, r, err := b.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	return b.damaged(part, dec.Decode(into))
}

// damaged blames a part for an error, if there is one.
func (b *workbook) damaged(part string, err error) error {
	if err == nil {
		return nil
	}
	reason := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		reason = syntax.Msg
	}
	return catalog.Errorf(catalog.BadInput, "In %s, the part %s is damaged (%s)",
		catalog.Quote(b.label), catalog.Quote(part), catalog.Shorten(reason, 100)).
		Fix("export it again, or let a spreadsheet repair it and save it").Because(err)
}
