package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/search"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// omissions is in order of how much each could mislead.
var omissions = []result.Omission{result.OutOfTime, result.Unreadable, result.Withheld, result.Broken, result.InView, result.NotText}

// page returns one page of the matches, with all that it says about itself, within the byte budget.
func (s *searcher) page(ctx context.Context) (*result.Search, error) {
	search.Rank(s.hits)
	hits := s.hits[min(s.token.Offset, int64(len(s.hits))):]
	hits = hits[:min(len(hits), s.size)]
	budget, notices := s.view.Limits().MaxResponseBytes, append(s.notices(), s.caveats(hits)...)
	page := &result.Search{
		Paging: pager.Widest(s.total), ResultsFinal: !slices.ContainsFunc(notices, result.Notice.Incomplete), Restricted: s.restricted(),
		Searched: s.coverage(budget / 6), Freshness: []result.Freshness{}, FreshnessCount: len(s.read.Reads), Matches: []result.Match{},
	}
	if page.Notices = fitting(notices, budget/4); len(page.Notices) < len(notices) {
		page.NoticesCount = len(notices)
	}
	page.Definitions, page.DefinitionsCount = abridged(s.read.Definitions, budget/8)

	freshness, err := s.freshness(ctx, s.dated(hits)...)
	if err != nil {
		return nil, err
	}
	if freshness = addMatches(page, hits, freshness, budget); len(page.Matches) == 0 && len(hits) > 0 || pager.Size(page) > budget {
		return nil, catalog.Errorf(catalog.LimitExceeded, "This answer does not fit in %d bytes, even with one match", budget).
			Fix("raise limits.maxResponseBytes in candor.yaml")
	}
	others := min(len(freshness), max(catalog.ListLimit-len(page.Freshness), 0))
	others = pager.Fit(budget-pager.Size(page)-len(","), others, func(i int) int { return pager.Size(freshness[i]) })
	if page.Freshness = append(page.Freshness, freshness[:others]...); len(page.Freshness) == len(s.read.Reads) {
		page.FreshnessCount = 0
	}
	cut := result.ByPageSize
	if len(page.Matches) < len(hits) {
		cut = result.ByResponseBytes
	}
	page.Paging = s.place(s.total, len(page.Matches), cut)
	return page, nil
}

// addMatches adds the hits that fit, each with the freshness of its entity, and returns the freshness that is left.
func addMatches(page *result.Search, hits []search.Hit, freshness []result.Freshness, budget int) []result.Freshness {
	// shortestCut is the fewest characters that are still worth showing.
	const shortestCut = 24
	room := budget - pager.Size(page)
	for i, hit := range hits {
		at := slices.IndexFunc(freshness, func(f result.Freshness) bool { return f.Entity == hit.Entity })
		if at >= 0 {
			room -= pager.Size(freshness[at]) + len(",")
		}
		if i == 0 && pager.Size(hit.Match) >= room { // a page must advance
			hit.Match = search.Cut(hit.Match, shortestCut)
		}
		if room -= pager.Size(hit.Match) + len(","); room < 0 {
			break
		}
		if page.Matches = append(page.Matches, hit.Match); at >= 0 {
			page.Freshness = append(page.Freshness, freshness[at])
			freshness = slices.Delete(freshness, at, at+1)
		}
	}
	return freshness
}

// dated returns the entities whose freshness a page may show: the oldest, and those of its hits.
func (s *searcher) dated(hits []search.Hit) []*catalog.Entity {
	oldest := slices.SortedStableFunc(slices.Values(s.read.Reads), func(a, b *catalog.Entity) int { return a.Stamp.SnapshotAt.Compare(b.Stamp.SnapshotAt) })
	var dated []*catalog.Entity
	for i, e := range oldest {
		if s.alone || i < catalog.ListLimit || slices.ContainsFunc(hits, func(h search.Hit) bool { return h.Entity == e.Name }) {
			dated = append(dated, e)
		}
	}
	return dated
}

func (s *searcher) restricted() bool {
	return !s.alone && s.view.Restricted() || s.read.Restricted()
}

// coverage returns what was searched, with as many of the omissions as some room allows.
func (s *searcher) coverage(room int) result.Searched {
	searched, all := s.searched, append([]result.Uncovered{}, s.searched.NotCovered...)
	slices.SortStableFunc(all, func(a, b result.Uncovered) int {
		return slices.Index(omissions, a.Reason) - slices.Index(omissions, b.Reason)
	})
	shown := pager.Fit(room, min(len(all), catalog.ListLimit), func(i int) int {
		all[i].Fields, all[i].FieldsCount = result.Bounded(all[i].Fields)
		return pager.Size(all[i])
	})
	if searched.NotCovered = all[:shown]; shown < len(all) {
		searched.NotCoveredCount = len(all)
	}
	return searched
}

func (s *searcher) notices() []result.Notice {
	var all []result.Notice
	omitted := func(why result.Omission) bool {
		return slices.ContainsFunc(s.searched.NotCovered, func(u result.Uncovered) bool { return u.Reason == why })
	}
	if omitted(result.OutOfTime) {
		remedy := "search one entity, or raise limits.searchTime in candor.yaml"
		if s.alone {
			remedy = "filter them with contains(), or raise limits.searchTime in candor.yaml"
		}
		all = append(all, result.Notice{Code: result.SearchIncomplete, Parts: message.Fact("Time ran out before some text fields were searched").Fix("%s", remedy)})
	}
	if omitted(result.Unreadable) {
		all = append(all, result.Notice{Code: result.SearchIncomplete, Parts: message.Fact("An entity could not be read").Fix("search it alone to see why")})
	}
	if s.searched.Rows == 0 && !omitted(result.Unreadable) {
		all = append(all, result.Notice{Code: result.EmptyEntity, Parts: message.Fact("There are no rows in scope, so only names were searched").
			Fix("don't conclude that the value is absent elsewhere")})
	}
	if s.total == 0 {
		all = append(all, result.Notice{Code: result.NoMatch, Parts: message.Fact("Nothing that was searched matches").
			Fix("try one word or a part of it, and look for a number or a date with a filter")})
	}
	for _, e := range s.read.Reads {
		var newer result.Noticed
		noticeNewer(&newer, "", e)
		all = append(append(all, newer.Notices...), loadNotices(e)...)
	}
	for i, n := range all {
		all[i].Message = cmp.Or(n.Message, n.Parts.String())
	}
	return all
}

// caveats returns those that bear on the values among some hits.
func (s *searcher) caveats(hits []search.Hit) []result.Notice {
	var relied bind.Relied
	for _, e := range s.read.Reads {
		for _, c := range bind.Caveats(bind.Context{View: s.view, Now: s.now}, e) {
			if slices.ContainsFunc(hits, func(h search.Hit) bool {
				return h.Kind == result.ValueMatch && (s.alone || h.Entity == e.Name) && (c.Fields == nil || slices.Contains(c.Fields, h.Field))
			}) {
				relied.Caveats = append(relied.Caveats, bind.Caveat{Caveat: c, Entity: e})
			}
		}
	}
	var said result.Noticed
	noticeMeaning(&said, relied)
	return said.Notices
}
