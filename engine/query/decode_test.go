package query

import (
	"encoding/json"
	"testing"

	"github.com/candor/candor/catalog"
)

// decoded returns a request as it was understood, or else its error's code and path.
func decoded[R any](t *testing.T, text string) string {
	request, err := Decode[R]([]byte(text))
	if err != nil {
		return string(catalog.AsError(err).Code) + " at " + catalog.AsError(err).Path
	}
	understood, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	return string(understood)
}

func TestAStringStandsForItsFormula(t *testing.T) {
	for text, want := range map[string]string{
		`{"filter":"a = 1"}`:                       `{"filter":{"formula":"a = 1"}}`,
		`{"filter":"[Order Date] = 1"}`:            `{"filter":{"formula":"[Order Date] = 1"}}`,
		`{"filter":{"any":["a",{"formula":"b"}]}}`: `{"filter":{"any":[{"formula":"a"},{"formula":"b"}]}}`,
		`{"filter":" {\"formula\":\"a\"}"}`:        `{"filter":{"formula":"a"}}`,
		`{"filter":"[ ]","having":""}`:             `{}`,
		`{"filter":"{\"formula\":"}`:               `invalidRequest at filter`,
		`{"having":"[a b] = 1"}`:                   `{"having":[{"formula":"[a b] = 1"}]}`,
		`{"having":"[\"a\", \"b\"]"}`:              `{"having":[{"formula":"a"},{"formula":"b"}]}`,
		`{"having":"[{\"formula\":\"a\"}"}`:        `invalidRequest at having`,
		`{"groupBy":["a","[2024]"]}`:               `{"groupBy":[{"formula":"a"},{"formula":"[2024]"}]}`,
		`{"groupBy":"[2024]"}`:                     `{"groupBy":[{"formula":"[2024]"}]}`,
		`{"measures":["sum(a)",{"where":"b"}]}`:    `{"measures":[{"formula":"sum(a)"},{"where":[{"formula":"b"}]}]}`,
		`{"compute":["a+1"],"derive":["rank(a)"]}`: `{"compute":[{"as":"","formula":"a+1"}],"derive":[{"as":"","formula":"rank(a)"}]}`,
		`{"rollups":["count()"]}`:                  `invalidRequest at rollups[0]`,
		`{"measures":[1]}`:                         `invalidRequest at measures[0]`,
	} {
		if got := decoded[Groups](t, text); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

func TestMapsAndPointers(t *testing.T) {
	type request struct {
		Keys   map[string]string `json:"keys,omitempty"`
		Order  *Order            `json:"order,omitempty"`
		Filter *Filter           `json:"filter,omitempty"`
	}
	for text, want := range map[string]string{
		`{"keys":{"a":"[b]","c d":"e"}}`: `{"keys":{"a":"[b]","c d":"e"}}`,
		`{"keys":"{\"a\":\"b\"}"}`:       `{"keys":{"a":"b"}}`,
		`{"keys":{"a":"b","a":"c"}}`:     `invalidRequest at keys.a`,
		`{"keys":{"a":1}}`:               `invalidRequest at keys.a`,
		`{"keys":["a"]}`:                 `invalidRequest at keys`,
		`{"keys":{},"order":"{}"}`:       `{}`,
		`{"order":{"field":"a"}}`:        `{"order":{"field":"a"}}`,
		`{"order":{"feld":"a"}}`:         `invalidRequest at order.feld`,
		`{"filter":"[a b]"}`:             `{"filter":{"formula":"[a b]"}}`,
	} {
		if got := decoded[request](t, text); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}
