package chart

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// pageOf reads a header of name:kind and rows, with commas between cells. An empty cell is null.
func pageOf(header string, rows ...string) *result.Page {
	p := &result.Page{Envelope: result.Envelope{Entity: "t", Paging: result.Paging{Total: int64(len(rows))}}}
	for column := range strings.SplitSeq(header, ",") {
		name, kind, _ := strings.Cut(column, ":")
		p.Columns = append(p.Columns, result.Column{Name: name, Kind: catalog.Kind(kind)})
	}
	for _, row := range rows {
		values := make([]catalog.Value, len(p.Columns))
		for i, text := range strings.Split(row, ",") {
			if text != "" {
				values[i] = catalog.Value{Kind: p.Columns[i].Kind, Text: text}
			}
		}
		p.Rows = append(p.Rows, result.Row{Values: values})
	}
	return p
}

// groupsOf is a request of some keys, as [grain:]field, and measures, as name=formula.
func groupsOf(keys string, measures ...string) (req query.Groups) {
	for key := range strings.FieldsSeq(keys) {
		if grain, field, ok := strings.Cut(key, ":"); ok {
			req.GroupBy = append(req.GroupBy, query.Group{Field: field, Grain: query.Op(grain)})
		} else {
			req.GroupBy = append(req.GroupBy, query.Group{Field: key})
		}
	}
	for _, m := range measures {
		name, formula, _ := strings.Cut(m, "=")
		req.Measures = append(req.Measures, query.Measure{As: name, Formula: formula})
	}
	return req
}

