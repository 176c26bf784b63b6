package pager

import (
	"slices"
	"sort"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// Place returns the paging of a page of returned items. next is the token of the
// page itself, to be moved past them.
func Place(next Token, total int64, returned int, cut result.Cut) result.Paging {
	paging := result.Paging{Total: total, Offset: next.Offset, Returned: returned}
	if next.Offset += int64(returned); next.Offset < total {
		token := next.String()
		paging.Truncated, paging.TruncatedBy, paging.NextPageToken = true, &cut, &token
	}
	return paging
}

// Widest returns a paging at least as long, in JSON, as any of that total.
func Widest(total int64) result.Paging {
	paging := Place(Token{Minute: 1}, 1, 0, result.ByResponseBytes)
	paging.Total, paging.Offset, paging.Returned = total, total, int(total)
	return paging
}

// Size returns the bytes that part of an answer takes.
func Size(part any) int {
	text, _ := result.Encode(part) // a failure shows when the whole answer is encoded
	return len(text)
}

// Fit returns how many of n list items fit in room bytes.
func Fit(room, n int, sizeOf func(i int) int) int {
	for i := range n {
		if room -= sizeOf(i) + min(i, len(",")); room < 0 {
			return i
		}
	}
	return n
}

// Fill adds up to n rows to a page, keeping it within budget. The page always
// advances: if the first row is too large alone, its long values are cut.
func Fill(page *result.Page, budget, n int, rowAt func(i int) result.Row) error {
	var rows []result.Row
	var buf []byte
	fitting := Fit(budget-Size(page), n, func(i int) int {
		rows = append(rows, rowAt(i))
		buf = page.AppendRow(buf[:0], rows[i])
		return len(buf)
	})
	if page.Rows = rows[:fitting]; fitting > 0 || n == 0 && Size(page) <= budget {
		return nil
	}
	if n > 0 {
		// Find the longest cut at which the row fits, notices and all.
		tooLong := sort.Search(budget, func(extra int) bool { return Size(withCutRow(*page, rows[0], shortestCut+extra)) > budget })
		if tooLong > 0 {
			*page = *withCutRow(*page, rows[0], shortestCut+tooLong-1)
			return nil
		}
	}
	if Size(page.Notices) > budget/2 {
		return catalog.Errorf(catalog.LimitExceeded, "This answer and its notices are more than the %d bytes that a response may have", budget).
			Fix("ask about fewer fields at once, or raise limits.maxResponseBytes in candor.yaml")
	}
	return catalog.Errorf(catalog.LimitExceeded, "Even one row is more than the %d bytes that a response may have", budget).
		Fix("name fewer fields").At("fields")
}

// shortestCut is the fewest characters that are still worth showing.
const shortestCut = 24

// withCutRow returns the page with one row, whose text is cut to limit characters.
func withCutRow(page result.Page, row result.Row, limit int) *result.Page {
	row.Values, page.Notices = slices.Clone(row.Values), slices.Clone(page.Notices)
	for i, value := range row.Values {
		cuttable := value.Kind == catalog.String || value.Kind == catalog.Binary || value.Kind == catalog.JSON
		if short := catalog.Shorten(value.Text, limit); cuttable && short != value.Text {
			// Part of a JSON document or of base64 is neither, so it goes as text.
			row.Values[i] = catalog.Value{Kind: catalog.String, Text: short}
			name := page.Columns[i].Name
			page.Notify(result.Notice{
				Code: result.ValueCut, Field: name,
				Parts: message.Fact("%s was cut from %d bytes to fit the response", catalog.Quote(name), len(value.Text)).
					Fix("ask for fewer fields to see more of it"),
			})
		}
	}
	page.Rows = []result.Row{row}
	return &page
}
