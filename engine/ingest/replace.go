package ingest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// unitedID names the database that holds every row of a pile, replaced or not.
const unitedID = "united"

// replace takes from the united table each row whose key a later batch has. It
// returns how many rows of the last batch took the place of others.
func (p *pile) replace(ctx context.Context, j *job, t *table) (int64, error) {
	if p.key == nil {
		return 0, nil
	}
	key, err := keyColumns(t, p.key)
	if err != nil {
		return 0, err
	}
	batch, err := p.gather(ctx, j, t)
	if err != nil {
		return 0, err
	}
	all, keys := sqlgen.Table(unitedID), strings.Join(key, ", ")
	if err := p.checkKeys(ctx, key, batch); err != nil {
		return 0, err
	}
	latest := fmt.Sprintf("(SELECT %s, max(%s) AS latest FROM %s WHERE %[2]s >= %[4]d GROUP BY ALL)", keys, batch, all, p.keyedFrom)
	replaced := fmt.Sprintf("(SELECT old.rowid AS place, %s FROM %s AS old JOIN %s USING (%[1]s) WHERE %[4]s < latest)", keys, all, latest, batch)
	counts := []string{"count(*)", "count(DISTINCT (" + keys + "))"}
	for _, at := range t.keptTotals {
		counts = append(counts, fmt.Sprintf("count(*) FILTER (place < %d), count(*) FILTER (place = %[1]d)", at-1))
	}
	counted, err := p.db.Query(ctx, "SELECT "+strings.Join(counts, ", ")+" FROM "+replaced)
	if err != nil {
		return 0, err
	}
	defer counted.Release()
	var totals []int64
	for i, at := range t.keptTotals {
		if counted.Int(0, 3+2*i) == 0 {
			totals = append(totals, at-counted.Int(0, 2+2*i))
		}
	}
	in := input{label: t.inputs[len(t.inputs)-1].label, from: fmt.Sprintf("%s WHERE rowid NOT IN (SELECT place FROM %s) ORDER BY rowid", all, replaced)}
	for i := range t.fields {
		in.values = append(in.values, sqlgen.StoredColumn(i))
	}
	t.inputs, t.rows, t.keptTotals = []input{in}, t.rows-counted.Int(0, 0), totals
	return counted.Int(0, 1), nil
}

func keyColumns(t *table, key []string) (columns []string, err error) {
	var names []string
	for _, f := range t.fields {
		names = append(names, f.Name)
	}
	for _, name := range key {
		i := catalog.Match(names, func(name string) string { return name }, name)
		if i < 0 {
			return nil, catalog.Errorf(catalog.BadInput, "There is no field %s for --key", catalog.Quote(name)).Fix("use a name that the file has").Suggest(name, names)
		}
		columns = append(columns, sqlgen.StoredColumn(i))
	}
	return slices.Compact(slices.Sorted(slices.Values(columns))), nil
}

// gather stores the united table, and returns its extra column: each row's place in the pile.
func (p *pile) gather(ctx context.Context, j *job, t *table) (string, error) {
	dir, err := os.MkdirTemp(p.scratch.Dir(), unitedID)
	if err != nil {
		return "", err
	}
	if err := p.db.Create(ctx, unitedID, filepath.Join(dir, "data.duckdb")); err != nil {
		return "", err
	}
	p.attached = append(p.attached, unitedID)
	numbered := &table{fields: append(slices.Clone(t.fields), catalog.StoredField{Type: catalog.Type{Kind: catalog.Integer}})}
	for n, batch := range p.tables {
		for range batch.inputs {
			in := t.inputs[len(numbered.inputs)]
			in.values = append(slices.Clone(in.values), fmt.Sprint(n))
			numbered.inputs = append(numbered.inputs, in)
		}
	}
	return sqlgen.StoredColumn(len(t.fields)), p.fill(ctx, j, numbered, sqlgen.Table(unitedID))
}

// checkKeys fails if the key does not identify each row of each batch that has it.
func (p *pile) checkKeys(ctx context.Context, key []string, batch string) error {
	null := strings.Join(key, " IS NULL OR ") + " IS NULL"
	faults, err := p.db.Query(ctx, fmt.Sprintf("SELECT %s, (%s)::INTEGER FROM %s WHERE %[1]s >= %[4]d GROUP BY %[1]s, %[5]s HAVING count(*) > 1 OR %[2]s ORDER BY ALL LIMIT 1",
		batch, null, sqlgen.Table(unitedID), p.keyedFrom, strings.Join(key, ", ")))
	if err != nil {
		return err
	}
	defer faults.Release()
	if faults.Rows() == 0 {
		return nil
	}
	fault := []string{"several rows have the same", "a row has a null in its"}[faults.Int(0, 1)]
	return catalog.Errorf(catalog.BadInput, "In %s, %s key (%s)", catalog.Quote(p.tables[faults.Int(0, 0)].inputs[0].label), fault, joined(p.key, catalog.Quote)).
		Fix("mend the file, or use a --key that identifies each row")
}
