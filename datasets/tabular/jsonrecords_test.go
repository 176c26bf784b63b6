package tabular

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func TestRowsWithinJSON(t *testing.T) {
	for _, c := range []struct{ text, records, want string }{
		{text: `{"a":1}{"a":2} {"a":3}`, want: "1 2 3"},
		{text: "{\"a\":1}\n{\"a\":\n2}\n", want: "1 2"},
		{text: "[{\"a\":1}]\n[{\"a\":2}]\n{\"a\":3}", want: "1 2 3"},
		{text: "{\"a\":\n{\"a\":2}\n{\"a\":3}\n", want: "line 1 is not valid JSON"},
		{text: `{"links":[{"rel":"x"}],"total":2,"Kunden":[{"a":1},{"a":2}]}`, want: "1 2 recordsChosen"},
		{text: `{"took":1,"hits":{"total":{"value":1},"hits":[{"a":1}]}}`, want: "1 recordsChosen"},
		{text: `{"features":[{"a":1}],"name":"n","type":"FeatureCollection"}`, want: "1 recordsChosen"},
		{text: `{"users":{"u1":{"a":[{"b":1}]},"u2":{"a":[]}}}`, want: "u1,[{b:1}] u2,[] recordsChosen"},
		{text: `{"7":{"a":1},"8":{"a":2}}`, want: "7,1 8,2 recordsChosen"},
		{text: `{"ann":{"a":1},"bo":{"a":2}}`, want: "give --records ., or"},
		{text: `{"ann":{"a":1},"bo":{"a":2}}`, records: ".", want: "ann,1 bo,2"},
		{text: `{"order":7,"items":[{"a":1}]}`, want: "give --records items, or"},
		{text: `{"x":[{"a":1}],"y z":[{"a":2}]}`, want: "--records x or --records 'y z'"},
		{text: `{"x":{"0":1,"1":2},"y":{"0":3,"1":4}}`, want: "1,2,3,4 singleObject"},
		{text: `{"x":{"a":1},"y":{"b":2}}`, want: "1,2"},
		{text: `{"x":[[{"a":9}]],"y":{"z.z":[{"a":1}]}}`, records: "y.z.z", want: "1"},
		{text: "{\"d\":[{\"a\":1}]}\n{\"d\":null}\n[{\"d\":[{\"a\":2}]}]", records: "d", want: "1 2"},
		{text: "{\"d\":[{\"a\":1}]}\n{\"error\":1}", records: "d", want: `line 2 starts a value that has nothing at "d"`},
		{text: `{"d":[{"a":1}]}`, records: "e", want: "give --records d,"},
		{text: `{"d":1}`, records: "d", want: `has no array or object at "d"`},
		{text: "{\"d\":[\n{\"a\":1},\n7]}", records: "d", want: "line 3 holds a value that is not an object"},
		{text: `{"d":[{"a":1}]`, records: "d", want: "cut short"},
		{text: `{"d":[{"a":1},`, records: "d", want: "cut short"},
	} {
		if table, err := read(t, datasets.JSON, c.text, datasets.Options{Records: c.records}); err != nil {
			if !strings.Contains(err.Error(), c.want) || len(c.want) < 9 {
				t.Errorf("%s: got %v, want %s", c.text, err, c.want)
			}
		} else if got := loaded(table); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestJSONLinesAreNeverUnwrapped(t *testing.T) {
	if got := outline(read(t, datasets.JSONLines, `{"k":1,"d":[{"a":1}]}`, datasets.Options{Format: datasets.JSONLines})); got != "k|d 1 assumed" {
		t.Errorf("got %s", got)
	}
}

// FuzzRecords holds that any JSON, at any path, is either read or refused with a reason.
func FuzzRecords(f *testing.F) {
	f.Add(`{"meta":{},"d":{"e":[{"a":1},{"a":[2]}]}}`, "d.e")
	f.Add("{\"1\":{\"a\":1},\n\"2\":{\"a\":null}}[{}]", "")
	f.Fuzz(func(t *testing.T, text, path string) {
		table, err := read(t, datasets.JSON, text, datasets.Options{Records: path})
		if err != nil && (catalog.AsError(err).Code == catalog.Internal || strings.Contains(err.Error(), "changed while")) || err == nil && int(table.Rows) > strings.Count(text, "{") {
			t.Fatal(outline(table, err))
		}
	})
}
