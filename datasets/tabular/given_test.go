package tabular

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func TestFlagsForOneField(t *testing.T) {
	pattern := func(p string) options { return options{DateFormats: map[string]string{"V": p}} }
	typed := func(k catalog.Kind) options { return options{Types: map[string]catalog.Kind{"v": k}} }
	for _, c := range []struct {
		value string
		opts  options
		// want is the value as loaded, or a part of the error.
		want string
	}{
		{"2025.3.2", pattern("%Y.%-m.%-d"), "2025-03-02"},
		{"MAR-69", pattern("%b-%y"), "1969-03-01"},
		{"020325", pattern("%d%m%y"), "2025-03-02"},
		{"Sunday 2 March 2025 12h05 am", pattern("%A %d %B %Y %Ih%M %p"), "2025-03-02T00:05:00"},
		{"20250302 130501.25", pattern("%Y%m%d %H%M%S.%f"), "2025-03-02T13:05:01.25"},
		{"n/a", pattern("%Y"), ""},
		{"30.02.2025", pattern("%d.%m.%Y"), `line 2 has a value of "v" that is not a date in the pattern`},
		{"2025 Foo", pattern("%Y %b"), "change --date-format"},
		{"1700000000", typed(datasets.Epoch), "2023-11-14T22:13:20"},
		{"1.7e9", typed(datasets.Epoch), "2023-11-14T22:13:20"},
		{"-0.5", typed(datasets.Epoch), "1969-12-31T23:59:59.5"},
		{"1700000000123", typed(datasets.EpochMillis), "2023-11-14T22:13:20.123"},
		{"1700000000123", typed(datasets.Epoch), "try --type v=epochMillis"},
		{"1700000000", typed(catalog.Timestamp), "--date-format v=PATTERN, or --type v=epoch"},
		{"-99", options{NullsIn: map[string][]string{"v": {"-99", "x"}}}, ""},
	} {
		got := plainCopy(t, datasets.CSV, "k;v\nx;"+c.value+"\n\n", c.opts)
		if got != `"x",`+c.want+",\n" && (!strings.HasPrefix(got, "badInput") || c.want == "" || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %s, want %s", c.value, got, c.want)
		}
	}
}

func TestLookalikesAreNoticed(t *testing.T) {
	checkOutlines(t, datasets.CSV, map[string]string{
		"v\n<5\n<5\n≥ 100\n12\n<0.5\n":                        "v 5 keptAsText",
		"v\n#NULL!\n#DIV/0!\n#WERT!\n#NAME?\n1\n":             "v 5 keptAsText",
		"v\n" + strings.Repeat("suppressed\n", 150) + "1\n":   "v 151 keptAsText",
		"v\n1\nzu\n2\nzu\n3\nzu\n4\n":                         "v 7 keptAsText",
		"v\n1\nA\n2\nB\n3\nC\n4\nD\n5\n":                      "v 9",
		"v\n<18\n18-24\n>65\n":                                "v 3",
		"v\n" + strings.Repeat("2025-01-15 09:30 CET\n", 150): "v 150 keptAsText",
		"v\n2025-01-15T09:30:00+01:00[Europe/Paris]\n":        "v 1 keptAsText",
		"v\n=\"007\"\n":                                       "v 1 keptAsText",
		"k\tv\nx\t101,102\ny\t310,311,312\n":                  "k|v 2 keptAsText",
		"k,v\nx,\"101,102\"\ny,\"310,211,312\"\n":             "k|v 2",
		"k;tag ids\nx;1,2\ny;7\n":                             "k|tag ids 2 keptAsText",
		"code\n250.0\n250.00\n":                               "code 2 keptAsText",
		"price\n250.0\n250.00\n":                              "price 2",
	})
}

func TestFormulasThatSumUpTheirColumn(t *testing.T) {
	for formula, want := range map[string]int{
		"SUM(B2:B8)": 2, "ROUND(AVERAGE($B$3:$B$8),1)": 3, "SUBTOTAL(109,Sales[Net])": 1,
		"SUM(A2:A8)": 0, "MAX(B$2:B8)+1": 0, "SUM(B10:B20)": 0, "SUM(Sales[Net])": 0,
	} {
		if got := computedFrom([]cellMarkup{{}, {Formula: &formula}}, 9); got != want {
			t.Errorf("%s: got %d, want %d", formula, got, want)
		}
	}
}
