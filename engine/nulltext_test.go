package engine

import (
	"fmt"
	"testing"
)

func TestTextThatIsNullInEveryRowCanBeCompared(t *testing.T) {
	f := newFixture(t).parquet("t", "SELECT range AS n, 'w' || range AS word, NULL::VARCHAR AS none, NULL::BIGINT AS nothing FROM range(3)")
	for _, text := range []string{
		"if(n > 100, 'big')", "if(n < 100, null, 'big')", "if(n > 100, 'big', n > 200, 'huge')", "if(n < 100, if(none is not null, 'a'), 'b')",
		"splitPart(none, '-', 1)", "splitPart(word, '-', nothing)", "nullIf(coalesce(none, 'a'), 'a')", "upper(if(n is null, 'a'))",
	} {
		for test, rows := range map[string]int{"x = 'a'": 0, "x != 'a'": 3, "x < word": 0, "x between 'c' and 'd'": 0, "x not in ('c', word)": 3, "x is null": 3} {
			request := fmt.Sprintf(`{"entity":"t","compute":[{"as":"x","formula":%q}],"filter":%q,"measures":["count()"]}`, text, test)
			if r := f.try("aggregate", request); r.Error != nil {
				t.Errorf("%s, where x is %s: %v", test, text, r.Error)
			} else if want := fmt.Sprintf(`{"count()":%d,"_rows":%[1]d}`, rows); r.items() != want {
				t.Errorf("%s, where x is %s, gave %s, want %s", test, text, r.items(), want)
			}
		}
	}
}
