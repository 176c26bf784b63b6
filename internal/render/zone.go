package render

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/calendar"
)

// Zone returns the time zone in which a page's instants are written.
func Zone(p *result.Page) *time.Location {
	var applied struct {
		TimeZone string
		Calendar query.Calendar
	}
	_ = json.Unmarshal(p.Applied, &applied) // an abridged list ends in text, which is passed over
	// The engine has checked the name.
	zone, _ := calendar.Zone(cmp.Or(applied.TimeZone, applied.Calendar.TimeZone))
	return cmp.Or(zone, time.UTC)
}
