package tabular

import (
	"cmp"
	"math"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

func (p *pass) readDelimited(format datasets.Format) error {
	lastLine, err := p.lastLineKept(p.countTextLines)
	if err != nil {
		return err
	}
	source, err := openText(p.ctx, p.part, p.opts.Encoding, p.advance)
	if err != nil {
		return err
	}
	defer source.Close()
	d := &delimited{source: source, line: 1, faultsBytes: p.opts.OnBadRow == datasets.Skip}
	d.quoting = quoting{noQuotes: p.opts.NoQuotes, backslash: p.opts.Escape == datasets.Backslash}
	if err := p.skipTop(func() (bool, error) { found, _, err := d.skipLine(); return found, err }); err != nil {
		return err
	}
	if err := p.settleSeparator(d, format); err != nil {
		return err
	}
	records := readAhead(d)
	err = (&grid{pass: p, from: records}).read(p.opts.SkipLines == nil, lastLine)
	records.close()
	// Text that is the file's own bytes, but for a UTF-8 byte-order mark, was not decoded.
	marked := source.read.bytes - d.bytes
	p.irregular = p.irregular || d.loose || d.backslash || source.compressed || source.converted || marked != 0 && marked != int64(len("\uFEFF"))
	return err
}

func (p *pass) settleSeparator(d *delimited, format datasets.Format) error {
	head, err := d.head()
	if err != nil {
		return err
	}
	d.separator, _ = p.opts.Separator()
	if declared := sepLine().FindSubmatch(head); declared != nil && len(declared[1]) == 1 {
		d.separator = cmp.Or(d.separator, declared[1][0])
		p.skipped(1, "", "that names the separator")
		_, _, err = d.skipLine()
	}
	if d.separator == 0 {
		if webPage().Match(head) {
			return catalog.Errorf(catalog.BadInput, "%s is HTML or XML, whatever its name", catalog.Quote(p.part.Label)).
				Fix("download it again, or open it in a spreadsheet and save it as xlsx or CSV")
		}
		var tied bool
		if d.separator, tied = chooseSeparator(head, format == datasets.TSV, d.quoting); tied {
			p.notify(catalog.Notice{
				Code: catalog.Assumed, Kind: assumed.SeparatorChosen, Flag: "--delimiter",
				Message: message.Fact("More than one separator fits, and %q was used", d.separator).
					Fix("if that is wrong, set --delimiter").String(),
			})
		}
	}
	p.separator = d.separator
	return err
}

// skipTop passes over the lines that --skip-lines counts.
func (p *pass) skipTop(skip func() (found bool, err error)) error {
	if p.opts.SkipLines == nil || *p.opts.SkipLines == 0 {
		return nil
	}
	for range *p.opts.SkipLines {
		if found, err := skip(); !found || err != nil {
			return err
		}
	}
	p.skipped(int64(*p.opts.SkipLines), "", "at the top, as asked")
	return nil
}

// lastLineKept returns the last line above those that --skip-footer counts.
func (p *pass) lastLineKept(countLines func() (int, error)) (int, error) {
	if p.opts.SkipFooter == nil || *p.opts.SkipFooter == 0 {
		return math.MaxInt, nil
	}
	lines, err := countLines()
	p.skipped(int64(*p.opts.SkipFooter), "", "at the end, as asked")
	return lines - *p.opts.SkipFooter, err
}

// countTextLines returns the number of the last line that has text.
func (p *pass) countTextLines() (last int, err error) {
	source, err := openText(p.ctx, p.part, p.opts.Encoding, func(int64) {})
	if err != nil {
		return 0, err
	}
	defer source.Close()
	for d := (&delimited{source: source}); ; {
		found, hadText, err := d.skipLine()
		if !found || err != nil {
			return last, err
		}
		if hadText {
			last = d.line
		}
	}
}
