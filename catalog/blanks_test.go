package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestNoBlankLiftsALimit(t *testing.T) {
	for template, want := range map[string]string{
		"roles:\n  r: BLANK":                                                     "line 2: the role is empty",
		"roles:\n  r:\n    entities: BLANK":                                      "line 3: entities is empty",
		"roles:\n  r:\n    rowFilters: BLANK":                                    "line 3: rowFilters is empty",
		"roles:\n  r:\n    rowFilters:\n      t: BLANK":                          "line 4: a row filter",
		"roles:\n  r:\n    rowFilters:\n      t:\n        all: BLANK":            "line 5: a row filter",
		"roles:\n r:\n  rowFilters:\n   t:\n    all:\n    - a\n    - BLANK":      "line 7: a row filter",
		"entities:\n  t:\n    operators: BLANK":                                  "line 3: operators is empty",
		"entities:\n  t:\n    exclude: BLANK":                                    "line 3: exclude is empty",
		"entities:\n  t:\n    fields:\n      f:\n        sensitivity: BLANK":     "line 5: sensitivity is empty",
		"roles:\n  a: &a {entities: [t]}\n  r:\n    <<: *a\n    entities: BLANK": "line 5: entities is empty",
		"roles:\n  r:\n    <<:\n    - entities: BLANK":                           "line 4: entities is empty",
		"views: &none BLANK\nroles: {r: {entities: *none}}":                      "entities is empty",
	} {
		for _, blank := range []string{"", "~", "null", "NULL", "!!null ''", "# [t]"} {
			refusedWith(t, strings.ReplaceAll(template, "BLANK", blank), want)
		}
	}
	for text, want := range map[string]string{
		"entities: {t: {exclude: ' '}}":                                            "line 1: exclude is empty",
		"entities: {t: {fields: {f: {sensitivity: ''}}}}":                          "line 1: sensitivity is empty",
		"roles: {r: {rowFilters: {t: ''}}}":                                        "line 1: a row filter",
		"roles: {r: {rowFilters: {t: {}}}}":                                        "line 1: a row filter",
		"roles: {r: {rowFilters: {t: {all: [a], any: []}}}}":                       "line 1: a row filter",
		"roles: {r: {rowFilters: {t: {field: null, operator: isNull}}}}":           "line 1: a row filter",
		"roles: {r: {rowFilters: {t: {field: f, operator: contains, value: ''}}}}": "line 1: a row filter",
	} {
		refusedWith(t, text, want)
	}
}

func refusedWith(t *testing.T, text, want string) {
	t.Helper()
	if _, err := ParseConfig([]byte(text)); err == nil || AsError(err).Code != BadConfig || !strings.Contains(err.Error(), want) {
		t.Errorf("%s\n got %v\nwant %s", text, err, want)
	}
}

func TestNoKeyIsLost(t *testing.T) {
	for _, key := range []string{"null", "Null", "NULL", "~", "!!null ''"} {
		for _, template := range []string{
			"entities:\n  KEY: {operators: []}", "entities:\n  t: {fields: {KEY: {sensitivity: secret}}}", "roles:\n  KEY: {entities: []}",
			"roles:\n  r: {rowFilters: {KEY: a = 1}}", "roles:\n  r: {KEY: [t]}", "entities:\n  recode: {KEY: [t]}",
			"entities:\n  t: {relationships: {r: {to: u, keys: {a: a, KEY: b}}}}",
		} {
			refusedWith(t, strings.ReplaceAll(template, "KEY", key), "line 2: YAML reads this key as null, and not as a name; put quotes around it")
		}
	}
	refusedWith(t, "roles:\n  r: {rowFilters: {<<: a = 1}}", "line 2: << has no mapping to merge")
	refusedWith(t, "roles:\n  r: {<<: }", "line 2: << has no mapping to merge")
	refusedWith(t, "roles:\n  &r r: {entities: []}\n  *r : {}", "line 3: this key repeats that of line 2")

	for _, key := range []string{"true", "no", "1e3", "0x10", "010", "1_000", ".inf", "2025-03-02", "'null'", "'~'", "'<<'"} {
		name, s := strings.Trim(key, "'"), newShelf()
		s.load(name, "id", name)
		config := "entities: {KEY: {fields: {KEY: {sensitivity: secret}}}}\nroles: {KEY: {entities: [KEY], rowFilters: {KEY: id = 1}}}"
		if e := entityOf(t, s.view(t, strings.ReplaceAll(config, "KEY", key), name), name); e.RowFilter == nil || !slices.Equal(e.Redacted, []string{name}) {
			t.Errorf("%s: the row filter is %s, and %v are withheld", key, e.RowFilter, e.Redacted)
		}
		overriding := "entities: {t: {fields: {<<: {KEY: {sensitivity: public}}, KEY: {sensitivity: secret}}}}"
		if c, err := ParseConfig([]byte(strings.ReplaceAll(overriding, "KEY", key))); err == nil && c.Entities["t"].Fields[name].Sensitivity == Public {
			t.Errorf("%s: the merged class won", key)
		}
	}
}

func TestHarmlessBlanksAreRead(t *testing.T) {
	for _, text := range []string{
		"", "~", "entities:\nroles:\nviews:\nquestions:\ncalendar:\nlimits:\nretention:",
		"entities: {t: , u: {description: , key: , timeField: , maxAge: , maxPageSize: , fields: , relationships: , filters: , measures: , caveats: }}",
		"entities: {t: {fields: {f: , sensitivity: , exclude: , g: {description: , recode: {null: none, ~: none}, nulls: [null]}}}}",
		"roles: {r: {}, s: {reveal: , probe: , entities: [], rowFilters: {}}}",
		"roles: {r: {rowFilters: {t: {field: f, operator: isNull, value: }, u: {field: f, operator: ne, value: ''}}}}",
		"roles: {a: &a {entities: [t]}, b: {<<: *a, probe: true}, c: {<<: {entities: }, entities: [t]}}",
	} {
		if _, err := ParseConfig([]byte(text)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestBlankItemsAllowNothing(t *testing.T) {
	c, err := ParseConfig([]byte("entities: {t: {operators: [~]}}\nroles:\n  r:\n    entities:\n    - # t"))
	if err != nil || c.Entities["t"].Operators == nil || c.Roles["r"].Entities == nil {
		t.Errorf("got %+v, %v", c, err)
	}
}
