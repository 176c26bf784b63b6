package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestWhichFieldANameMeans(t *testing.T) {
	s := newShelf()
	s.load("t", "Total", "code", "CODE", "pay", "PAY:sensitive", "Email:sensitive", "Größe")
	e := entityOf(t, s.view(t, "", ""), "T")
	for name, want := range map[string]string{
		"Total": "Total", "total": "Total", "GRÖßE": "Größe",
		"code": "code", "CODE": "CODE", "Code": "unknownField",
		"pay": "pay", "PAY": "redactedField", "Pay": "unknownField",
		"email": "redactedField", "": "unknownField", "Tot": "unknownField",
	} {
		f, err := e.Field(name)
		if err != nil && string(err.Code) != want || err == nil && f.Name != want {
			t.Errorf("%q: got %v and %v, want %s", name, f, err, want)
		}
	}
}

func TestNearest(t *testing.T) {
	choices := []string{"id", "status", "orderedAt", "customerId"}
	for asked, want := range map[string]string{"stats": "status", "ORDEREDAT": "orderedAt", "cust": "customerId", "": "id"} {
		if got := Nearest(asked, choices); got[0] != want || len(got) != len(choices) {
			t.Errorf("%q: got %v, want %s first", asked, got, want)
		}
	}
	if got := Nearest("a", slices.Repeat(choices, 10)); len(got) != ListLimit {
		t.Errorf("got %d choices", len(got))
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"customerID": "customer id", "Customer_Id": "customer id", "APIKey": "api key", "line2": "line 2", "größeCm": "größe cm", "_": "",
	} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"": "", "äöü": "äöü", "äöüß": "äö…"} {
		if got := Shorten(text, 3); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
