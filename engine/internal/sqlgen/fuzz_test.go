package sqlgen_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/plantest"
)

// mark has only letters, which is all that a column's label keeps.
const mark = "Zqj"

var (
	ownName    = regexp.MustCompile(`"as":"([^"]+)"`)
	ownValue   = regexp.MustCompile(`"value":"`)
	quotedText = regexp.MustCompile(`'((?:[^']|'')*)'`)
)

// marked returns a request as it is, with its own names marked wherever they are used, and with its text marked.
// Marked text may no longer be a date or a unit, so each piece is also marked alone.
func marked(request string) []string {
	named := request
	for _, found := range ownName.FindAllStringSubmatch(request, 20) {
		if use, err := regexp.Compile(`(["\[\x60(, ])(` + regexp.QuoteMeta(found[1]) + `)("[^:]|[\]\x60), ])`); err == nil {
			named = use.ReplaceAllString(named, "${1}"+mark+"${2}${3}")
		}
	}
	variants := []string{request, named, ownValue.ReplaceAllString(named, "${0}"+mark)}
	for _, at := range quotedText.FindAllStringIndex(named, 8) {
		variants = append(variants, named[:at[0]+1]+mark+named[at[0]+1:])
	}
	return variants
}

// checkSQL fails on an internal error, or on a mark in any statement. It reports whether a mark reached a parameter.
func checkSQL(t *testing.T, tool, request string) (bound bool) {
	for _, text := range marked(request) {
		statements, err := compile(t, tool, text)
		if err != nil && catalog.AsError(err).Code == catalog.Internal {
			t.Fatalf("%s: %v", text, err)
		}
		for _, s := range statements {
			if strings.Contains(strings.ToLower(s.SQL), strings.ToLower(mark)) {
				t.Fatalf("%s:\n%s", text, s.SQL)
			}
			bound = bound || strings.Contains(strings.Join(s.Params, ""), mark)
		}
	}
	return bound
}

func TestMarksReachTheCompiler(t *testing.T) {
	const request = `{"entity":"orders","compute":[{"as":"a","formula":"coalesce(status, 'x')"},{"as":"b","formula":"lower(a)"}],"fields":["b"]}`
	if !checkSQL(t, "query", request) {
		t.Errorf("no mark was bound in %q", marked(request))
	}
}

// FuzzRequests compiles any text without a panic, and with none of it in the SQL. The cases of every phase are its seeds.
func FuzzRequests(f *testing.F) {
	files, _ := filepath.Glob("../*/testdata/*.txt")
	seed := regexp.MustCompile(`(?m)^> (query|aggregate)\S* (\{.*\})`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for _, found := range seed.FindAllStringSubmatch(string(text), -1) {
			f.Add(found[1] == "aggregate", found[2])
		}
	}
	f.Fuzz(func(t *testing.T, groups bool, request string) {
		tool := "query"
		if groups {
			tool = "aggregate"
		}
		checkSQL(t, tool, request)
	})
}

// FuzzFormulas puts any text in each place where a formula can stand, so that no try is lost to broken JSON.
func FuzzFormulas(f *testing.F) {
	for _, step := range plantest.Steps {
		f.Add(step.Of("(" + step.First + ")"))
	}
	for _, formula := range []string{
		"status || 'it''s' like 'a%' and customer.name in ('x', \"y\")",
		"case status when 'Open' then total % 3 else -[total] end between 1 and 2.5",
		"sum(total where due < '2025-03') / count(distinct status)",
		"movingAvg(sum(weight), 3) - percentile(total, 0.9)",
		"rank(per status by at desc) = 1 or not weight >= avg(weight per year(at))",
		"dateAdd(startOf(at, 'week'), 1, 'month') > today() - 7",
		"first(replace(status, 'a', 'b') by bin(total, 5)) is not null",
	} {
		f.Add(formula)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		quoted, _ := json.Marshal(formula) // strings always encode
		for _, place := range [][2]string{
			{"query", `{"entity":"orders","compute":[{"as":"own","formula":?}],"orderBy":[{"field":"own"}],"timeZone":"Asia/Tehran"}`},
			{"query", `{"entity":"orders","filter":{"formula":?}}`},
			{"query", `{"entity":"customers","rollups":[{"as":"own","relationship":"orders","formula":?}]}`},
			{"aggregate", `{"entity":"orders","groupBy":[{"formula":?}],"fillGaps":true}`},
			{"aggregate", `{"entity":"orders","groupBy":[{"field":"due","grain":"month"}],"measures":[{"formula":?}]}`},
			{"aggregate", `{"entity":"orders","groupBy":[{"field":"status"},{"field":"total"}],"having":[{"formula":?}]}`},
		} {
			checkSQL(t, place[0], strings.Replace(place[1], "?", string(quoted), 1))
		}
	})
}
