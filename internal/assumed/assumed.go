// Package assumed names the kinds of ingest's notice of that name. They are stored
// in manifests and shown to callers, so a kind never changes its name or meaning.
package assumed

// The layout of a file.
const (
	SeparatorChosen = "separatorChosen"
	HeaderLikeData  = "headerLikeData"
	HeaderJoined    = "headerJoined"
	QuoteJoinsLines = "quoteJoinsLines"
	LastRowKept     = "lastRowKept"
	SubtotalsKept   = "subtotalsKept"
	EmptyColumns    = "emptyColumns"
	SingleObject    = "singleObject"
	RecordsChosen   = "recordsChosen"
	FlagIgnored     = "flagIgnored"
	SkipIgnored     = "skipIgnored"
	UnsavedFormulas = "unsavedFormulas"
	MergedCells     = "mergedCells"
	StaleFormulas   = "staleFormulas"
	HiddenRows      = "hiddenRows"
	HiddenColumns   = "hiddenColumns"
)

// The values of a field.
const (
	NullMarkers     = "nullMarkers"
	DecimalCommas   = "decimalCommas"
	DecimalPoints   = "decimalPoints"
	ThousandsCommas = "thousandsCommas"
	UnitDropped     = "unitDropped"
	TwoDigitYears   = "twoDigitYears"
	ReadAsUTC       = "readAsUtc"
	DateSerials     = "dateSerials"
	DurationUnit    = "durationUnit"
	Periods         = "periods"
	ZoneUnknown     = "zoneUnknown"
)

// The parts of a source, and the loads before it.
const (
	MissingFromParts = "missingFromParts"
	FilesPassedOver  = "filesPassedOver"
	NoLongerDropped  = "noLongerDropped"
	Backdated        = "backdated"
	SourceReplaced   = "sourceReplaced"
	TablesPassedOver = "tablesPassedOver"
	ForeignKeyUnused = "foreignKeyUnused"
)
