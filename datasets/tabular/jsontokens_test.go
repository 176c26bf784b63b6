package tabular

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/candor/candor/datasets"
)

func TestTokensAgreeWithTheStandardLibrary(t *testing.T) {
	pieces := []string{"[", "]", "[]", "{}", `{"k":`, "}", ",", ",", " ", "\n", "\t", `"a"`, `"\\"`, `"\"]"`, `"\u00e9\ud800"`, `"é"`, `"`, "0", "-1.5e3", "12", "01", "true", "null", "nul", `\`}
	random, valid := rand.New(rand.NewPCG(1, 2)), 0
	for range 50_000 {
		var inner strings.Builder
		for range random.IntN(6) {
			inner.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := []byte("[" + inner.String() + "]")
		if isJSON(text) != json.Valid(text) {
			t.Fatalf("isJSON(%q) = %t", text, isJSON(text))
		}
		var want, got any
		if json.Unmarshal(text, &want) != nil || strings.Contains(inner.String(), "e3") && !strings.Contains(inner.String()+"]", "e3]") {
			continue // a larger exponent makes a number that is kept as a string
		}
		compact := (&tokens{text: text, at: 1}).appendArray(nil)
		if err := json.Unmarshal(compact, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q", text, compact)
		}
		valid++
	}
	if valid < 1000 {
		t.Errorf("only %d texts were valid", valid)
	}
}

func TestTheFirstBadLineOfManyBatchesIsTheOneNamed(t *testing.T) {
	good := strings.Repeat(`{"a": 1, "b": "some text to fill the batches"}`+"\n", 20_000)
	part := datasets.Part{Path: filepath.Join(t.TempDir(), "a.jsonl"), Label: "a.jsonl"}
	if err := os.WriteFile(part.Path, []byte(good+"{]\n"+good+"7\n"+good), 0o600); err != nil {
		t.Fatal(err)
	}
	job := Job{Parts: []datasets.Part{part}, Formats: []datasets.Format{datasets.JSONLines}, Scratch: t.TempDir()}
	if _, err := Read(t.Context(), job); err == nil || !strings.Contains(err.Error(), "line 20001 is not valid JSON") {
		t.Errorf("got %v", err)
	}
	job.Options.OnBadRow = datasets.Skip
	if table, err := Read(t.Context(), job); err != nil || table.Rows != 60_000 || table.Notices[0].Rows != 2 {
		t.Errorf("got %+v, %v", table, err)
	}
}
