package catalog

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Snapshot is the manifest of one load of an entity. Its JSON is a stored
// format: add to it, but never change what a key means.
type Snapshot struct {
	ID     string `json:"id"`
	Entity string `json:"entity"`
	// Generation is the commit that published the snapshot.
	Generation  int64  `json:"generation"`
	Description string `json:"description,omitempty"`

	// SnapshotAt is the time the data is as of, and Basis how that is known.
	SnapshotAt time.Time `json:"snapshotAt"`
	Basis      Basis     `json:"snapshotAtBasis"`
	IngestedAt time.Time `json:"ingestedAt"`

	Rows int64 `json:"rows"`
	// Fields are in source order. Field i is stored as column c<i>, so no name
	// from a file is ever an SQL identifier.
	Fields []StoredField `json:"fields"`
	// DeclaredKey is the key that the configuration named at the time, if any.
	DeclaredKey *KeyCheck `json:"declaredKey,omitempty"`
	Notices     []Notice  `json:"notices,omitempty"`
	// Findings has an entry for each set of fields that a built-in role saw at the time.
	Findings []RowFindings `json:"findings,omitempty"`
	// PreviousRows, if not nil, counts those of the snapshot that this one replaced.
	PreviousRows *int64 `json:"previousRows,omitempty"`
	// Appended is nil unless an append made the snapshot.
	Appended *Appended `json:"appended,omitempty"`
	// KeptTotals are the places in source order, from 1, of the rows that ended a part and were kept though they looked like totals.
	KeptTotals []int64 `json:"keptTotals,omitempty"`

	// Classes holds every field that the entity has had up to this snapshot, with
	// the strictest class that ingest has found for it.
	Classes map[string]Sensitivity `json:"classes"`
	// Links are those between this snapshot and any no newer than itself.
	Links []Link `json:"links,omitempty"`
	// ForeignKeys are those that the source declares.
	ForeignKeys []ForeignKey `json:"foreignKeys,omitempty"`

	Source Source      `json:"source"`
	Data   Fingerprint `json:"data"`
}

// Appended counts the rows of a batch that were new, and the old rows that the others replaced.
type Appended struct {
	Added    int64 `json:"added"`
	Replaced int64 `json:"replaced"`
}

// Basis says how a snapshot's time is known.
type Basis string

// The bases, most trustworthy first.
const (
	Declared     Basis = "declared"
	FileModified Basis = "fileModified"
	Ingested     Basis = "ingested"
)

// StoredField is a field as ingest left it.
type StoredField struct {
	Name    string   `json:"name"`
	Type    Type     `json:"type"`
	Profile *Profile `json:"profile"`
	// Findings is nil if they were not looked for.
	Findings *FieldFindings `json:"findings,omitempty"`
}

// Profile summarizes a field's values. Values are spelled as [Value.Text].
type Profile struct {
	Nulls int64 `json:"nulls"`
	// NaNs counts a float field's NaN values, which Min and Max pass over.
	NaNs int64 `json:"nans,omitempty"`
	// Min and Max are nil if the kind has no order, or the field no values.
	Min *string `json:"min,omitempty"`
	Max *string `json:"max,omitempty"`
	// Quantum, if not 0, is a power of two of which each of a float field's values is a multiple.
	Quantum float64 `json:"quantum,omitempty"`
	// Distinct counts different non-null values.
	Distinct      int64 `json:"distinct"`
	DistinctExact bool  `json:"distinctExact"`
	// Top holds the commonest values with exact counts, commonest first. It is
	// nil if they were not counted.
	Top []Frequency `json:"top,omitempty"`
	// Histogram counts a number's or date's values in equal steps from Min to Max.
	Histogram []int64 `json:"histogram,omitempty"`
	// Unique means that no non-null value occurs twice. It is always verified.
	Unique bool `json:"unique,omitempty"`
	// Cut means that some text in Min, Max or Top was too long to keep whole.
	Cut bool `json:"cut,omitempty"`
}

// Complete reports whether Top holds every value of the field, whole.
func (p *Profile) Complete() bool {
	return p.DistinctExact && int64(len(p.Top)) == p.Distinct && !p.Cut
}

// Frequency is a value and the number of rows that hold it.
type Frequency struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// KeyCheck records whether some fields, together, identify every row.
type KeyCheck struct {
	Fields []string `json:"fields"`
	Unique bool     `json:"unique"`
}

// Link is what a commit measured of a to-one relationship between two snapshots.
type Link struct {
	From LinkEnd `json:"from"`
	To   LinkEnd `json:"to"`
	// Inferred means that names and values suggest it, whether or not it was declared.
	Inferred bool `json:"inferred,omitempty"`
	// Declared means that it is a foreign key of the source.
	Declared bool `json:"declared,omitempty"`
	LinkFacts
}

// ForeignKey says that some fields refer to the columns of a table in the same database.
type ForeignKey struct {
	Fields  []string `json:"fields"`
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
}

// LinkEnd is some fields of a snapshot.
type LinkEnd struct {
	Entity     string   `json:"entity"`
	SnapshotID string   `json:"snapshotId"`
	Fields     []string `json:"fields"`
}

// LinkFacts say how rows pair up.
type LinkFacts struct {
	// Unique means that no two target rows share a key.
	Unique bool `json:"unique"`
	// Orphans counts the rows that have a key and no partner.
	Orphans int64 `json:"orphans"`
	// Covers means that every target row is known to be some row's partner.
	Covers bool `json:"covers,omitempty"`
}

// Source records what was loaded and how, well enough to load it again.
type Source struct {
	// Paths are the absolute files or folders that were named. Standard input
	// and generated data have none.
	Paths []string `json:"paths,omitempty"`
	// Files are the parts that were read.
	Files []SourceFile `json:"files,omitempty"`
	// Options are the reading options, in the loader's own form.
	Options json.RawMessage `json:"options,omitempty"`
	// Batches, if rows have been appended, are the first load and each append, in order.
	// Paths is then empty, so that a release that knows no batches loads none of them
	// again in place of the whole. Files are those of all, and Options those of the last.
	Batches []Batch `json:"batches,omitempty"`
}

// Batch is one of the loads that make up an entity. That of a stream has one file, with no path.
type Batch struct {
	Source
	// Key, if not empty, is the fields by which its rows replaced earlier ones.
	Key []string `json:"key,omitempty"`
}

// Loads returns the source's batches, or else itself as the only one.
func (s Source) Loads() []Batch {
	if len(s.Batches) == 0 {
		return []Batch{{Source: s}}
	}
	return s.Batches
}

// Watched returns the loads whose files can still be compared with what was read:
// not that of a stream, nor one whose paths were used again for a later batch.
func (s Source) Watched() (watched []Source) {
	later := map[string]bool{}
	for _, load := range slices.Backward(s.Loads()) {
		if paths := strings.Join(load.Paths, "\x00"); paths != "" && !later[paths] {
			watched, later[paths] = append(watched, load.Source), true
		}
	}
	slices.Reverse(watched)
	return watched
}

// SourceFile is one part of a source, as it was when read.
type SourceFile struct {
	Path     string    `json:"path"`
	Modified time.Time `json:"modified"`
	Fingerprint
}

// Fingerprint identifies a file's contents.
type Fingerprint struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}
