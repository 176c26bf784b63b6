package result

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// The notices that a question can draw. Ingest's own are in package catalog.
const (
	EmptyEntity          catalog.NoticeCode = "emptyEntity"
	NoMatch              catalog.NoticeCode = "noMatch"
	ValueNotFound        catalog.NoticeCode = "valueNotFound"
	OutsideData          catalog.NoticeCode = "outsideData"
	PartialPeriod        catalog.NoticeCode = "partialPeriod"
	NullsNotCompared     catalog.NoticeCode = "nullsNotCompared"
	ComparedAsText       catalog.NoticeCode = "comparedAsText"
	UnmatchedRows        catalog.NoticeCode = "unmatchedRows"
	InferredRelationship catalog.NoticeCode = "inferredRelationship"
	RepeatedValues       catalog.NoticeCode = "repeatedValues"
	NotConverted         catalog.NoticeCode = "notConverted"
	NotAdditive          catalog.NoticeCode = "notAdditive"
	NewerSnapshot        catalog.NoticeCode = "newerSnapshot"
	ValueCut             catalog.NoticeCode = "valueCut"
	StartsAtFilter       catalog.NoticeCode = "startsAtFilter"
)

// The notices of named results, unions, expansions and the shapes of groups.
const (
	SkippedNulls   catalog.NoticeCode = "skippedNulls"
	TieCut         catalog.NoticeCode = "tieCut"
	TotalRows      catalog.NoticeCode = "totalRows"
	BucketsOmitted catalog.NoticeCode = "bucketsOmitted"
	Cycle          catalog.NoticeCode = "cycle"
	FieldAbsent    catalog.NoticeCode = "fieldAbsent"
	JoinUnused     catalog.NoticeCode = "joinUnused"
	PartlyCovered  catalog.NoticeCode = "partlyCovered"
	WidenedToText  catalog.NoticeCode = "widenedToText"
)

// Incomplete reports whether a notice says that the data is incomplete for the question.
func (n Notice) Incomplete() bool {
	return slices.Contains([]catalog.NoticeCode{OutsideData, PartialPeriod, catalog.RowsRejected, catalog.GapInData, catalog.PossiblyCut, SearchIncomplete}, n.Code)
}

// Notice is something that would mislead if it went unsaid.
type Notice struct {
	Code catalog.NoticeCode `json:"code"`
	Kind catalog.NoticeKind `json:"kind,omitempty"`
	// Message is one sentence that says what to do next.
	Message string `json:"message"`
	// Parts is Message as data, for Candor's own command line to word. It is no part of the API.
	Parts message.Message `json:"-"`

	// In names the entry of with that drew it, if the request itself did not.
	In           string `json:"in,omitempty"`
	Entity       string `json:"entity,omitempty"`
	Field        string `json:"field,omitempty"`
	Flag         string `json:"flag,omitempty"`
	Rows         int64  `json:"rows,omitempty"`
	SnapshotID   string `json:"snapshotId,omitempty"`
	Relationship string `json:"relationship,omitempty"`

	Conditions []ConditionCount `json:"conditions,omitempty"`
	// ConditionsCount is the full count, if there are too many to show.
	ConditionsCount int             `json:"conditionsCount,omitempty"`
	Value           *string         `json:"value,omitempty"`
	DidYouMean      []string        `json:"didYouMean,omitzero"`
	Min             *catalog.Value  `json:"min,omitempty"`
	Max             *catalog.Value  `json:"max,omitempty"`
	Buckets         []catalog.Value `json:"buckets,omitempty"`
	BucketsCount    int             `json:"bucketsCount,omitempty"`
	Fields          []string        `json:"fields,omitempty"`
	FieldsCount     int             `json:"fieldsCount,omitempty"`

	// Text is a caveat as it was written.
	Text string `json:"text,omitempty"`

	// These are for findings.
	Values       []string   `json:"values,omitempty"`
	Spellings    []Spelling `json:"spellings,omitempty"`
	Overlap      *bool      `json:"overlap,omitempty"`
	From         string     `json:"from,omitempty"`
	To           string     `json:"to,omitempty"`
	PreviousRows int64      `json:"previousRows,omitempty"`
	Fix          *Fix       `json:"fix,omitempty"`
}

// Spelling is one way in which a value is written, and the number of rows that have it.
type Spelling struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// Fix is what takes a finding out of an answer. Either part may be missing.
type Fix struct {
	// Filter is a formula to add to the filter of the rows at fault. For spellings, it takes the place of the condition.
	Filter string `json:"filter,omitempty"`
	// Config is a line to merge into candor.yaml.
	Config string `json:"config,omitempty"`
}

// ConditionCount is how many rows, or groups, one condition matches by itself.
type ConditionCount struct {
	Path string `json:"path"`
	// Formula is the condition, if it is part of one.
	Formula string `json:"formula,omitempty"`
	Matches int64  `json:"matches"`
}

// Noticed holds an answer's notices.
type Noticed struct {
	Notices []Notice `json:"notices"`
	// NoticesCount is the full count, if there are too many to show.
	NoticesCount int `json:"noticesCount,omitempty"`
}

// Notify adds a notice. Past [catalog.ListLimit] it is only counted, unless it is
// the first of its code: no kind of notice is ever crowded out.
func (n *Noticed) Notify(notice Notice) {
	count := max(n.NoticesCount, len(n.Notices)) + 1
	if notice.Message == "" {
		notice.Message = notice.Parts.String()
	}
	if len(n.Notices) < catalog.ListLimit || !slices.ContainsFunc(n.Notices, func(have Notice) bool { return have.Code == notice.Code }) {
		n.Notices = append(n.Notices, notice)
	}
	if count > len(n.Notices) {
		n.NoticesCount = count
	}
}
