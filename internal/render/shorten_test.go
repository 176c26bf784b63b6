package render

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestShortenKeepsWhatDiffers(t *testing.T) {
	for _, c := range []struct{ texts, want []string }{
		{[]string{"a rather long description", "another long description"}, []string{"a rather long…", "another long …"}},
		{[]string{"the same long value", "the same long value"}, []string{"the same long…", "the same long…"}},
		{[]string{"net_revenue_total_2023", "net_revenue_total_2024"}, []string{"net_reven…2023", "net_reven…2024"}},
		{[]string{"customer_billing_city", "customer_billing_country"}, []string{"customer_…city", "custom…country"}},
	} {
		if got := shorten(c.texts, 14); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestShortenedNamesFitAndDiffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"revenue", "region", "north", "south", "2023", "2024", "total", "売上", "q1", "q2"}
	for range 300 {
		var names []string
		for range 2 + random.IntN(30) {
			pick := func() string { return words[random.IntN(len(words))] }
			names = append(names, "How satisfied were you with "+pick()+" in the last year, by "+pick())
		}
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		width := 2*narrowest - random.IntN(8)
		short := shorten(names, width)
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) < len(names) || slices.ContainsFunc(short, func(s string) bool { return ansi.StringWidth(s) > width }) {
			t.Fatalf("%q in %d became %q", names, width, short)
		}
	}
}

func TestWideRowsOnANarrowScreen(t *testing.T) {
	wide := Table{Rows: [][]string{nil}}
	for _, year := range strings.Fields("2019 2020 2021 2022 2023 2024") {
		wide.Headers = append(wide.Headers, "Population of the metropolitan area in "+year)
		wide.Rows[0] = append(wide.Rows[0], "not counted in "+year)
	}
	var out strings.Builder
	s := Screen{Writer: &out, Width: 45}
	s.NoRoom(s.Table(wide))
	s.NoRoom(nil)
	wide.Headers, wide.Rows = wide.Headers[:2], [][]string{wide.Rows[0][:2], {"a\nb", Null}}
	s.Vertical(wide)
	want := `Population of the metropolitan area in 2019
───────────────────────────────────────────
not counted in 2019
! No room for Population of the metropo…2020,
  Population of the metropo…2021, Population
  of the metropo…2022 and 2 more; --format
  vertical shows every column.
Population of the metropo…2019  not counted
                                in 2019
Population of the metropo…2020  not counted
                                in 2020

Population of the metropo…2019  a\nb
Population of the metropo…2020  null
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}
