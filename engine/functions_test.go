package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/golden"
)

// runFormulas checks a file whose cases are "> entity formula", or "> entity@zone formula". It shows the
// formula's value in each row, with the reason for a null and the nulls skipped. Any other case is a whole request.
func (f *fixture) runFormulas(name string) {
	golden.Run(f.t, "testdata/responses/"+name, func(command, text string) string {
		if tools[command] != "" {
			r := f.try(command, text)
			return strings.TrimSpace(summary(r) + r.items())
		}
		entity, zone, zoned := strings.Cut(command, "@")
		request := with(with(`{"fields":["v"]}`, "entity", entity), "compute", []map[string]string{{"as": "v", "formula": text}})
		if zoned {
			request = with(request, "timeZone", zone)
		}
		r := f.try("query", request)
		var cells []string
		for _, item := range r.Items {
			cells = append(cells, f.cell(item))
		}
		return strings.TrimSpace(summary(r) + strings.Join(cells, " "))
	})
}

// summary returns a reply's error, or its notices, a line each.
func summary(r reply) string {
	if r.Error != nil {
		return fmt.Sprintf("%s at %d: %s\n%s", r.Error.Code, r.Error.Position, r.Error.Message, strings.Join(r.Error.Allowed, "  "))
	}
	var lines string
	for _, n := range r.Notices {
		lines += string(n.Code) + ": " + n.Message + "\n"
	}
	return lines
}

func (f *fixture) cell(item []byte) string {
	var row struct {
		V       json.RawMessage
		Why     struct{ V string } `json:"_nullBecause"`
		Skipped struct{ V int }    `json:"_skippedNulls"`
	}
	check(f.t, json.Unmarshal(item, &row))
	cell := string(row.V)
	if row.Why.V != "" {
		cell += ":" + row.Why.V
	}
	if row.Skipped.V > 0 {
		cell += fmt.Sprintf("(skipped %d)", row.Skipped.V)
	}
	return cell
}

func TestFunctionsOfNumbers(t *testing.T) {
	newFixture(t).parquet("edges", `SELECT * FROM (VALUES
		(-9223372036854775808, -9.5::DECIMAL(2,1), 'NaN'::DOUBLE, '-0.99999999999999999999999999999999999999'::DECIMAL(38,38), 1e308::DOUBLE),
		(9223372036854775807, 9.5, 'Infinity', '0.5', -1e308),
		(0, 0, '-Infinity', '0', 1e-320),
		(-1, -0.5, -0.5, NULL, 0),
		(NULL, NULL, 4, NULL, NULL)) AS t(n, d, f, fine, huge)`).
		csv("pairs", "g,x,y\na,1,2\na,2,4\na,3,6\nb,0.1,1\nb,0.1,2\nc,5,5\nd,1,\n").
		runFormulas("numbers.txt")
}

func TestFunctionsOfTimes(t *testing.T) {
	newFixture(t).parquet("ends", `SELECT * FROM (VALUES
		(DATE '0001-01-01', TIMESTAMP_NS '1969-12-31 23:59:59.999999999', -9223372036854775808, '31/01/2025'),
		('2024-01-31', '2024-01-31 10:00:00.000000001', 1, ' 1/2/2025 '),
		('2024-02-29', '2261-12-31 00:00:00', -12, '1/2/25'),
		('9999-12-31', '1678-01-01 00:00:00', 9223372036854775807, '30/02/2025'),
		(NULL, NULL, NULL, 'epoch')) AS t(d, ns, n, written)`).
		parquet("far", `SELECT * FROM (VALUES (DATE '5877000-01-01', TIMESTAMP '294000-01-01'), ('5881580-07-10', '294247-01-09')) AS far(d, t)`).
		// In New York: the days before a skipped and a repeated hour, both of the repeated ones, and the day after.
		csv("changes", "t\n2025-03-08T02:30:00-05:00\n2025-03-08T12:00:00-05:00\n2025-11-01T01:30:00-04:00\n"+
			"2025-11-02T01:30:00-04:00\n2025-11-02T01:30:00-05:00\n2025-11-03T01:30:00-05:00\n").
		csv("sample", sampleCSV, "orders", ordersCSV).
		runFormulas("times.txt")
}

func TestFunctionsOfWindows(t *testing.T) {
	newFixture(t).csv("sample", sampleCSV, "orders", ordersCSV, "steps", "i,g,x\n1,a,10\n2,a,\n3,b,0\n4,a,10\n5,b,-5\n6,,20\n").
		runFormulas("windows.txt")
}

func TestFunctionsOfOtherLanguages(t *testing.T) {
	newFixture(t).csv("orders", ordersCSV).runFormulas("habits.txt")
}
