package usage

import (
	"cmp"
	"slices"
	"time"
)

// slowestCalls is how many calls a summary singles out.
const slowestCalls = 5

// Summary is the log in brief.
type Summary struct {
	Since time.Time `json:"since"`
	Counts
	// Groups are by entity and tool, the busiest first.
	Groups  []Group `json:"groups"`
	Slowest []Call  `json:"slowest"`
	// Unreadable counts damaged lines, which are in no other count.
	Unreadable int `json:"unreadable"`
}

// Counts counts calls, those that failed, and those whose result was empty.
type Counts struct {
	Calls  int `json:"calls"`
	Errors int `json:"errors"`
	Empty  int `json:"empty"`
}

// Group is the calls of one tool about one entity.
type Group struct {
	Entity string `json:"entity"`
	Tool   string `json:"tool"`
	Counts
}

func (c *Counts) add(call Call) {
	c.Calls++
	if call.Error != "" {
		c.Errors++
	} else if call.Total != nil && *call.Total == 0 {
		c.Empty++
	}
}

// Summarize sums up the calls since a time for which keep is true.
func Summarize(storeDir string, since time.Time, keep func(Call) bool) (s *Summary, err error) {
	s = &Summary{Since: since.UTC(), Groups: []Group{}, Slowest: []Call{}}
	places := map[[2]string]int{}
	s.Unreadable, err = each(storeDir, since, func(call Call) {
		if !keep(call) {
			return
		}
		key := [2]string{call.Entity, call.Tool}
		if _, seen := places[key]; !seen {
			places[key], s.Groups = len(s.Groups), append(s.Groups, Group{Entity: call.Entity, Tool: call.Tool})
		}
		s.add(call)
		s.Groups[places[key]].add(call)
		s.Slowest = append(s.Slowest, call)
		slices.SortStableFunc(s.Slowest, func(a, b Call) int { return cmp.Compare(b.DurationMs, a.DurationMs) })
		s.Slowest = s.Slowest[:min(len(s.Slowest), slowestCalls)]
	})
	slices.SortFunc(s.Groups, func(a, b Group) int {
		return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Tool, b.Tool))
	})
	return s, err
}
