package ir

import "github.com/candor/candor/catalog"

// Origin returns the stored field that a timeline is, or nil if its dates were worked out.
func (l *Timeline) Origin() *Origin {
	if sources := l.Of.Sources; len(sources) == 1 && l.Of.Expr == Expr(sources[0].Column) {
		return sources[0].Origin
	}
	return nil
}

// Step returns how far apart a timeline's dates come, or "" if that is not known. A union has the step that its members share.
func (l *Timeline) Step() catalog.Step {
	if origin := l.Origin(); origin != nil {
		return origin.Step
	}
	if len(l.Follows) < 2 {
		return ""
	}
	var shared catalog.Step
	for _, t := range (&Time{Line: l}).Followed() {
		if len(t.Line.Follows) > 1 {
			continue
		}
		origin := t.Line.Origin()
		if origin == nil || origin.Step == "" || len(t.Moves) > 0 || shared != "" && origin.Step != shared {
			return ""
		}
		shared = origin.Step
	}
	return shared
}
