// Package findings looks for facts about a relation that could mislead. It only
// reads, so it serves both ingest and an entity that a role sees in part.
//
// Each rule has a file, and its cases are in the file of that name in testdata. A
// rule asks the profile first, and reads only the fields that this leaves in doubt.
// No name or text from the data becomes SQL text.
package findings

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/profile"
)

// Table is some rows to examine. It is not safe for concurrent use.
type Table struct {
	// Source has a column rowid, which is each row's place in the snapshot, from 0.
	Source profile.Source
	Rows   int64
	// Narrowed means that some of the snapshot's rows are left out.
	Narrowed bool

	// extras holds what extraRows has counted, by statement: two rules and two roles ask alike.
	extras map[string]int64
}

// Field is a column of a table, with the profile of the table's rows.
type Field struct {
	Name, SQL string
	Type      catalog.Type
	*catalog.Profile
	// Values is every value, if they happen to be known. It spares scans, and changes no finding.
	Values []catalog.Frequency

	findings *catalog.FieldFindings
	// nameWords is filled at first need.
	nameWords []string
	// labelsSought means that labelsTotals is known, for one role and so for the next.
	labelsSought, labelsTotals bool
}

// Known is what the configuration and the load say of a table.
type Known struct {
	Entity string
	// Key is the declared key. KeyCheck, if not nil, is what was verified of some key on these rows.
	Key      []string
	KeyCheck *catalog.KeyCheck
	// KeptTotals is [catalog.Snapshot.KeptTotals].
	KeptTotals []int64
}

// OfFields returns what each field shows by itself.
func (t *Table) OfFields(ctx context.Context, fields []*Field) ([]*catalog.FieldFindings, error) {
	found := make([]*catalog.FieldFindings, len(fields))
	for i, f := range fields {
		f.findings = new(catalog.FieldFindings)
		found[i] = f.findings
	}
	for _, rule := range []func(context.Context, []*Field) error{t.dates, t.textPlaceholders, t.numberPlaceholders, t.spellingVariants, t.dominantValues} {
		if err := rule(ctx, fields); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// OfRows returns what some fields show together. It reads no others.
func (t *Table) OfRows(ctx context.Context, fields []*Field, known Known) ([]catalog.Finding, error) {
	totals, err := t.totalRows(ctx, fields, known.KeptTotals)
	if err != nil {
		return nil, err
	}
	rows, err := t.duplicateRows(ctx, fields, known)
	if err != nil {
		return nil, err
	}
	key, err := t.duplicateKey(ctx, fields, known, rows)
	if err != nil {
		return nil, err
	}
	units, err := t.mixedUnits(ctx, fields)
	return slices.Concat(totals, rows, key, units), err
}

// every returns all of a field's values, if the profile or the load has them.
func (f *Field) every() (values []catalog.Frequency, known bool) {
	if f.Complete() {
		return f.Top, true
	}
	return f.Values, f.Values != nil
}

func (f *Field) add(found catalog.Finding) {
	found.Field = f.Name
	f.findings.Found = append(f.findings.Found, found)
}

func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