func mustChart(t *testing.T, p *result.Page, req query.Paged, opts Options) *Chart {
	t.Helper()
	c, err := fromPage(p, req, opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func shapesOf[S shape](c *Chart) (found []S) {
	for _, each := range c.file(nil).shapes {
		if s, ok := each.(S); ok {
			found = append(found, s)
		}
	}
	return found
}

func crossed(xs, series int, format string) (rows []string) {
	for x := range xs {
		for s := range series {
			rows = append(rows, fmt.Sprintf(format, x+1, s+1, (x+1)*(s+1)))
		}
	}
	return rows
}

func TestTheKindSuitsTheResult(t *testing.T) {
	for _, c := range []struct {
		page *result.Page
		req  query.Paged
		want kind
	}{
		{pageOf("a:string,n:integer", "x,1", "y,2"), groupsOf("a", "n=count()"), horizontal},
		{pageOf("d:date,a:string,n:integer", crossed(6, 2, "2025-%02d-01,s%d,%d")...), groupsOf("month:d a", "n=count()"), line},
		{pageOf("a:string,b:string,n:integer", crossed(6, 6, "x%d,s%d,%d")...), groupsOf("a b", "n=count()"), stacked},
		{pageOf("a:string,b:string,n:integer", crossed(6, 6, "x%d,s%d,%d")...), groupsOf("a b", "n=avg(v)"), heatmap},
		{pageOf("h:integer,w:integer,n:integer", crossed(20, 7, "%d,%d,%d")...), groupsOf("hourOfDay:h dayOfWeek:w", "n=count()"), heatmap},
		{pageOf("orderId:integer,a:integer,b:integer", crossed(40, 1, "%d,%d,%d")...), query.Rows{}, scatter},
	} {
		if got := mustChart(t, c.page, c.req, Options{}); got.kind != c.want || got.Caveats != nil {
			t.Errorf("%s is a %s with caveats %q, want a %s with none", got.Title, got.kind, got.Caveats, c.want)
		}
	}
}

func TestATitleWordsFormulas(t *testing.T) {
	req := query.Groups{GroupBy: []query.Group{{Formula: "startOf(at, 'month')"}}, Measures: []query.Measure{{Formula: "avg(total)"}, {Formula: "count()"}}}
	p := pageOf("key:date,avg(total):float,count():integer", "2025-01-01,1,2")
	p.Applied = []byte(`{"measures":[{"as":"avg(total)"},{"as":"count()"}]}`)
	if got, want := mustChart(t, p, req, Options{}).Title, "t: average total and count by month of at"; got != want {
		t.Errorf("the title is %q, want %q", got, want)
	}
}

func TestUnlikeMeasuresGetPanels(t *testing.T) {
	p := pageOf("k:string,a:integer,b:integer,small:integer,kg:integer,n:integer", "x,100,80,1,90,95", "y,70,60,2,90,95")
	p.Units = map[string]string{"kg": "kg"}
	c := mustChart(t, p, groupsOf("k", "a=sum(a)", "b=sum(b)", "small=sum(c)", "kg=sum(d)", "n=count()"), Options{})
	var got []string
	for _, each := range c.panels {
		got = append(got, each.heading())
	}
	if want := []string{"a, b", "small", "kg (kg)", "n"}; !slices.Equal(got, want) {
		t.Errorf("the panels are %q, want %q", got, want)
	}
}

func TestBarsAreAsLongAsTheirValues(t *testing.T) {
	c := mustChart(t, pageOf("k:string,n:integer", "x,100", "y,-200", "z,400"), groupsOf("k", "n=sum(n)"), Options{})
	bars := shapesOf[box](c)
	near := func(a, b float64) bool { return a-b < 0.01 && b-a < 0.01 }
	if len(bars) != 3 || !near(bars[0].width, 4*bars[1].width) || !near(bars[2].width, 2*bars[1].width) || !near(bars[2].x+bars[2].width, bars[0].x) {
		t.Errorf("the bars are %+v", bars)
	}
}

func TestALineBreaksAtAGapAndIsDashedToAnUnfinishedPeriod(t *testing.T) {
	p := pageOf("d:date,n:integer", "2025-01-01,1", "2025-02-01,2", "2025-04-01,3", "2025-05-01,4", "2025-06-01,", "2025-07-01,5", "2025-08-01,6")
	p.Notices = []result.Notice{{Code: result.PartialPeriod, Buckets: []catalog.Value{p.Rows[6].Values[0]}}}
	c := mustChart(t, p, groupsOf("month:d", "n=avg(n)"), Options{})
	var got []string
	for _, each := range shapesOf[path](c) {
		if each.colour == firstSeries {
			got = append(got, fmt.Sprint(len(each.points), each.dashed))
		}
	}
	if want := []string{"2 false", "2 false", "2 true"}; !slices.Equal(got, want) {
		t.Errorf("the lines are %q, want %q", got, want)
	}
	if !slices.Contains(c.Caveats, "* Unfinished, so not comparable: Aug 2025.") {
		t.Errorf("the caveats are %q", c.Caveats)
	}
}

func TestSubtotalsAreNotDrawn(t *testing.T) {
	groups := pageOf("k:string,n:integer", "x,1", "y,2", ",3")
	groups.Notes = []string{result.SubtotalNote}
	groups.Rows[0].Notes, groups.Rows[1].Notes = []catalog.Value{{}}, []catalog.Value{{}}
	groups.Rows[2].Notes, groups.Rows[2].Absent = []catalog.Value{{Kind: catalog.JSON, Text: `["k"]`}}, []int{0}
	for _, c := range []*Chart{
		mustChart(t, groups, groupsOf("k", "n=count()"), Options{}),
		mustChart(t, pageOf("k:string,n:integer,_level:integer", "x,1,0", "y,2,0", ",3,1"), query.Rows{}, Options{}),
	} {
		if bars := shapesOf[box](c); len(bars) != 2 || !slices.Equal(c.Caveats, []string{subtotalsLeftOut}) {
			t.Errorf("there are %d bars, and the caveats are %q", len(bars), c.Caveats)
		}
	}
}

func TestNothingToChartDiffersFromAFaultyOption(t *testing.T) {
	words := pageOf("a:string,b:string", "x,y")
	for _, c := range []struct {
		page    *result.Page
		req     query.Paged
		opts    Options
		nothing bool
	}{
		{words, query.Rows{}, Options{}, true},
		{pageOf("n:integer", "1"), groupsOf(""), Options{}, true},
		{words, query.Rows{}, Options{Y: []string{"b"}}, false},
		{words, query.Rows{}, Options{X: "c"}, false},
		{words, query.Rows{}, Options{Kind: "pie"}, false},
	} {
		if _, err := fromPage(c.page, c.req, c.opts); err == nil || errors.Is(err, ErrNothing) != c.nothing {
			t.Errorf("%+v gave %v", c.opts, err)
		}
	}
}

// fromPage charts rows in hand, as if the engine had no word against adding sums up.
func fromPage(p *result.Page, req query.Paged, opts Options) (*Chart, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	return build(p, req, opts, knowledge{})
}
