package literal_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

func clockIn(t *testing.T, zone string) *literal.Clock {
	clock, err := literal.ClockNamed(zone)
	if err != nil {
		t.Fatal(err)
	}
	return clock
}

func spell(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }

// A case is a kind, a zone and a constant.
func TestConstantsStandForPeriods(t *testing.T) {
	golden.Run(t, "testdata/constants.txt", func(kind, arguments string) string {
		zone, constant, _ := strings.Cut(arguments, " ")
		span, err := clockIn(t, zone).Read(constant, catalog.Type{Kind: catalog.Kind(kind)})
		if err != nil {
			return err.Error()
		}
		values := fmt.Sprintf("values %s to %s", span.First.Value.Text, span.Last.Value.Text)
		return fmt.Sprintf("%s\nperiod %s until %s, %s", values, spell(span.Period.Start), spell(span.Period.End), span.Period.End.Sub(span.Period.Start))
	})
}

// A case is a zone, an instant, and moves: a unit for its start, or a shift such as +1:month.
func TestValuesFollowTheirTimeline(t *testing.T) {
	golden.Run(t, "testdata/moves.txt", func(command, arguments string) string {
		words := strings.Fields(arguments)
		clock, moved := clockIn(t, words[0]), following(t, words[2:])
		at, err := time.Parse(time.RFC3339Nano, words[1])
		if err != nil {
			t.Fatal(err)
		}
		if command == "follow" {
			return spell(clock.Follow(moved, at))
		}
		first := clock.Reaches(moved, at)
		if clock.Follow(moved, first).Before(at) || !clock.Follow(moved, first.Add(-time.Nanosecond)).Before(at) {
			t.Errorf("%s: it is not first reached at %s", arguments, spell(first))
		}
		return spell(first)
	})
}

func following(t *testing.T, moves []string) *ir.Time {
	line := &ir.Value{Expr: &ir.Column{Of: catalog.Type{Kind: catalog.TimestampTZ}}}
	moved := &ir.Time{Line: &ir.Timeline{Of: line}}
	for _, word := range moves {
		move := ir.Move{Unit: ir.Unit(word)}
		if by, unit, shifts := strings.Cut(word, ":"); shifts {
			n, err := strconv.Atoi(by)
			if err != nil {
				t.Fatal(err)
			}
			move = ir.Move{Unit: ir.Unit(unit), Shift: n, Shifts: true}
		}
		moved.Moves = append(moved.Moves, move)
	}
	return moved
}

// A period is two years, as in 2001-2003, and a year that is left out is the end of all time.
func TestPeriodsCombine(t *testing.T) {
	golden.Run(t, "testdata/periods.txt", func(command, arguments string) string {
		left, right, _ := strings.Cut(arguments, " with ")
		got := periodsOf(left)
		switch command {
		case "complement":
			got = got.Complement()
		case "intersect":
			got = got.Intersect(periodsOf(right))
		}
		if got.Unbounded() {
			return "all time"
		}
		var texts []string
		for _, p := range got {
			texts = append(texts, yearOf(p.Start, literal.AllTime.Start)+"-"+yearOf(p.End, literal.AllTime.End))
		}
		return fmt.Sprint(texts)
	})
}

func periodsOf(text string) literal.Periods {
	var periods []literal.Period
	for word := range strings.FieldsSeq(text) {
		p := literal.AllTime
		start, end, _ := strings.Cut(word, "-")
		if at, err := time.Parse("2006", start); err == nil {
			p.Start = at
		}
		if at, err := time.Parse("2006", end); err == nil {
			p.End = at
		}
		periods = append(periods, p)
	}
	return literal.Union(periods...)
}

func yearOf(at, open time.Time) string {
	if at.Equal(open) {
		return ""
	}
	return at.Format("2006")
}
