package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine/query"
)

// typing is what is known of how a request was typed, so that an error can speak of that.
type typing struct {
	// flags holds the flag that filled a key or an entry of a list, where that is not the usual one.
	flags map[string]string
	// given is what --request gave, with its keys in order.
	given string
	// doubts are warnings that a flag may not mean what it seems to.
	doubts []string
}

// onceVar adds a flag that would lose something if it were empty, or given again.
func onceVar(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		if *value != "" {
			return errors.New("give it only once")
		} else if *value = strings.TrimSpace(text); *value == "" {
			return errors.New("it is empty")
		}
		return nil
	})
}

// flagAt gives the flag that fills each of a request's keys.
var flagAt = map[string]string{
	"filter": "--where", "compute": "--compute", "fields": "--fields", "orderBy": "--sort", "groupBy": "--by", "measures": "--measure",
	"derive": "--derive", "having": "--having", "pageSize": "-n", "pageToken": "--page-token", "asOf": "--as-of",
	"timeZone": "--time-zone", "from": "--from", "to": "--to", "key": "--key", "change": "--change",
	"calendar.timeZone": "--time-zone", "calendar.weekStart": "--week-start", "calendar.fiscalYearStart": "--fiscal-year-start",
	"with": "--union", "joins": "--join", "unpivot": "--unpivot", "expand": "--expand", "rollups": "--rollup", "topPer": "--top",
	"pivot": "--pivot", "totals": "--totals", "subtotals": "--subtotals", "fillGaps": "--fill-gaps",
	"groupBy.top": "--top", "groupBy.from": "--fill-from", "groupBy.to": "--fill-to", "derive.per": "--per",
}

var (
	// entryPath matches a path up to its first index, or else its first key.
	entryPath = regexp.MustCompile(`^(filter\.all\[\d+\]|\w*(\[\d+\])?)`)
	// memberPath takes the key of a list, and the key within its entry.
	memberPath = regexp.MustCompile(`^(\w+)\[\d+\](\.\w+).*`)
)

// flagOf returns the flag that filled a place in a request.
func (t typing) flagOf(path string) string {
	key := firstKey(path)
	if key == "filter" && strings.HasSuffix(path, ".formula") {
		return "--filter"
	}
	if member := memberPath.ReplaceAllString(path, "$1$2"); member != key && flagAt[member] != "" {
		return flagAt[member]
	}
	return cmp.Or(t.flags[entryPath.FindString(path)], t.flags[key], flagAt[key])
}

// added reports whether flags added a place to what --request gave.
func (t typing) added(req query.Paged, path string) bool {
	part := spelled(partAt(req, entryPath.FindString(path)))
	return t.flagOf(path) != "" && part != "null" && !strings.Contains(t.given, part)
}

// firstKey returns the key of the request that a path starts with.
func firstKey(path string) string {
	if i := strings.IndexAny(path, ".["); i >= 0 {
		return path[:i]
	}
	return path
}

// partAt returns the JSON value at a path of a request, such as measures[0].formula, or nil.
func partAt(req any, path string) (at any) {
	if json.Unmarshal([]byte(spelled(req)), &at) != nil {
		return nil
	}
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		at = object[step]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		}
	}
	return at
}

func spelled(part any) string {
	text, _ := json.Marshal(part) // plain data always encodes
	return string(text)
}

// textAt returns the string at a path of a request, or "".
func textAt(req query.Paged, path string) string {
	text, _ := partAt(req, path).(string)
	return text
}
