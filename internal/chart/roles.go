package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// roles says what each column does in a chart.
type roles struct {
	x, series *column
	y         []*column
	// points means that each row is a point of a scatter, which label names.
	points bool
	label  *column
	// unused are the values that were asked for and have no place.
	unused []*column
}

func (r roles) title() string {
	measures := some(labels(r.y))
	if last := len(r.y) - 1; last > 0 && last < 4 {
		measures = some(labels(r.y[:last])) + " and " + r.y[last].label
	}
	switch {
	case r.points && r.series != nil:
		return measures + " against " + r.x.label + ", by " + r.series.label
	case r.points:
		return measures + " against " + r.x.label
	case r.series != nil:
		return measures + " by " + r.x.label + " and " + r.series.label
	}
	return measures + " by " + r.x.label
}

// fields names the columns that have a role.
func (r roles) fields() (list []string) {
	for _, c := range slices.Concat([]*column{r.x, r.series, r.label}, r.y) {
		if c != nil {
			list = append(list, names(c.members())...)
		}
	}
	return list
}

// pool holds the columns that have no role yet.
type pool struct {
	all, free []*column
}

// named takes the column that an option names, by its name or its label.
func (p *pool) named(option message.Term, name string) (*column, error) {
	if name == "" {
		return nil, nil
	}
	i := catalog.Match(p.all, func(c *column) string { return c.name }, name)
	if i < 0 {
		i = slices.IndexFunc(p.all, func(c *column) bool { return c.label == name })
	}
	if i < 0 {
		return nil, catalog.Errorf(catalog.UnknownField, "%s names %s, which is not a column of the result", option, catalog.Quote(name)).Suggest(name, names(p.all))
	}
	if c := p.first(func(c *column) bool { return c == p.all[i] }); c != nil {
		return c, nil
	}
	return nil, invalid("%s is named twice", catalog.Quote(name)).Fix("give it to only one of %s, %s and %s", message.ChartX, message.ChartY, message.ChartSeries)
}

// split takes each of some names as a list with commas, unless a column has it whole.
func (p *pool) split(given []string) (list []string) {
	for _, name := range given {
		if catalog.Match(p.all, func(c *column) string { return c.name }, name) >= 0 {
			list = append(list, name)
			continue
		}
		for part := range strings.SplitSeq(name, ",") {
			list = append(list, strings.TrimSpace(part))
		}
	}
	return list
}

// first takes the first column that passes a test, or returns nil.
func (p *pool) first(test func(*column) bool) *column {
	i := slices.IndexFunc(p.free, test)
	if i < 0 {
		return nil
	}
	c := p.free[i]
	p.free = slices.Delete(p.free, i, i+1)
	return c
}

// every takes all the columns that pass a test.
func (p *pool) every(test func(*column) bool) []*column {
	taken := p.passing(test)
	p.free = slices.DeleteFunc(p.free, test)
	return taken
}

func (p *pool) passing(test func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(p.free), func(c *column) bool { return !test(c) })
}

func isKey(c *column) bool      { return c.isKey }
func isCategory(c *column) bool { return c.scale == nominal }
func isOrdered(c *column) bool  { return c.scale != nominal }

// assign gives the columns the roles that the options name, and chooses the rest.
func assign(f *frame, opts Options) (r roles, err error) {
	p := &pool{all: f.columns, free: slices.Clone(f.columns)}
	if r.x, err = p.named(message.ChartX, opts.X); err != nil {
		return r, err
	}
	if r.series, err = p.named(message.ChartSeries, opts.Series); err != nil {
		return r, err
	}
	for _, name := range p.split(opts.Y) {
		y, err := p.named(message.ChartY, name)
		if err != nil {
			return r, err
		}
		if y == nil {
			continue
		}
		if y.scale != numeric {
			return r, invalid("%s names %s, which is not an amount", message.ChartY, catalog.Quote(y.name)).
				Fix("name a measure or a numeric field, and give categories to %s or %s", message.ChartX, message.ChartSeries)
		}
		r.y = append(r.y, y)
	}
	r.points = kind(opts.Kind) == scatter
	if f.grouped {
		err = r.ofGroups(p, kind(opts.Kind))
	} else {
		err = r.ofRows(f, p, kind(opts.Kind))
	}
	if (r.series != nil || r.points) && len(r.y) > maxPanels { // each needs a panel
		r.y, r.unused = r.y[:maxPanels], slices.Concat(r.y[maxPanels:], r.unused)
	}
	return r, err
}

