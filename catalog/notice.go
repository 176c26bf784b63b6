package catalog

// NoticeCode names something that a reader of an answer needs to know.
type NoticeCode string

// The notices that ingest leaves with a snapshot. They never quote a cell.
const (
	LinesSkipped  NoticeCode = "linesSkipped"
	KeptAsText    NoticeCode = "keptAsText"
	Assumed       NoticeCode = "assumed"
	Renamed       NoticeCode = "renamed"
	PrecisionLost NoticeCode = "precisionLost"
	SchemaChanged NoticeCode = "schemaChanged"
	RowsRejected  NoticeCode = "rowsRejected"
)

// NoticeKind tells apart the notices of one code. Only [Assumed] has kinds, which docs/ingest.md lists.
type NoticeKind string

// Notice is something that ingest skipped, assumed or could not settle.
type Notice struct {
	Code NoticeCode `json:"code"`
	Kind NoticeKind `json:"kind,omitempty"`
	// Message is one sentence. It names no field but Field.
	Message string `json:"message"`
	Field   string `json:"field,omitempty"`
	// Flag is the ingest flag that settles the matter.
	Flag string `json:"flag,omitempty"`
	// Rows counts the rows, lines or values concerned.
	Rows int64 `json:"rows,omitempty"`
}
