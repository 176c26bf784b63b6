package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// readParquet describes each shape of part once. A statement costs more than the rows of a small part do.
func (l *loader) readParquet(ctx context.Context, j *job) (*table, error) {
	shapes, described := l.shapesOf(ctx, j.Parts), map[string]*parquetFile{}
	t, err := l.readTyped(ctx, j, func(ctx context.Context, part datasets.Part) (*parquetFile, error) {
		shape := shapes[part.Path]
		if shape == "" || described[shape] == nil {
			file, err := l.describeParquet(ctx, part)
			if err != nil {
				return nil, err
			}
			described[shape] = file
		}
		file := *described[shape]
		file.path, file.shape = part.Path, shape
		file.from = file.read([]string{part.Path})
		return &file, nil
	})
	if err != nil {
		return nil, err
	}
	for _, in := range t.inputs {
		counted, err := l.db.Query(ctx, "SELECT count(*) FROM "+in.from)
		if err != nil {
			return nil, l.blame(ctx, in, err)
		}
		t.rows += counted.Int(0, 0)
		counted.Release()
	}
	return t, nil
}

// shapesOf maps the paths of several parts to texts that are equal if their schemas and writers are.
// If any part can't be read it maps none, and describing each in turn finds which.
func (l *loader) shapesOf(ctx context.Context, parts []datasets.Part) map[string]string {
	if len(parts) == 1 {
		return nil
	}
	paths := "[" + joined(parts, func(p datasets.Part) string { return literalPath(p.Path) }) + "]"
	var writers map[string]writer
	var writersErr error
	var reading sync.WaitGroup
	reading.Go(func() { writers, writersErr = l.describeWriters(ctx, paths) })
	schemas, err := l.strings(ctx, `SELECT file_name, sha256(string_agg(json_array(name, type, type_length, repetition_type, num_children,
		converted_type, scale, precision, logical_type, duckdb_type), '' ORDER BY column_id)) FROM parquet_schema(`+paths+") GROUP BY 1", 2)
	if reading.Wait(); err != nil || writersErr != nil {
		return nil
	}
	shapes := map[string]string{}
	for _, row := range schemas {
		shapes[row[0]] = fmt.Sprint(row[1], writers[row[0]].spark, writers[row[0]].fields)
	}
	return shapes
}

// joinAlike makes one input of each run of parts that differ only in what their paths say.
func joinAlike(parts []parquetPart, fields []catalog.StoredField) (inputs []input) {
	for len(parts) > 0 {
		first, n := parts[0], 1
		for first.file.shape != "" && n < len(parts) && parts[n].file.shape == first.file.shape && slices.Equal(parts[n].partition, first.partition) {
			n++
		}
		inputs, parts = append(inputs, join(parts[:n], fields)), parts[n:]
	}
	return inputs
}

func join(run []parquetPart, fields []catalog.StoredField) input {
	if len(run) == 1 {
		return run[0].input
	}
	whole := input{label: run[0].label, values: slices.Clone(run[0].values)}
	var paths []string
	for _, part := range run {
		paths, whole.parts = append(paths, part.file.path), append(whole.parts, part.input)
	}
	whole.from = run[0].file.read(paths)
	for i, f := range fields {
		if slices.ContainsFunc(run, func(part parquetPart) bool { return part.values[i] != whole.values[i] }) {
			constants := joined(run, func(part parquetPart) string { return "CAST(" + part.values[i] + " AS " + sqlgen.Type(f.Type) + ")" })
			whole.values[i] = "([" + constants + "])[file_index::BIGINT + 1]"
		}
	}
	return whole
}

// blame is [unreadable] for an input, and finds the part at fault if it has several.
func (l *loader) blame(ctx context.Context, in input, err error) error {
	if fault := duck.Classify(err); fault != duck.OutOfMemory && fault != duck.Write {
		for _, part := range in.parts {
			if err := l.db.Exec(ctx, "SELECT max(hash("+strings.Join(part.values, ", ")+")) FROM "+part.from); err != nil {
				return unreadable(part.label, err)
			}
		}
	}
	return unreadable(in.label, err)
}
