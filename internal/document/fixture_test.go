package document

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// held is a source with one result.
type held struct{ *result.Page }

func (h held) First(_ context.Context, _ query.Paged, n int) (*result.Page, error) {
	p := *h.Page
	p.Rows = p.Rows[:min(n, len(p.Rows))]
	p.Returned, p.Truncated = len(p.Rows), len(p.Rows) < len(h.Rows)
	return &p, nil
}

func (h held) Query(context.Context, query.Rows) (*result.Page, error) { return new(*h.Page), nil }

func (h held) Aggregate(context.Context, query.Groups) (*result.Page, error) {
	return new(*h.Page), nil
}

func (held) Findings(context.Context, string) (*result.Findings, error) {
	return new(result.Findings), nil
}

func (held) Pin(ctx context.Context) (context.Context, error) { return ctx, nil }

const null = "\x00null"

// pageOf makes a result. A column is "kind name".
func pageOf(columns []string, rows ...[]string) *result.Page {
	p := &result.Page{Envelope: result.Envelope{
		Entity: "sales", Paging: result.Paging{Total: int64(len(rows)), Returned: len(rows)}, Applied: []byte("{}"),
		Population: result.Population{EntityRows: int64(len(rows)), MatchedRows: int64(len(rows))},
		Freshness:  []result.Freshness{{Entity: "sales", SnapshotID: "7f3a9c1e52d0", SnapshotAt: time.Date(2025, 3, 1, 6, 0, 7, 0, time.UTC)}},
	}}
	for _, column := range columns {
		kind, name, _ := strings.Cut(column, " ")
		p.Columns = append(p.Columns, result.Column{Name: name, Kind: catalog.Kind(kind)})
	}
	for _, texts := range rows {
		row := result.Row{Values: make([]catalog.Value, len(texts))}
		for i, text := range texts {
			if text != null {
				row.Values[i] = catalog.Value{Kind: p.Columns[i].Kind, Text: text}
			}
		}
		p.Rows = append(p.Rows, row)
	}
	return p
}

// groupsOf makes the answer to a request for subtotals, in which a key that is "*" is rolled up.
func groupsOf(keys int, columns []string, rows ...[]string) (query.Groups, *result.Page) {
	p, req := pageOf(columns, rows...), query.Groups{}
	p.Notes = []string{result.RowsNote, result.SubtotalNote}
	for _, c := range p.Columns[:keys] {
		req.GroupBy = append(req.GroupBy, query.Group{Field: c.Name})
	}
	for n := range p.Rows {
		row := &p.Rows[n]
		row.Notes = []catalog.Value{{Kind: catalog.Integer, Text: "1"}, {}}
		var rolledUp []string
		for i, value := range row.Values {
			if value.Text == "*" {
				row.Values[i], row.Absent, rolledUp = catalog.Value{}, append(row.Absent, i), append(rolledUp, p.Columns[i].Name)
			}
		}
		if rolledUp != nil {
			names, _ := result.Encode(rolledUp)
			row.Notes[1], req.Subtotals = catalog.Value{Kind: catalog.JSON, Text: string(names)}, true
		}
	}
	return req, p
}

func ask(t *testing.T, req query.Paged, p *result.Page, rows int) *Answer {
	t.Helper()
	a, err := Ask(t.Context(), held{p}, Question{Request: req}, rows)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func written(t *testing.T, title string, answers ...*Answer) string {
	t.Helper()
	var b strings.Builder
	if err := WritePage(&b, title, answers...); err != nil {
		t.Fatal(err)
	}
	return b.String()
}
