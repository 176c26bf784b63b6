package findings

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/lazy"
)

// placeholderNumber matches -1, runs of nines, and the limits of integers, as a profile spells them.
var placeholderNumber = lazy.Regexp(`^((-1|255|-?3276[78]|65535|-?214748364[78]|4294967295|-?922337203685477580[78]|18446744073709551615|-?99+)(\.0+)?|(-9\.99|-?99+\.9)9*0*)$`)

// priceWords name amounts that end in 99 by design.
const priceWords vocabulary = "price fee cost amount"

// suspects is a field with an end that looks like a placeholder.
type suspects struct {
	*Field
	// low and high are those ends, or nil.
	low, high *catalog.Frequency
	// least and most are the ends of the other values. With none, least is the greater.
	least, most float64
}

// numberPlaceholders finds an end of a range that looks made up, repeats, and stands apart.
func (t *Table) numberPlaceholders(ctx context.Context, fields []*Field) error {
	var doubted, unlisted []*suspects
	for _, f := range fields {
		if !f.Type.Kind.Numeric() || f.Min == nil || f.Unique || *f.Min == *f.Max {
			continue
		}
		s := &suspects{Field: f, low: suspect(*f.Min), high: suspect(*f.Max), least: math.Inf(1), most: math.Inf(-1)}
		if number(*f.Min) > 0 { // 99 is a placeholder above the values, and never below
			s.low = nil
		}
		if most := number(*f.Max); most < 0 || most < 1000 && f.says(priceWords) {
			s.high = nil
		}
		// A high end that stands apart by itself leaves the upper half of the range empty.
		crowded := len(f.Histogram) > 4 && f.Histogram[len(f.Histogram)-2] > 0
		if s.low == nil && (s.high == nil || crowded) {
			continue
		}
		doubted = append(doubted, s)
		if f.Complete() {
			s.measureListed()
		} else {
			unlisted = append(unlisted, s)
		}
	}
	const batchFields = 100
	for batch := range slices.Chunk(unlisted, batchFields) {
		if err := t.measureSuspects(ctx, batch); err != nil {
			return err
		}
	}
	for _, s := range doubted {
		s.judge()
	}
	return nil
}

func suspect(end string) *catalog.Frequency {
	if !placeholderNumber().MatchString(end) {
		return nil
	}
	return &catalog.Frequency{Value: end}
}

func (s *suspects) measureListed() {
	for _, top := range s.Top {
		switch n := number(top.Value); {
		case s.low != nil && top.Value == s.low.Value:
			s.low.Count = top.Count
		case s.high != nil && top.Value == s.high.Value:
			s.high.Count = top.Count
		case !math.IsNaN(n):
			s.least, s.most = min(s.least, n), max(s.most, n)
		}
	}
}

func (t *Table) measureSuspects(ctx context.Context, batch []*suspects) error {
	const each = 4
	values := joined(batch, func(s *suspects) string {
		is := func(end *catalog.Frequency) string {
			if end == nil {
				return "false"
			}
			return fmt.Sprintf("{} = %s::%s", sqlgen.Quote(end.Value), sqlgen.Type(s.Type))
		}
		other := fmt.Sprintf("CASE WHEN NOT (%s OR %s) THEN {} END", is(s.low), is(s.high))
		if s.NaNs > 0 {
			other = "nullif(" + other + ", 'NaN')"
		}
		return s.in(fmt.Sprintf("count(CASE WHEN %s THEN 1 END), count(CASE WHEN %s THEN 1 END), min(%s)::DOUBLE, max(%[3]s)::DOUBLE", is(s.low), is(s.high), other))
	})
	return t.each(ctx, "SELECT "+values+" FROM {rows}", func(r row) {
		for i, s := range batch {
			for j, end := range []*catalog.Frequency{s.low, s.high} {
				if end != nil {
					end.Count = r.int(each*i + j)
				}
			}
			if !r.value(each*i+2, catalog.Float).IsNull() {
				s.least, s.most = r.float(each*i+2), r.float(each*i+3)
			}
		}
	})
}

func (s *suspects) judge() {
	span := s.most - s.least
	if span < 0 {
		return
	}
	if s.low != nil && s.low.Count > 1 {
		value := number(s.low.Value)
		// Beside nothing but 0 and 1, -1 is a sign.
		sign := value == -1 && s.least >= 0 && s.most <= 1
		if !sign && (s.least >= 0 || s.least-value >= span) {
			s.add(placeholder(*s.low))
		}
	}
	// One other value has no span to stand apart by: 0 and 255 are black and white.
	if s.high != nil && s.high.Count > 1 && span > 0 && number(s.high.Value)-s.most >= span {
		s.add(placeholder(*s.high))
	}
}
