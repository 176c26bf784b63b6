package calendar

import (
	"testing"
	"time"
)

func TestZone(t *testing.T) {
	for name, want := range map[string]string{
		"America/Vancouver": "2026-12-15T00:30:00-07:00", "US/Pacific": "2026-12-14T23:30:00-08:00", "Asia/Kathmandu": "2026-12-15T13:15:00+05:45",
		"Etc/GMT+5": "2026-12-15T02:30:00-05:00", "": "2026-12-15T07:30:00Z",
	} {
		zone, ok := Zone(name)
		if !ok {
			t.Fatalf("%s is unknown", name)
		}
		if got := time.Date(2026, 12, 15, 7, 30, 0, 0, time.UTC).In(zone).Format(time.RFC3339); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for _, name := range []string{"Local", "Factory", "PST", "IST", "america/vancouver", "America", "posix/UTC", "../UTC", " ", "Asia/Kathmandu Asia/Katmandu"} {
		if _, ok := Zone(name); ok {
			t.Errorf("%q is taken for a zone", name)
		}
	}
}
