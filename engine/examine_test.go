package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
)

// examined returns the findings of an entity for the fixture's role, and whether the snapshot held them.
func (f *fixture) examined(entity string) (found []catalog.Finding, stored bool) {
	c := &call{Engine: f.Engine}
	check(f.t, c.begin(pager.Digest{}, ""))
	e := must(c.view.Entity(entity))(f.t)
	fields := make([]int, len(e.Fields))
	for i := range fields {
		fields[i] = i
	}
	examined := must(c.examine(f.t.Context(), e, fields, true))(f.t)
	found = slices.Concat(examined.SizeFindings(), examined.Findings.Found)
	for _, field := range examined.Fields {
		found = append(found, field.Findings.Found...)
	}
	return found, e.Findings != nil
}

func codesOf(found []catalog.Finding) (codes []catalog.NoticeCode) {
	for _, finding := range found {
		codes = append(codes, finding.Code)
	}
	return codes
}

// trappedRows has one of each finding that reads data. Its last ten rows repeat the first, and no field is unique without them.
const trappedRows = `SELECT i AS place, true AS ours, n // 2 AS pair_no, DATE '2024-01-01' + (n // 2 + n // 100 * 9)::INTEGER AS placed,
	CASE WHEN n = 150 THEN 'Total' ELSE ['North', 'north', 'South', 'N/A'][n % 4 + 1] END AS region, ['USD', 'EUR'][n % 2 + 1] AS currency,
	CASE WHEN n = 150 THEN 50000 ELSE n % 7 END AS amount FROM (SELECT i, i % 200 AS n FROM range(210) t(i))`

func TestFindingsInScopeAreThoseOfTheSameRowsLoadedAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t).config(`
entities: {alone: {key: [pair_no]}, mixed: {key: [pair_no]}}
roles: {narrow: {rowFilters: {mixed: {field: ours, operator: eq, value: true}}}}`)
	f.parquet("alone", "SELECT * EXCLUDE place FROM ("+trappedRows+") ORDER BY place")
	// Rows out of scope fill the gap, break the run and dwarf the total.
	others := "SELECT i, false, i, DATE '2024-01-01' + i::INTEGER, 'NORTH', 'GBP', 90000 FROM range(0, 210, 3) t(i)"
	f.parquet("mixed", "SELECT * EXCLUDE place FROM ("+trappedRows+" UNION ALL "+others+") ORDER BY place, ours")
	want, stored := f.examined("alone")
	codes := []catalog.NoticeCode{
		catalog.TotalRows, catalog.DuplicateRows, catalog.DuplicateKey, catalog.MixedUnits,
		catalog.GapInData, catalog.PlaceholderValues, catalog.SpellingVariants, catalog.DominantValue,
	}
	if !stored || !slices.Equal(codesOf(want), codes) {
		t.Errorf("stored: %t, with %+v", stored, want)
	}
	want[1].Spans = nil // these are places in a whole snapshot
	if got, stored := f.reopened(Options{Role: "narrow"}).examined("mixed"); stored || !reflect.DeepEqual(got, want) {
		t.Errorf("stored: %t\n got %+v\nwant %+v", stored, got, want)
	}
}

func TestRowFindingsFitTheFieldsAndKeyInForce(t *testing.T) {
	t.Parallel()
	f := newFixture(t).parquet("t", "SELECT i % 30 AS a, i % 30 % 4 AS b, 'p' || i || '@example.com' AS email FROM range(32) t(i)")
	owner := f.reopened(Options{Role: catalog.OwnerRole})
	expect := func(role *fixture, wantStored bool, want ...catalog.NoticeCode) {
		t.Helper()
		if found, stored := role.examined("t"); stored != wantStored || !slices.Equal(codesOf(found), want) {
			t.Errorf("stored: %t, with %+v", stored, found)
		}
	}
	expect(f, true, catalog.DuplicateRows) // only the withheld field tells the rows apart
	expect(owner, true)
	f.config("entities: {t: {key: [b]}}")
	expect(owner, false, catalog.DuplicateKey)
	f.config("entities: {t: {key: [b, email]}}")
	expect(f, false, catalog.DuplicateRows)
}

func TestWhatALoadKnowsReachesTheFindings(t *testing.T) {
	t.Parallel()
	f := newFixture(t).parquet("shrunk", "FROM range(20)").parquet("shrunk", "FROM range(9)").
		csv("subtotal", "item,n\na,20\nb,21\nSubtotal,41\nc,4\n", "unlabelled", "item,n\na,20\nb,21\nc,4\nEverything,45\n")
	for entity, want := range map[string]catalog.Finding{
		"shrunk":     {Code: catalog.SnapshotShrank, Rows: 9, PreviousRows: 20},
		"subtotal":   {Code: catalog.TotalRows, Field: "item", Values: []catalog.Frequency{{Value: "Subtotal", Count: 1}}, Rows: 1},
		"unlabelled": {Code: catalog.TotalRows, Position: 4, Rows: 1},
	} {
		if found, _ := f.examined(entity); !reflect.DeepEqual(found, []catalog.Finding{want}) {
			t.Errorf("%s has %+v", entity, found)
		}
	}
	if found, _ := f.csv("unsummed", "n\n20\nNaN\n41\n4\n").examined("unsummed"); len(found) > 0 {
		t.Errorf("a sum that is no number gave %+v", found)
	}
	f.config("entities: {unlabelled: {exclude: n = 45}}")
	if found, _ := f.examined("unlabelled"); len(found) > 0 {
		t.Errorf("an excluded total left %+v", found)
	}
}

// The fix for spellings is to group by fold, so the two must agree.
func TestSpellingsAreWhatFoldJoins(t *testing.T) {
	t.Parallel()
	f := newFixture(t).parquet("t", `SELECT 'a' || chr(i::INTEGER) || 'b' AS v FROM (
		FROM range(0, 240) UNION ALL VALUES (248), (272), (273), (304), (305), (321), (322), (769), (931), (962), (963), (7838), (8195), (8490), (12288)) t(i)`)
	var got []string
	found, _ := f.examined("t")
	for _, spellings := range found[0].Spellings {
		first := slices.MinFunc(spellings, func(a, b catalog.Frequency) int { return strings.Compare(a.Value, b.Value) })
		got = append(got, fmt.Sprintf("%d %q", len(spellings), first.Value))
	}
	var want []string
	request := `{"entity":"t","groupBy":[{"formula":"fold(v)"}],
		"measures":[{"as":"n","formula":"count()"},{"as":"first","formula":"min(v)"}],"having":"n > 1","pageSize":200}`
	for _, item := range f.ask("aggregate", request).Items {
		var group struct {
			N     int
			First string
		}
		check(t, json.Unmarshal(item, &group))
		want = append(want, fmt.Sprintf("%d %q", group.N, group.First))
	}
	slices.Sort(got)
	if slices.Sort(want); len(want) < 26 || !slices.Equal(got, want) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
