package engine

import (
	"encoding/json"
	"slices"

	"github.com/candor/candor/engine/result"
)

// narrowTypes leaves a page of changes with only the types that its items use, if all would take more than room.
// It returns how many of n items it has made room for, which is at least one of them.
func narrowTypes(page *result.Page, room, n int, rowAt func(i int) result.Row) int {
	sizes, all := map[string]int{}, 0
	for _, column := range page.Types {
		sizes[column.Name] = len(column.Name) + len(column.Kind) + len(`"":"",`)
		all += sizes[column.Name]
	}
	if all <= room {
		return n
	}
	firstUse, typed := map[string]int{}, 0
	for ; typed < n; typed++ {
		for _, name := range fieldsIn(rowAt(typed)) {
			if _, used := firstUse[name]; !used {
				firstUse[name], room = typed, room-sizes[name]
			}
		}
		if room < 0 && typed > 0 {
			break
		}
	}
	page.Types = slices.DeleteFunc(slices.Clone(page.Types), func(column result.Column) bool {
		first, used := firstUse[column.Name]
		return !used || first >= typed
	})
	return typed
}

// fieldsIn lists the fields that a change shows.
func fieldsIn(change result.Row) (names []string) {
	for _, value := range change.Values {
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(value.Text), &members) // what is not an object has none
		for name := range members {
			names = append(names, name)
		}
	}
	return names
}
