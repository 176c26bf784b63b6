package datasets

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// reserved are the keys that Candor adds to items.
var reserved = []string{"_rows", "_skippedNulls", "_nullBecause", "_dataFrom", "_dataThrough"}

// Union names the columns of a source's parts, and unites them by name.
type Union struct {
	Names []string
	// Unnamed marks the columns that had no name in their file.
	Unnamed map[int]bool
	Notices []catalog.Notice

	exact, folded map[string]int
	// gaps marks the columns that some part lacks.
	gaps map[int]bool
	// first labels the first part, and earlier counts the columns of the parts before this one.
	first   string
	earlier int
	// taken holds this part's names, and used its columns.
	taken map[string]bool
	used  map[int]bool
}

// Begin starts a part.
func (u *Union) Begin(label string) {
	if u.exact == nil {
		u.first, u.exact, u.folded, u.Unnamed, u.gaps = label, map[string]int{}, map[string]int{}, map[int]bool{}, map[int]bool{}
	}
	u.earlier, u.taken, u.used = len(u.Names), map[string]bool{}, map[int]bool{}
}

// Add returns the place of each of some more columns of the part. An empty,
// repeated or reserved name is replaced, by one that no other column has.
func (u *Union) Add(names ...string) ([]int, error) {
	keeps := make([]bool, len(names))
	for i, name := range names {
		if keeps[i] = name != "" && !u.taken[name] && !slices.Contains(reserved, name); keeps[i] {
			u.taken[name] = true
		}
	}
	places, suffixes := make([]int, len(names)), map[string]int{}
	for i, name := range names {
		why := ""
		if !keeps[i] {
			stem, n := name, max(2, suffixes[name])
			if why = "repeats another's name, or one that Candor uses"; name == "" {
				stem, n, why = "column", len(u.used)+1, "has no name"
			}
			for name = fmt.Sprint(stem, "_", n); u.taken[name]; name = fmt.Sprint(stem, "_", n) {
				n++
			}
			u.taken[name], suffixes[stem] = true, n+1
		}
		before := len(u.Names)
		if places[i] = u.place(name); len(u.Names) > before && why != "" {
			u.Unnamed[places[i]] = names[i] == ""
			u.Notices = append(u.Notices, catalog.Notice{
				Code: catalog.Renamed, Field: name,
				Message: fmt.Sprintf("Column %d %s, so it is called %s.", len(u.used), why, catalog.Quote(name)),
			})
		}
		if len(u.Names) > MaxColumns {
			return nil, TooWide(u.first)
		}
	}
	return places, nil
}

// place finds a name among the earlier parts' columns, ignoring case if need be.
func (u *Union) place(name string) int {
	i, found := u.exact[name]
	if !found {
		i, found = u.folded[strings.ToLower(name)]
		found = found && i < u.earlier && !u.taken[u.Names[i]]
	}
	if !found || u.used[i] {
		i = len(u.Names)
		u.Names, u.exact[name], u.folded[strings.ToLower(name)] = append(u.Names, name), i, i
	}
	u.used[i] = true
	return i
}

// AddPartition returns the place of each of a part's partition keys, or -1 where
// the file has that column itself.
func (u *Union) AddPartition(p Part) ([]int, error) {
	places := make([]int, len(p.Partition))
	for i, pair := range p.Partition {
		if pair.Key == p.SourceField && pair.Key != "" && u.taken[pair.Key] {
			return nil, catalog.Errorf(catalog.BadInput, "%s already has a field %s", catalog.Quote(p.Label), catalog.Quote(pair.Key)).
				Fix("give --source-field another name")
		}
		if places[i] = -1; !u.taken[pair.Key] {
			added, err := u.Add(pair.Key)
			if err != nil {
				return nil, err
			}
			places[i] = added[0]
		}
	}
	return places, nil
}

// End checks that the part belongs with the earlier ones: that it only adds or
// only lacks columns, or shares at least half of them all.
func (u *Union) End(label string) error {
	shared := len(u.used) - (len(u.Names) - u.earlier)
	if shared == u.earlier || shared == len(u.used) || 2*shared >= len(u.Names) {
		u.noticeGaps()
		return nil
	}
	return Unrelated(u.first, label, "have different columns")
}

// noticeGaps tells of the columns that only this part, or only earlier ones, have.
func (u *Union) noticeGaps() {
	for i, name := range u.Names {
		if u.earlier > 0 && (i >= u.earlier || !u.used[i]) && !u.gaps[i] {
			u.gaps[i] = true
			u.Notices = append(u.Notices, catalog.Notice{
				Code: catalog.Assumed, Kind: assumed.MissingFromParts, Field: name,
				Message: message.Fact("%s is missing from some parts, and is null in their rows", catalog.Quote(name)).
					Fix("if it goes by another name there, rename it and load again").String(),
			})
		}
	}
}

// Unrelated is the error for two files that can't be parts of one entity.
func Unrelated(first, second, how string) error {
	folder, _, inFolder := strings.Cut(second, "/")
	pattern := ""
	if inFolder {
		pattern = folder + "/*" + path.Ext(second)
	}
	return catalog.Errorf(catalog.BadInput, "%s and %s %s, so they are not parts of one table",
		catalog.Quote(first), catalog.Quote(second), how).
		Fix("%s", message.LoadApart(pattern))
}

// TooWide is the error for a file past [MaxColumns].
func TooWide(label string) error {
	return catalog.Errorf(catalog.LimitExceeded, "%s has more than 10,000 columns", catalog.Quote(label)).
		Fix("export fewer, or one row for each value")
}
