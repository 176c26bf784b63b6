package cli

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

var (
	joinPhrasing = phrasing{flag: "--join", form: "[NAME=]ENTITY on OWN=THEIRS,… [where FORMULA] [latest OWN=THEIRS]", clauses: []string{"on", "where", "latest"}}
	betweenKeys  = regexp.MustCompile(`(?i),|\sand\s`)
	equals       = regexp.MustCompile(`==?`)
	notEquality  = regexp.MustCompile(`(?i)[<>]|!=|\sor\s`)
)

func readJoin(text string) (join query.Join, err error) {
	said, err := joinPhrasing.read(text)
	if err != nil {
		return join, err
	}
	as, to := syntax{}.named(said[""])
	join = query.Join{As: as, To: bare(to), On: said["where"]}
	if join.To == "" {
		return join, joinPhrasing.refuse(text, "names no entity")
	}
	prefix := cmp.Or(as, join.To) + "."
	if join.Keys, err = readPairs(said["on"], prefix); err != nil {
		return join, err
	}
	join.Latest, err = readPairs(said["latest"], prefix)
	return join, err
}

// readPairs reads OWN=THEIRS,…, where a lone name is both. As in SQL, theirs may come first if it has the join's prefix.
func readPairs(text, prefix string) (map[string]string, error) {
	if text == "" {
		return nil, nil
	}
	pairs := map[string]string{}
	for _, pair := range splitAt(text, betweenKeys) {
		sides := splitAt(pair, equals)
		own, theirs := sides[0], sides[len(sides)-1]
		if len(sides) > 2 || own == "" || theirs == "" || notEquality.MatchString(outline(pair)) {
			return nil, badUsage("--join takes pairs of fields after on and latest, and %s is not one", catalog.Quote(pair)).
				Fix("write OWN=THEIRS, and put any other condition after where, with %s before their fields", catalog.Quote(prefix))
		}
		if strings.HasPrefix(own, prefix) && !strings.HasPrefix(theirs, prefix) {
			own, theirs = theirs, own
		}
		if _, twice := pairs[own]; twice {
			return nil, badUsage("--join pairs %s twice", catalog.Quote(own)).Fix("put the second test after where")
		}
		pairs[own] = strings.TrimPrefix(theirs, prefix)
	}
	return pairs, nil
}
