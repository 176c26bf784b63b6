package duck

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// This file measures DuckDB's time zones, and spells them as internal/calendar reads them.

// No zone changed its clocks before firstYear, and each follows one rule from ruleYear on. The
// years from there to endYear start on every day of the week, both as leap years and not.
const firstYear, ruleYear, endYear = 1840, 2101, 2129

// offsetMacro gives a zone's offset at an instant, both in seconds.
const offsetMacro = "CREATE MACRO offset_at(zone, s) AS epoch_us(timezone(zone, make_timestamptz(s * 1000000))) // 1000000 - s"

// transition is a change of a zone's offset.
type transition struct{ at, from, to int64 }

func newYear(year int) int64 { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Unix() }

func oneText(t *testing.T, db *DB, statement string, params ...string) (text string) {
	t.Helper()
	if err := db.pool.QueryRowContext(t.Context(), statement, driverArgs(params)...).Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

// zoneNames leaves out the names that are Java's or ICU's own, and not IANA's.
func zoneNames(t *testing.T, db *DB) []string {
	t.Helper()
	return strings.Fields(oneText(t, db, `SELECT string_agg(name, ' ' ORDER BY name) FROM pg_timezone_names()
		WHERE (length(name) > 3 OR name IN ('GB', 'NZ', 'CET', 'EET', 'EST', 'GMT', 'HST', 'MET', 'MST', 'PRC', 'ROC', 'ROK', 'UCT', 'UTC', 'WET'))
		AND name NOT LIKE 'SystemV/%' AND name NOT IN ('Factory', 'Etc/Unknown', 'US/Pacific-New', 'Canada/East-Saskatchewan')`))
}

// transitionsOf finds the days on which an offset changed, then the hour, the minute and the second.
func transitionsOf(t *testing.T, db *DB, zone string) (all []transition) {
	t.Helper()
	before := fmt.Sprintf("SELECT s FROM range(%d, %d, 86400) AS r(s) WHERE offset_at($1, s) <> offset_at($1, s + 86400)", newYear(firstYear), newYear(endYear))
	for _, steps := range []string{"0, 86400, 3600", "0, 3600, 60", "0, 60, 1"} {
		before = fmt.Sprintf("SELECT max(b.s + i) AS s FROM (%s) AS b, range(%s) AS r(i) WHERE offset_at($1, b.s + i) = offset_at($1, b.s) GROUP BY b.s", before, steps)
	}
	text := oneText(t, db, "SELECT coalesce(string_agg(concat_ws(' ', s + 1, offset_at($1, s), offset_at($1, s + 1)), chr(10) ORDER BY s), '') FROM ("+before+")", zone)
	for line := range strings.Lines(text) {
		var c transition
		if _, err := fmt.Sscan(line, &c.at, &c.from, &c.to); err != nil {
			t.Fatal(err)
		}
		all = append(all, c)
	}
	return all
}

// yearly is a transition that recurs: some seconds after the start of a month's nth weekday. The 5th is the last.
type yearly struct {
	month, nth, weekday int
	seconds, from, to   int64
}

func (y yearly) in(year int) transition {
	day := time.Date(year, time.Month(y.month), 1, 0, 0, 0, 0, time.UTC)
	day = day.AddDate(0, 0, (y.weekday-int(day.Weekday())+7)%7+7*(y.nth-1))
	if int(day.Month()) != y.month {
		day = day.AddDate(0, 0, -7)
	}
	return transition{day.Unix() + y.seconds - y.from, y.from, y.to}
}

func (c transition) year() int { return time.Unix(c.at, 0).UTC().Year() }

// ruleOf finds the rule of every second transition, with the earliest time of day that fits.
func ruleOf(t *testing.T, recent []transition) (best yearly) {
	t.Helper()
	const week = 7 * 86400
	first := recent[0]
	for i := range 12 * 5 * 7 {
		y := yearly{month: i/35 + 1, nth: i/7%5 + 1, weekday: i % 7, from: first.from, to: first.to}
		y.seconds = first.at - y.in(first.year()).at
		fits := max(y.seconds, -y.seconds) < week && (best.month == 0 || max(y.seconds, -y.seconds) < max(best.seconds, -best.seconds))
		for pair := range slices.Chunk(recent, 2) {
			fits = fits && y.in(pair[0].year()) == pair[0]
		}
		if fits {
			best = y
		}
	}
	if best.month == 0 {
		t.Fatalf("no yearly rule gives %v", recent)
	}
	return best
}

func clockText(seconds int64) string {
	if seconds < 0 {
		return "-" + clockText(-seconds)
	}
	return fmt.Sprintf("%d:%02d", seconds/3600, seconds/60%60)
}

// zoneEntry spells a zone's rule, and the transitions that come before it.
func zoneEntry(t *testing.T, db *DB, zone string) string {
	t.Helper()
	all, rule := transitionsOf(t, db, zone), ""
	if i := slices.IndexFunc(all, func(c transition) bool { return c.at >= newYear(ruleYear) && c.to > c.from }); i >= 0 {
		on, off := ruleOf(t, all[i:]), ruleOf(t, all[i+1:])
		rule = fmt.Sprintf("STD%sDST%s", clockText(-on.from), clockText(-on.to))
		for _, y := range []yearly{on, off} {
			rule += fmt.Sprintf(",M%d.%d.%d/%s", y.month, y.nth, y.weekday, clockText(y.seconds))
		}
		follows := func(c, next transition) bool {
			return (c == on.in(c.year()) || c == off.in(c.year())) && next.at-c.at < 365*86400
		}
		for n := len(all); n > 1 && follows(all[n-2], all[n-1]); n-- {
			all = all[:n-1]
		}
	}
	words := []string{oneText(t, db, "SELECT offset_at($1, $2::BIGINT)::VARCHAR", zone, fmt.Sprint(newYear(firstYear)))}
	for _, c := range all {
		words = append(words, fmt.Sprint(c.at, " ", c.to))
	}
	return rule + "\t" + strings.Join(words, " ")
}

// zoneTable has a line for each set of zones that are alike.
func zoneTable(t *testing.T, db *DB) []byte {
	t.Helper()
	names := map[string][]string{}
	for _, zone := range zoneNames(t, db) {
		entry := zoneEntry(t, db, zone)
		names[entry] = append(names[entry], zone)
	}
	var lines []string
	for entry, zones := range names {
		lines = append(lines, strings.Join(zones, " ")+"\t"+entry+"\n")
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, ""))
}