func (r *roles) ofGroups(p *pool, asked kind) error {
	if !slices.ContainsFunc(p.all, isKey) {
		return nothing("A chart needs something to group by").Fix("add %s", message.GroupBy)
	}
	if r.x != nil && r.x.isAmount() {
		if r.points = true; asked != "" && asked != scatter {
			return invalid("%s names the measure %s, and only a scatter has one along it", message.ChartX, catalog.Quote(r.x.name)).
				Fix("name a key, and give measures to %s", message.ChartY)
		}
	}
	if r.points && r.x == nil && len(p.passing((*column).isAmount))+min(len(r.y), 1) > 1 {
		r.x = p.first((*column).isAmount)
	}
	if r.y == nil {
		r.y = p.every((*column).isAmount)
	}
	if len(r.y) == 0 {
		return nothing("A chart needs a measure that is a number").Fix("add one, such as a count")
	}
	if r.x == nil && r.series != nil && !r.points {
		r.x = joined(p.every(isKey)...)
		if parts := p.all; r.x != nil && slices.ContainsFunc(r.x.parts, isOrdered) {
			p.free, r.x = append(p.free, r.x.parts...), nil
			slices.SortFunc(p.free, func(a, b *column) int { return slices.Index(parts, a) - slices.Index(parts, b) })
		}
	}
	if r.x == nil {
		best := along(p.passing(isKey))
		r.x = p.first(func(c *column) bool { return c == best })
	}
	if r.x == nil {
		return invalid("%s takes the only key, which leaves none for the axis", message.ChartSeries).Fix("leave it out, or add a key to %s", message.GroupBy)
	}
	keys := p.every(isKey)
	switch {
	case r.points && r.x.isAmount():
		if last := len(keys) - 1; r.series == nil && last > 0 && keys[last].distinct() <= maxSeries {
			r.series, keys = keys[last], keys[:last]
		}
		r.label = joined(keys...)
	case r.series != nil:
		r.series = joined(append([]*column{r.series}, keys...)...)
	default:
		r.series = joined(keys...)
	}
	r.unused = p.free
	return nil
}

// along picks the key for the axis: time before numbers before categories, unless it has few values and another has more.
func along(keys []*column) *column {
	if len(keys) == 0 {
		return nil
	}
	rank := func(c *column) int {
		switch few := c.distinct() <= 3; {
		case c.scale == nominal || few:
			return 0
		case c.scale == temporal:
			return 2
		}
		return 1
	}
	// MaxFunc returns the first of equals.
	return slices.MaxFunc(keys, func(a, b *column) int {
		if rank(a) != rank(b) || rank(a) == 0 && a.scale == b.scale && max(a.distinct(), b.distinct()) <= maxSeries {
			return rank(a) - rank(b)
		}
		return cmp.Or(cmp.Compare(a.distinct(), b.distinct()), cmp.Compare(a.scale, b.scale))
	})
}

// maxUnasked is the most fields drawn when none was named.
const maxUnasked = 3

func (r *roles) ofRows(f *frame, p *pool, asked kind) error {
	needed := 2 - min(len(r.y), 1)
	amounts := len(p.passing((*column).isAmount))
	if r.x == nil && !r.points {
		r.x = p.first(func(c *column) bool { return c.scale == temporal })
	}
	if r.x == nil && !r.points {
		r.x = p.first((*column).isPeriod)
	}
	if r.x == nil && !r.points && (asked != "" || amounts < needed) {
		r.x = p.first(isCategory)
	}
	if r.x == nil && !r.points && f.page.Total <= maxCategories {
		r.x = p.first(func(c *column) bool { return isCategory(c) && c.distinct() == len(c.cells) })
	}
	if r.x == nil && amounts >= needed {
		r.x = p.first((*column).isAmount)
	}
	if r.x == nil {
		r.x = p.first((*column).isPeriod)
	}
	if r.y == nil {
		for y := p.first((*column).isAmount); y != nil; y = p.first((*column).isAmount) {
			if r.y = append(r.y, y); !f.chosen && len(r.y) == maxUnasked {
				break
			}
		}
		r.unused = p.every((*column).isAmount)
	}
	if r.x == nil || len(r.y) == 0 {
		return nothing("A chart of rows needs an amount, and another field to set it against").Fix("ask for both, or count the rows by groups")
	}
	events := r.x.scale == temporal && r.x.grain == ""
	r.points = r.points || asked == "" && (r.x.isAmount() || events)
	if r.series == nil && (r.points || asked == heatmap || repeats(r.x, nil)) {
		r.series = p.first(func(c *column) bool {
			if r.points {
				return f.chosen && isCategory(c) && c.distinct() <= maxSeries && c.distinct() < len(c.cells)
			}
			return !c.isAmount() && (f.chosen || c.distinct() <= len(c.cells)/2) && !repeats(r.x, c)
		})
	}
	r.points = r.points || asked == "" && isOrdered(r.x) && repeats(r.x, r.series)
	if r.points {
		r.label = p.first(isCategory)
	} else if repeats(r.x, r.series) && (r.series != nil || isOrdered(r.x) || asked == line) {
		return invalid("Several rows have the same %s", strings.Join(names(slices.DeleteFunc([]*column{r.x, r.series}, func(c *column) bool { return c == nil })), " and ")).
			Fix("sum them up by groups, tell them apart with %s, or give %s scatter", message.ChartSeries, message.ChartKind)
	}
	return nil
}

// repeats reports whether two rows have the same x in one series.
func repeats(x, series *column) bool {
	if series != nil {
		x = joined(x, series)
	}
	return x.distinct() < len(x.cells)
}
