package chart

import (
	"slices"
	"testing"
	"time"
)

func TestTicksFollowAChangeOfClocks(t *testing.T) {
	p := pageOf("at:timestamptz,n:integer", "2025-03-09T00:00:00-05:00,1", "2025-03-09T01:10:00-05:00,1", "2025-03-09T04:00:00-04:00,2")
	p.Applied = []byte(`{"timeZone":"America/New_York"}`)
	slots := mustChart(t, p, groupsOf("at", "n=count()"), Options{}).x.slots
	var got []string
	for _, each := range (calendarStep{seconds: hour, layout: "15:04"}).ticks(slots[0].when, slots[len(slots)-1].when) {
		got = append(got, each.text+" is "+time.Unix(int64(each.at), 0).UTC().Format("15Z"))
	}
	if want := []string{"9 Mar 2025 00:00 is 05Z", "01:00 is 06Z", "03:00 is 07Z", "04:00 is 08Z"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
