package search

import (
	"strings"
	"testing"
)

func TestGrades(t *testing.T) {
	for _, c := range []struct {
		text, value string
		want        grade
	}{
		{"sao  paulo ", "São Paulo", exact},
		{"STRASSE", "Straße", exact},
		{"lodz", "Łódź", exact},
		{"c++", "C++", exact},
		{"york", "New York", wholeWords},
		{"ete", "l’été", wholeWords},
		{"york new", "New York", everyWord},
		{"ork", "New York", everyWord},
		{"京", "東京都", everyWord},
		{"ne", "New York", everyWord},
		{"ew", "New York", none},
		{"germny", "Germany", typo},
		{"germanny", "Germany", typo},
		{"gremany", "Germany", typo},
		{"gemrany", "Germany", typo},
		{"oepn", "Open", typo},
		{"jermany", "Germany", typo},
		{"newyork", "New York", typo},
		{"new york", "NewYork", everyWord},
		{"ne wyork", "New York", typo},
		{"москва", "Масква", typo},
		{"germny", "East Germany", typoInside},
		{"kingdon untied", "United Kingdom", typoInside},
		{"jermny", "Germany", none},
		{"cat", "cut", none},
		{"a1001", "A1002", none},
		{"a1001", "A101", none},
		{"a1001", "A1010", none},
		{"a1001", "A-1001", typo},
		{"a.*", "abc", none},
		{"%", "abc", none},
		{strings.Repeat("a", longestSlip) + "b", strings.Repeat("a", longestSlip) + "c", none},
	} {
		if got := Parse(c.text).grade(c.value); got != c.want {
			t.Errorf("%q in %q has grade %d, want %d", c.text, c.value, got, c.want)
		}
	}
}

func TestTheWordsOfANameMatch(t *testing.T) {
	for _, name := range []string{"orderDate", "order_date", "Order Date"} {
		if whole, last := Parse("order date").gradeName(name), Parse("date").gradeName(name); whole != exact || last != wholeWords {
			t.Errorf("%s has grades %d and %d", name, whole, last)
		}
	}
}
