package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// fieldsOf names the fields that have some kind in any table of the pile.
func (p *pile) fieldsOf(wanted func(catalog.Kind) bool) (names []string) {
	for _, t := range p.tables {
		for _, f := range t.fields {
			if wanted(f.Type.Kind) {
				names = append(names, f.Name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// refuseDoubt fails if a batch is too small to settle a spelling that the earlier ones did.
// As text, its dates or numbers would be spelled one way and theirs another.
func (p *pile) refuseDoubt(t *table) error {
	settled := p.fieldsOf(func(k catalog.Kind) bool { return k.Dated() || k.Numeric() })
	for _, n := range t.notices {
		if n.Code == catalog.KeptAsText && !strings.HasPrefix(n.Flag, "--type") && !lacks(settled, n.Field) {
			return catalog.Errorf(catalog.BadInput, "In %s, the values of %s can be read in more than one way", catalog.Quote(t.inputs[0].label), catalog.Quote(n.Field)).
				Fix("append it with %s, which later appends then keep", n.Flag)
		}
	}
	return nil
}

// untypeBlanks takes the type from each field that is text only for want of values.
func (l *loader) untypeBlanks(ctx context.Context, t *table) error {
	for i, f := range t.fields {
		filled := f.Type.Kind != catalog.String
		for n := 0; !filled && n < len(t.inputs); n++ {
			var err error
			if filled, err = l.anyRow(ctx, t.inputs[n], "("+t.inputs[n].values[i]+") IS NOT NULL"); err != nil {
				return err
			}
		}
		if !filled {
			t.fields[i].Type = catalog.Type{}
		}
	}
	return nil
}

// unite makes one table of the pile, whose inputs are theirs in order. The latest options apply to them all.
func (p *pile) unite(ctx context.Context, latest datasets.Options) (*table, error) {
	whole := &table{foreignKeys: p.tables[0].foreignKeys}
	var union datasets.Union
	var parts []parquetPart
	for _, t := range p.tables {
		opts := latest
		new(family).narrow(&opts, t)
		if err := t.apply(opts); err != nil {
			return nil, err
		}
		var names []string
		for _, f := range t.fields {
			names = append(names, f.Name)
		}
		label := t.inputs[0].label
		union.Begin(label)
		places, err := union.Add(names...)
		if err != nil {
			return nil, err
		}
		if union.End(label) != nil {
			return nil, catalog.Errorf(catalog.BadInput, "%s and %s have different columns, so they are not parts of one table", catalog.Quote(p.snap.Entity), catalog.Quote(label)).
				Fix("check its header, or load it under another name")
		}
		for _, in := range t.inputs {
			part := parquetPart{input: input{label: in.label, from: in.from, parts: in.parts}, leaves: map[int]leaf{}}
			for i, f := range t.fields {
				if f.Type.Kind != "" {
					part.leaves[places[i]] = leaf{value: value{fmt.Sprintf("CAST(%s AS %s)", in.values[i], sqlgen.Type(f.Type)), f.Type}}
				}
			}
			parts = append(parts, part)
		}
		for _, at := range t.keptTotals {
			whole.keptTotals = append(whole.keptTotals, whole.rows+at)
		}
		whole.rows, whole.notices = whole.rows+t.rows, mergeNotices(whole.notices, t.notices)
	}
	whole.notices = mergeNotices(whole.notices, union.Notices)
	for at, name := range union.Names {
		var forced catalog.Kind
		if latest.TypeOf(name) == catalog.String {
			forced = catalog.String
		}
		if err := p.addParquetField(ctx, whole, parts, at, name, forced); err != nil {
			return nil, err
		}
	}
	for _, part := range parts {
		whole.inputs = append(whole.inputs, part.input)
	}
	return whole, nil
}

// aboutTheCommit knows the notices that compare a snapshot with its neighbours, and so do not outlive it.
func aboutTheCommit(n catalog.Notice) bool {
	return n.Code == catalog.SchemaChanged ||
		slices.Contains([]catalog.NoticeKind{assumed.Backdated, assumed.SourceReplaced, assumed.NoLongerDropped, assumed.ForeignKeyUnused}, n.Kind)
}

// mergeNotices adds a batch's notices to those before it. Rows that were rejected, or
// otherwise counted, add up, so that the list does not grow with every batch.
func mergeNotices(all, more []catalog.Notice) []catalog.Notice {
	earlier := len(all)
	for _, n := range more {
		i := slices.IndexFunc(all[:earlier], func(have catalog.Notice) bool {
			return have.Code == n.Code && have.Kind == n.Kind && have.Field == n.Field && have.Flag == n.Flag && (have.Message == n.Message || n.Rows > 0)
		})
		switch {
		case i < 0:
			all = append(all, n)
		case n.Code == catalog.RowsRejected:
			all[i].Rows += n.Rows
			all[i].Message = message.Fact("%d rows of several batches could not be read and went unloaded", all[i].Rows).
				Fix("mend the files and refresh").String()
		case n.Rows > 0:
			all[i].Rows += n.Rows
			all[i].Message = fmt.Sprintf("%s That is of the latest batch with any; all of them have %d.", n.Message, all[i].Rows)
		}
	}
	return all
}
