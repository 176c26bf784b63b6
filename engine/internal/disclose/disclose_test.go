package disclose_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plantest"
	"github.com/candor/candor/engine/result"
)

// Each file of testdata holds the cases of one rule. A case is a request, and after
// each => the answer to the next check: values parted by spaces, and rows by |.
// The first check of a filter is its tally: the rows that match, and then each count.
// "=> total 0" comes before them all, and is what the result's own statement found.
// "=> skipped" gives up on an optional check.
// "query in a" discloses the named result a, in place of the request itself.
func TestRules(t *testing.T) {
	plantest.Golden(t, func(t *testing.T, command, arguments string) string {
		parts := strings.Split(arguments, " =>")
		stage, request, _ := strings.Cut(strings.TrimPrefix(parts[0], "in "), "{")
		r, err := plantest.Bind(t, command, "{"+request)
		if err != nil {
			t.Errorf("%s: %v", parts[0], err)
			return "refused"
		}
		queries := append(slices.Clone(r.Stages), r.Query)
		d := disclose.Of(queries[slices.IndexFunc(queries, func(q *bind.Query) bool { return q.Name == strings.TrimSpace(stage) })])
		lines, err := runChecks(d, parts[1:])
		if err != nil {
			t.Errorf("%s: %v", arguments, err)
			return strings.Join(lines, "\n")
		}
		return strings.Join(append(lines, said(d)...), "\n")
	})
}

// longLine matches a line that nobody would read to its end, such as the conversion of text to a number.
var longLine = regexp.MustCompile(`(.{400}).+`)

// runChecks gives each check its answer, and spells the checks.
func runChecks(d *disclose.Disclosure, answers []string) (lines []string, err error) {
	var seen disclose.Observed
	var total int64
	if _, err := fmt.Sscanf(strings.Join(answers, "\n"), " total %d", &total); err == nil {
		seen.Total, answers = &total, answers[1:]
	}
	var p ir.Printer
	for check := range d.Checks(seen) {
		lines = append(lines, "check "+strings.ReplaceAll(longLine.ReplaceAllString(p.Select(check.Statement), "$1…"), "\n", "\n  "))
		if len(answers) == 0 {
			return lines, fmt.Errorf("no answer for %s", lines[len(lines)-1])
		}
		if check.Optional && strings.TrimSpace(answers[0]) == "skipped" {
			check.Skipped = true
		} else if check.Rows, err = rowsOf(answers[0], check.Statement); err != nil {
			return lines, err
		}
		answers = answers[1:]
	}
	if len(answers) > 0 {
		return lines, fmt.Errorf("no check asked for %q", answers)
	}
	return lines, nil
}

func rowsOf(answer string, statement ir.Select) ([][]catalog.Value, error) {
	var rows [][]catalog.Value
	for line := range strings.FieldsFuncSeq(strings.TrimSpace(answer), func(r rune) bool { return r == '|' }) {
		texts := strings.Fields(line)
		if len(texts) != len(statement.Values) {
			return nil, fmt.Errorf("%q is no row of %s", line, ir.Print(statement))
		}
		row := make([]catalog.Value, len(texts))
		for i, text := range texts {
			if text != "null" {
				row[i] = catalog.Value{Kind: statement.Kind(i), Text: text}
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// said spells the coverage and the notices.
func said(d *disclose.Disclosure) []string {
	var lines []string
	for _, c := range d.Coverage {
		lines = append(lines, fmt.Sprintf("%s runs from %s to %s", c.Field, c.Min.Text, c.Max.Text))
	}
	for _, n := range d.Notices {
		message := n.Message
		n.Message = ""
		carried, _ := result.Encode(n) // plain data always encodes
		lines = append(lines, strings.Replace(strings.TrimSpace(string(carried)), `,"message":""`, "", 1), "  "+message)
	}
	switch {
	case len(d.Notices) == 0:
		lines = append(lines, "quiet")
	case d.Incomplete:
		lines = append(lines, "not final")
	}
	return lines
}
