package ingest

import (
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/datasets/tabular"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// parquetPart is a part's values, by their places among the source's columns.
type parquetPart struct {
	input
	leaves map[int]leaf
	// file is nil for rows that were already read.
	file *parquetFile
	// partition names the columns that the part's path gives.
	partition []string
}

// readTyped unites Parquet or Arrow parts by name, widening their types.
func (l *loader) readTyped(ctx context.Context, j *job, describe func(context.Context, datasets.Part) (*parquetFile, error)) (*table, error) {
	t, parts := new(table), make([]parquetPart, len(j.Parts))
	var union datasets.Union
	partitions := map[int][]string{}
	for n, part := range j.Parts {
		file, err := describe(ctx, part)
		if err != nil {
			return nil, err
		}
		union.Begin(part.Label)
		places, err := union.Add(file.names...)
		if err != nil {
			return nil, err
		}
		t.rows, parts[n] = t.rows+file.rows, parquetPart{input: input{label: part.Label, from: file.from}, leaves: map[int]leaf{}, file: file}
		for i, at := range places {
			parts[n].leaves[at] = file.leaves[i]
		}
		if places, err = union.AddPartition(part); err != nil {
			return nil, err
		}
		for i, at := range places {
			if at >= 0 {
				parts[n].partition = append(parts[n].partition, part.Partition[i].Key)
				partitions[at] = append(partitions[at], make([]string, len(parts)-len(partitions[at]))...)
				partitions[at][n] = part.Partition[i].Value
			}
		}
		if err := union.End(part.Label); err != nil {
			return nil, err
		}
	}
	judged := len(partitions) > 1 || len(partitions) == 1 && j.Options.SourceField == "" // a file's name is always text
	t.notices = append(j.Options.Ignored(datasets.Parquet, judged), union.Notices...)
	for at, name := range union.Names {
		if values := partitions[at]; values != nil {
			typ, spelled, notices := tabular.Judge(name, values, j.Options)
			t.notices = append(t.notices, notices...)
			for n, text := range spelled {
				if text != "" {
					parts[n].leaves[at] = leaf{value: value{sqlgen.Quote(text) + "::" + sqlgen.Type(typ), typ}}
				}
			}
		}
		readNulls(parts, at, j.Options.NullsOf(name))
		if err := l.readDates(ctx, parts, at, name, j.Options.DateFormatOf(name)); err != nil {
			return nil, err
		}
		if err := l.addParquetField(ctx, t, parts, at, name, j.Options.TypeOf(name)); err != nil {
			return nil, err
		}
	}
	t.inputs = joinAlike(parts, t.fields)
	return t, nil
}

// addParquetField gives a column one type in every part, and says what that costs.
func (l *loader) addParquetField(ctx context.Context, t *table, parts []parquetPart, at int, name string, forced catalog.Kind) error {
	if forced == datasets.Epoch || forced == datasets.EpochMillis {
		if err := l.readEpochs(ctx, parts, at, name, forced); err != nil {
			return err
		}
		forced = catalog.TimestampTZ
	}
	var typ catalog.Type
	for _, part := range parts {
		typ = widen(typ, part.leaves[at].typ)
	}
	notify := func(code catalog.NoticeCode, flag string, said message.Message) {
		if n := (catalog.Notice{Code: code, Field: name, Flag: flag, Message: said.String()}); !slices.Contains(t.notices, n) {
			t.notices = append(t.notices, n)
		}
	}
	switch {
	case forced == catalog.Decimal && typ.Kind != forced:
		typ = catalog.Type{Kind: forced, Precision: catalog.MaxDigits, Scale: 9}
	case forced != "" && typ.Kind != forced:
		typ = catalog.Type{Kind: forced, Nanos: typ.Nanos && forced.Dated() && forced != catalog.Date}
	case typ.Kind == "":
		typ.Kind = catalog.String
	}
	for n := range parts {
		leaf := parts[n].leaves[at]
		sql, changes := "NULL", ""
		if leaf.typ.Kind != "" {
			sql, changes = leaf.as(typ)
		}
		parts[n].values = append(parts[n].values, sql)
		settled := leaf.remark.kind == assumed.ZoneUnknown && forced != ""
		if n := leaf.remark.notice(name); n.Kind != "" && !settled && !slices.Contains(t.notices, n) {
			t.notices = append(t.notices, n)
		}
		if leaf.lost != "" {
			notify(catalog.PrecisionLost, "", message.Fact("%s %s", catalog.Quote(name), leaf.lost))
		}
		if forced == "" && typ.Kind == catalog.String && leaf.typ.Kind != "" && leaf.typ != typ {
			notify(catalog.KeptAsText, datasets.TypeFlag(name, "TYPE"),
				message.Fact("%s has types in different parts that no one type holds, so it is text", catalog.Quote(name)).
					Fix("to settle it, load again with --type"))
		}
		changed, err := l.anyRow(ctx, parts[n].input, changes)
		switch {
		case err != nil:
			return err
		case changed && typ.Kind == catalog.Float:
			notify(catalog.PrecisionLost, datasets.TypeFlag(name, catalog.String),
				message.Fact("%s became a float, which rounds some of its values", catalog.Quote(name)).
					Fix("to keep every digit, load it as a string with --type"))
		case changed:
			return catalog.Errorf(catalog.BadInput, "In %s, %s has values that do not fit the type %s",
				catalog.Quote(parts[n].label), catalog.Quote(name), typ.Kind).
				Fix("load it with %s", datasets.TypeFlag(name, catalog.String))
		}
	}
	t.fields = append(t.fields, catalog.StoredField{Name: name, Type: typ})
	return nil
}

// anyRow reports whether some row of an input passes a test. None passes an empty one.
func (l *loader) anyRow(ctx context.Context, in input, test string) (bool, error) {
	if test == "" {
		return false, nil
	}
	found, err := l.db.Query(ctx, fmt.Sprintf("SELECT 1 FROM %s WHERE %s LIMIT 1", in.from, test))
	if err != nil {
		return false, l.blame(ctx, in, err)
	}
	defer found.Release()
	return found.Rows() > 0, nil
}
