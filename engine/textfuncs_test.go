package engine

import (
	"fmt"
	"strings"
	"testing"
)

func TestTextConversionAndJSONFunctions(t *testing.T) {
	newFixture(t).parquet("words", `SELECT * FROM (VALUES
		(' Crème  BRÛLÉE' || chr(160), ' ', 2), ('a,b,,c', ',', -1), ('', '', 0), ('Łß' || chr(0) || 'e' || chr(769), '', 4),
		('a"\b', NULL, 9223372036854775807), (NULL, 'x', NULL)) AS t(t, part, n)`).
		parquet("numerals", `SELECT unnest(['12', ' -1.75' || chr(160), '+.5', '-.5', '5.', '1.5E3', '-125e-2', '1e-10', '0.1234567890',
		'0.00000000000000000000000000000000000000000000001e47', '-9223372036854775808.9', '9223372036854775808',
		'99999999999999999999999999999999999999.5', '1e999', '0e999', '0x10', '1_000', '1,000', '', '.', 'NaN', '-Infinity', 'inf', NULL]) AS t`).
		parquet("floats", `SELECT unnest(['0', '-0.0', '1.005', '-2.9', '100', '0.30000000000000004', '-1.5e-5', '1e-6', '9.9e-7', '1e15',
		'9007199254740992', '-9.1e15', '1e16', '1.234567890123456e18', '1e300', '5e-324', 'nan', '-inf', NULL])::DOUBLE AS f`).
		parquet("moments", `SELECT unnest(['2025-03-02', ' 2025-03-02 17:45 ', '2025-03-02T17:45:00.123456000', '1969-12-31T23:59:59.9999999',
		'2025-03-02T02:00:00Z', '2025-03-02T23:45-05:30', '2025-03-02 00:00:00.5+0230', '2025-03-02T00:00:00+02', '2025-02-30', '0000-01-01',
		'2025-03-02T24:00:00', '2025-3-2', '2025-03-02 junk', 'infinity', NULL]) AS t`).
		parquet("edges", `SELECT * FROM (VALUES
		(9007199254740993, 12345678901234567890.123456789::DECIMAL(38,9), -0.5::DECIMAL(1,1), 'NaN'::DOUBLE,
		 TIMESTAMP_NS '1969-12-31 23:59:59.999999999', TIMESTAMPTZ '2025-11-02 03:30:00.25+00', DATE '0001-01-01', TIME '17:45:00.5',
		 '\x00\xFF'::BLOB, [1, 9007199254740993], true),
		(-7, -2.55, 0, 5, '2025-03-02 00:00:00', '1800-01-01 12:00:00+00', '9999-12-31', '00:00:00', '', [], false),
		(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) AS t(n, d, part, f, ts, tz, day, clock, bytes, ids, flag)`).
		parquet("documents", `SELECT unnest(['{"a":{"b":[1,{"c":"x"}]},"a.b":true,"/~\"":"odd","*":1,"none":null}',
		'["a",5.0,1e-7,null,[2],"9007199254740993"]', '[]', '"a"', NULL])::JSON AS j`).
		csv("orders", ordersCSV, "limited", "name\nAda\n").config("entities: {limited: {operators: [in]}}").
		runGolden("text.txt")
}

func TestTextThatTriplesAtEachStepStopsGrowing(t *testing.T) {
	f := newFixture(t).csv("words", "x0\n\"a\"\"b\"\n")
	for _, step := range []string{"x# || x# || x#", "replace(x#, 'a', 'aaa')", "toText(split(x#, ''))", `regexReplace(x#, '.', '\\0\\0\\0')`} {
		var computed []string
		for i := range 45 {
			computed = append(computed, fmt.Sprintf(`{"as":"x%d","formula":"%s"}`, i+1, strings.ReplaceAll(step, "#", fmt.Sprint(i))))
		}
		r := f.ask("query", `{"entity":"words","fields":["x45"],"compute":[`+strings.Join(computed, ",")+`]}`)
		if !strings.HasPrefix(r.items(), `{"x45":null,"_nullBecause"`) {
			t.Errorf("%s: got %.200s", step, r.items())
		}
	}
}
