package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func staff() *shelf {
	s := newShelf()
	s.load("people", "id", "name", "email:sensitive", "password:secret")
	s.load("teams", "id")
	return s
}

func TestWhatARoleSees(t *testing.T) {
	for _, c := range []struct{ name, config, role, want string }{
		{"the default", "", "", "[id name] less [email password]"},
		{"the owner, but no secret", "", "owner", "[id name email] less [password]"},
		{"a revealed field, in any case", "roles: {hr: {reveal: [People.EMAIL]}}", "hr", "[id name email] less [password]"},
		{"no secret is revealed", "roles: {hr: {reveal: [people.password]}}", "hr", "[id name] less [email password]"},
		{"another entity's grant", "roles: {hr: {reveal: [teams.email]}}", "hr", "[id name] less [email password]"},
		{"a class lowered", "entities: {people: {fields: {email: {sensitivity: public}}}}", "", "[id name email] less [password]"},
		{"a class raised", "entities: {people: {fields: {NAME: {sensitivity: secret}}}}", "owner", "[id email] less [name password]"},
		{"a hidden entity", "roles: {guest: {entities: [teams]}}", "guest", "unknownEntity entity teams"},
		{"no entities", "roles: {guest: {entities: []}}", "guest", "unknownEntity entity"},
		{"an unknown role", "roles: {hr: {}}", "ownr", "forbidden owner,hr,default"},
		{"a class for no field", "entities: {people: {fields: {nome: {sensitivity: secret}}}}", "", "badConfig"},
	} {
		var e *Entity
		v, err := staff().tryView(t, c.config, c.role)
		if err == nil {
			e, err = v.Entity("people")
		}
		var got string
		if err != nil {
			got = refusal(err)
		} else {
			got = fmt.Sprint(e.FieldNames(), " less ", e.Redacted)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAGrantDoesNotSpreadToANameInAnotherCase(t *testing.T) {
	s := staff()
	s.load("People", "id")
	if got := s.view(t, "roles: {r: {entities: [People]}}", "r").Names(); !slices.Equal(got, []string{"People"}) {
		t.Errorf("got %v", got)
	}
}

func TestTheLatestClassHoldsForAnOlderSnapshot(t *testing.T) {
	s := newShelf()
	s.load("people", "id", "note")
	s.load("people", "id", "note:sensitive")
	v, err := NewView(&s.History, 1, new(Config), "")
	if err != nil {
		t.Fatal(err)
	}
	if e := entityOf(t, v, "people"); e.Stamp.ID != "people1" || e.NewerSnapshot != "people2" || !slices.Equal(e.Redacted, []string{"note"}) {
		t.Errorf("got %+v", e)
	}
}

func TestNoticesKeepToTheRole(t *testing.T) {
	s := newShelf()
	s.load("people", "id", "age", "email:sensitive").Notices = []Notice{
		{Code: KeptAsText, Field: "age", Flag: "--type", Message: "line 7"},
		{Code: KeptAsText, Field: "email", Message: "line 8"},
		{Code: Assumed, Message: "line 9"},
		{Code: RowsRejected, Rows: 2, Message: "line 10"},
	}
	const config = "roles: {eu: {rowFilters: {people: {field: age, operator: eq, value: 01}}}}"
	for role, want := range map[string]string{
		"owner":   "keptAsText:age:0:true keptAsText:email:0:true assumed::0:true rowsRejected::2:true",
		"default": "keptAsText:age:0:true assumed::0:true rowsRejected::2:true",
		"eu":      "keptAsText:age:0:false rowsRejected::0:false",
	} {
		var got []string
		for _, n := range entityOf(t, s.view(t, config, role), "people").Notices {
			got = append(got, fmt.Sprintf("%s:%s:%d:%t", n.Code, n.Field, n.Rows, strings.Contains(n.Message, "line")))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", role, got, want)
		}
	}
}

func TestARowFilterHidesWhatDescribesOtherRows(t *testing.T) {
	v := staff().view(t, "roles: {eu: {rowFilters: {people: {field: name, operator: eq, value: 01}}}}", "eu")
	e := entityOf(t, v, "people")
	if string(e.RowFilter) != `{"field":"name","operator":"eq","value":"01"}` || e.Stamp.Rows != -1 || e.Fields[0].Profile != nil {
		t.Errorf("got the filter %s, %d rows and the profile %v", e.RowFilter, e.Stamp.Rows, e.Fields[0].Profile)
	}
	if all := entityOf(t, v.Unbound(), "people"); all.RowFilter != nil || len(all.Fields) != 4 {
		t.Errorf("unbound, got %+v", all)
	}
}

func TestWhichSettingsChangeThePolicy(t *testing.T) {
	base := staff().view(t, "", "").Policy()
	for config, changes := range map[string]bool{
		"limits: {maxPageSize: 9}":                                    false,
		"entities: {people: {description: Staff}}":                    false,
		"entities: {people: {operators: []}}":                         true,
		"entities: {people: {fields: {name: {sensitivity: secret}}}}": true,
		"roles: {default: {reveal: [people.email]}}":                  true,
		"roles: {other: {reveal: [people.email]}}":                    false,
	} {
		if got := staff().view(t, config, "").Policy() != base; got != changes {
			t.Errorf("%s: got %t, want %t", config, got, changes)
		}
	}
}
