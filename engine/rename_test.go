package engine

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

func TestARenameHoldsWhicheverNameTheSourceUses(t *testing.T) {
	t.Parallel()
	f := newFixture(t).config(`
entities:
  staff:
    key: [person, Site No]
    relationships: {site: {to: sites, keys: {siteId: id}}}
    fields:
      Who: {name: person}
      Site No: {name: siteId}
      Pay: {name: amount, sensitivity: sensitive}
      Temp: {name: warmth, nulls: [-999]}
`)
	f.csv("sites", "id,town\n1,Oslo\n2,Rome\n")
	for _, header := range []string{"Who,Site No,Pay,Temp", "person,siteId,amount,warmth"} {
		f.csv("staff", header+"\na,1,10,-999\na,2,20,5\nb,1,30,6\n")
		const want = `{"person":"a","site.town":"Oslo","warmth":null}`
		if got := f.ask("query", `{"entity":"staff","fields":["Who","site.town","Temp"],"pageSize":1}`).items(); got != want {
			t.Errorf("with %s, got %s", header, got)
		}
		if got := string(f.ask("describe", `{"entity":"staff"}`).text); !strings.Contains(got, `"key":["person","siteId"]`) {
			t.Errorf("with %s, got %s", header, got)
		}
		f.refused(catalog.RedactedField, "query", `{"entity":"staff","fields":["amount"]}`)
		f.refused(catalog.RedactedField, "query", `{"entity":"staff","fields":["Pay"]}`)
	}
}

func TestARenameToAnotherFieldsNameTakesNothingFromThatField(t *testing.T) {
	t.Parallel()
	f := newFixture(t).config(`
entities:
  staff:
    relationships: {boss: {to: staff, keys: {bossId: id}}}
    fields:
      old: {name: id}
      id: {nulls: [20]}
      ssn: {name: note}
      note: {sensitivity: public}
      pay: {name: band, sensitivity: sensitive}
roles: {default: {reveal: [staff.band]}}
`).csv("staff", "id,old,bossId,ssn,note,pay,band\n1,20,2,123-45-6789,x,5,a\n2,1,1,123-45-6780,y,6,b\n")
	if got := f.ask("query", `{"entity":"staff","fields":["old","boss.note"],"pageSize":1}`).items(); got != `{"old":20,"boss.note":"y"}` {
		t.Errorf("got %s", got)
	}
	f.refused(catalog.RedactedField, "query", `{"entity":"staff","fields":["ssn"]}`)
	f.refused(catalog.RedactedField, "query", `{"entity":"staff","fields":["pay"]}`)
}
