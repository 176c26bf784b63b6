package engine

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatARoleCannotSeeChangesNoSearch(t *testing.T) {
	const config = `
entities:
  t:
    fields:
      pin: {sensitivity: sensitive, description: %[1]s}
      pinText: {formula: "concat(pin, '%[1]s')", description: %[1]s}
      motto: {formula: "'%[1]s'", sensitivity: sensitive}
      shout: {formula: upper(city)}
    filters: {pinned: {formula: pin is not null, description: %[1]s}}
    measures: {pins: {formula: count(pin), description: %[1]s}}
    caveats: [{text: %[1]s, fields: [city, pin]}]
  u: {fields: {pin: {sensitivity: secret, description: %[1]s}}}
  %[2]s: {description: %[1]s}
views:
  %[2]sRows: {entity: %[2]s, description: %[1]s}
  %[2]sPins: {entity: t, groupBy: [{as: %[1]s, formula: pin}], description: %[1]s}
  towns: {entity: t, groupBy: [city]}
roles: {default: {entities: [t, u], rowFilters: {t: {formula: open}}}}
`
	// The second store's hidden rows also give city more values than a profile lists.
	var many strings.Builder
	for i := range 300 {
		fmt.Fprintf(&many, "false,Zanzibar %d,x\n", i)
	}
	a := newFixture(t).csv("t", "open,city,pin\ntrue,Paris,1\ntrue,Lyon,2\n", "u", "city,pin\nParis,1\n", "other", "a\n1\n")
	b := newFixture(t).csv("t", "open,city,pin\ntrue,Paris,Zanzibar\nfalse,Paris,x\nfalse,Parish,x\ntrue,Lyon,Paris\n"+many.String(),
		"u", "city,pin\nParis,Zanzibar\n", "zanzibar", "city,zanzibar\nParis,Zanzibar\n")
	for _, limits := range []string{"limits: {searchTime: 1m}", "limits: {searchTime: 0s}"} {
		a.config(fmt.Sprintf(config, "Nothing", "other") + limits)
		b.config(fmt.Sprintf(config, "Zanzibar", "zanzibar") + limits)
		for request, want := range map[string]string{
			`{"text":"zanzibar"}`:                      `"total":0`,
			`{"text":"zanzibra"}`:                      `"total":0`,
			`{"text":"zanz","entity":"t"}`:             `"total":0`,
			`{"text":"zanzibar","entity":"towns"}`:     `"total":0`,
			`{"text":"paris","entity":"zanzibarPins"}`: `"unknownEntity"`,
			`{"text":"pin"}`:                           `"total":0`,
			`{"text":"paris"}`:                         `"value":"Paris","rows":1`,
			`{"text":"parish"}`:                        `"value":"Paris","rows":1,"match":"typo"`,
			`{"text":"city","pageSize":1}`:             `"total":2`,
			`{"text":"paris","entity":"zanzibar"}`:     `"unknownEntity"`,
		} {
			if got := a.answersLike(b, "search", request); !strings.Contains(got, want) {
				t.Errorf("%s: want %s in\n%s", request, want, got)
			}
		}
	}
	a.answersLike(b, "compare", `{"entity":"zanzibarPins"}`)
	b.config(fmt.Sprintf(config, "Zanzibar", "zanzibar"))
	if all := b.reopened(Options{Role: "owner"}).ask("search", `{"text":"zanzibra"}`); all.Total < 300 {
		t.Errorf("the owner finds only %d", all.Total)
	}
}
