package catalog

import (
	"strings"
	"testing"
	"time"
)

func TestConfigErrors(t *testing.T) {
	for text, want := range map[string]string{
		"limit: {}":                       `line 1: the key "limit" is unknown; correct or remove it`,
		"limits: {maxPageSize: hunter2}":  "line 1: the value is of the wrong type for its key",
		"limits: {maxPageSize: 0}":        "limits.defaultPageSize and limits.maxPageSize must be at least 1",
		"limits: {maxResponseBytes: 999}": "limits.maxResponseBytes must be at least 1000",
		"limits: {queryTimeout: 0s}":      "limits.queryTimeout must be longer than 0s",
		"limits: {queryTimeout: 30}":      "line 1: write a length of time such as 30s, 24h or 7d",
		"limits: {memory: 1MB}":           "limits.memory must be at least 16MB",
		"limits: {memory: lots}":          "line 1: write a size such as 512MB or 4GB",
		"retention: {keep: 0}":            "retention.keep must be at least 1",
		"roles: {}\n---\nroles: {}":       "it holds more than one document; remove the --- between them",

		"calendar: {weekStart: sun}":         "line 1: calendar.weekStart must be the name of a day, such as monday or sunday",
		"calendar:\n  fiscalYearStart: 13":   "line 2: calendar.fiscalYearStart must be the number of a month, from 1 to 12",
		"calendar: {fiscalYearStart: 0}":     "line 1: calendar.fiscalYearStart must be the number of a month, from 1 to 12",
		"calendar: {fiscalYearStart: 4.5}":   "line 1: calendar.fiscalYearStart must be the number of a month, from 1 to 12",
		"calendar: {fiscalYearStart: April}": "line 1: calendar.fiscalYearStart must be the number of a month, from 1 to 12",
		"calendar: {timeZone: Local}":        "line 1: calendar.timeZone must be an IANA name, such as UTC or Europe/Paris",
		"calendar: {weekstart: sunday}":      `line 1: the key "weekstart" is unknown; correct or remove it`,

		"entities: {t: {maxPageSize: -1}}":                  "entities.t.maxPageSize must be at least 1",
		"entities: {t: {fields: {f: {sensitivity: high}}}}": "entities.t.fields.f.sensitivity must be public, sensitive or secret",
		"entities: {t: {relationships: {r: {to: u}}}}": "entities.t.relationships.r needs to and keys, " +
			"as in {to: customers, keys: {customerId: id}}",
		"roles: {r: {rowFilters: {t: {field: a, field: b}}}}": `line 1: mapping key "field" already defined at line 1`,
	} {
		want = "badConfig: In candor.yaml, " + want + ". Nothing is served until it is mended."
		if _, err := ParseConfig([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestConfigKeepsTheDefaultsThatItDoesNotSet(t *testing.T) {
	c, err := ParseConfig([]byte("limits: {memory: 1GiB}\nretention: {grace: 7d}"))
	if err != nil {
		t.Fatal(err)
	}
	limits := Limits{
		DefaultPageSize: 20, MaxPageSize: 500, MaxResponseBytes: 32000,
		QueryTimeout: Duration(30 * time.Second), SearchTime: Duration(2 * time.Second), Memory: 1 << 30,
	}
	if c.Limits != limits || c.Retention != (Retention{Keep: 5, Grace: Duration(7 * 24 * time.Hour)}) {
		t.Errorf("got %+v", c)
	}
}

func TestUnheededSettings(t *testing.T) {
	for text, want := range map[string]string{
		"entities: {people: {key: [id]}, later: {}}": "",
		"entities: {peple: {}}":                      `entities names "peple", which is not loaded; if it means "people"`,
		"entities: {people: {key: [nope]}}":          `entities.people.key names "nope", which is no field`,
		"entities: {people: {key: [name]}}":          "entities.people.key does not identify each row",
		"entities: {people: {timeField: name}}":      "entities.people.timeField is not a date",
		"roles: {r: {reveal: [email]}}":              `roles.r.reveal names "email" with no entity`,
		"roles: {r: {reveal: [people.mail]}}":        `roles.r.reveal names "mail", which is no field`,
	} {
		c, err := ParseConfig([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(c.Unheeded(&staff().History), "\n")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
