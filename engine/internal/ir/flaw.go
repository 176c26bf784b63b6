package ir

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
)

// Trap is a finding, as one part of a request meets it.
type Trap struct {
	catalog.Finding
	Entity *catalog.Entity
	// Prefix is the path from the requested entity, and ends in a dot.
	Prefix string
	// As, if set, names the value that an unpivot has made of the field.
	As string
}

// Name is how the request can read the trap's field.
func (t *Trap) Name() string { return cmp.Or(t.As, t.Prefix+t.Field) }

// Is reports whether two traps are one finding of one snapshot.
func (t *Trap) Is(other *Trap) bool {
	return t == other || t.Entity.Stamp.ID == other.Entity.Stamp.ID && t.Code == other.Code && t.Field == other.Field &&
		t.As == other.As && t.Position == other.Position && slices.Equal(t.Values, other.Values)
}

// Flaw says which of some rows, or of a value's rows, a trap has put at fault.
type Flaw struct {
	*Trap
	// When is true of those rows.
	When Expr
	// Mark, if not nil, is the unit of an amount, or what a row shares with its repeats.
	Mark Expr
	// Row, if not nil, numbers the stored rows, and Repeated means that one of them may now be several.
	Row      Expr
	Repeated bool
	// Key, if not nil, stands for the label or the unit, and Of for the row that has it.
	Key, Of *Key
}

// notAdditive is the code of the one trap that is declared and never found.
const notAdditive catalog.NoticeCode = "notAdditive"

// Flaws are those of one value, or of some rows. No method changes its receiver.
type Flaws []Flaw

// maxFlaws bounds the flaws of one value, which an unpivot gathers from every field.
const maxFlaws = 200

// With adds more flaws. Two of one trap become one, which strikes where either does.
func (fs Flaws) With(more ...Flaw) Flaws {
	all := slices.Clone(fs)
	for _, f := range more {
		i := slices.IndexFunc(all, func(have Flaw) bool { return have.Trap == f.Trap && have.Mark == f.Mark })
		switch {
		case i >= 0 && all[i].When != f.When:
			all[i].When = AnyOf(all[i].When, f.When)
		case i < 0 && len(all) < maxFlaws:
			all = append(all, f)
		}
	}
	return all
}

// Of returns the flaws that have one of some codes.
func (fs Flaws) Of(codes ...catalog.NoticeCode) Flaws {
	return slices.DeleteFunc(slices.Clone(fs), func(f Flaw) bool { return !slices.Contains(codes, f.Code) })
}

// Except returns the flaws that have another code.
func (fs Flaws) Except(code catalog.NoticeCode) Flaws {
	return slices.DeleteFunc(slices.Clone(fs), func(f Flaw) bool { return f.Code == code })
}

func (fs Flaws) changed(change func(*Flaw)) Flaws {
	all := slices.Clone(fs)
	for i := range all {
		change(&all[i])
	}
	return all
}

// Through returns the flaws with each expression in the column that it is given.
func (fs Flaws) Through(column func(label string, e Expr) Expr) Flaws {
	return fs.changed(func(f *Flaw) {
		for _, e := range []*Expr{&f.When, &f.Mark, &f.Row} {
			if *e != nil && *e != Always {
				*e = column("flaw", *e)
			}
		}
	})
}

// Only returns the flaws as they strike the rows for which a test is true.
func (fs Flaws) Only(test Expr) Flaws {
	return fs.changed(func(f *Flaw) { f.When = AllOf(f.When, test) })
}

// Multiplied returns the flaws of some rows, once each may have become several.
func (fs Flaws) Multiplied() Flaws { return fs.changed(func(f *Flaw) { f.Repeated = true }) }

// Grouped returns the flaws of some rows as those of their groups. A group of nothing but totals is
// a total. Repeats end here: whatever took them in has said so.
func (fs Flaws) Grouped(measure func(label string, e Expr) Expr) Flaws {
	return fs.Of(catalog.TotalRows).changed(func(f *Flaw) {
		f.When = measure("flaw", Test(Equal, CountOf(Unless(f.When)), Int(0)))
	})
}

// Flaws returns those of a result as this use has them.
func (r *Reuse) Flaws(old Flaws, column func(label string, e Expr) Expr) Flaws {
	return old.Through(column).changed(func(f *Flaw) {
		if f.Key != nil {
			f.Key, f.Of = r.key(f.Key), r.key(f.Of)
		}
	})
}

// flawsOf returns what the result of a scalar function keeps of its inputs' flaws.
func flawsOf(result Expr, use ScalarUse) Flaws {
	if use.Meaning == Classifies {
		return nil
	}
	var kept Flaws
	for _, input := range use.Inputs {
		for _, f := range input.Flaws {
			if !f.survives(result.Type().Kind, input, use) {
				continue
			}
			if use.Meaning == Selects && f.Code != catalog.SpellingVariants && alike(result.Type().Kind, input.Kind()) {
				f.When = AllOf(f.When, Test(Same, result, input.Expr))
			}
			kept = kept.With(f)
		}
	}
	return kept
}

func alike(a, b catalog.Kind) bool { return a == b || a.Numeric() && b.Numeric() }

func (f Flaw) survives(result catalog.Kind, input *Value, use ScalarUse) bool {
	switch f.Code {
	case catalog.SpellingVariants:
		return result == catalog.String
	case notAdditive: // the difference of a level and its neighbour's is a flow
		isNeighbours := func(other *Value) bool { return other != input && other.Collective && use.Meaning == Computes }
		return result.Numeric() && !slices.ContainsFunc(use.Inputs, isNeighbours)
	case catalog.DominantValue:
		return result.Numeric()
	case catalog.MixedUnits:
		converts := func(other *Value) bool { return other != input && f.isConvertedBy(other, use.Meaning) }
		return result.Numeric() && !slices.ContainsFunc(slices.Concat(use.Inputs, use.Conditions), converts)
	default:
		return true
	}
}

// isConvertedBy reports whether another argument may take the unit out of an amount: one that
// goes by the unit, or a factor that is an exchange rate or has the same unit.
func (f Flaw) isConvertedBy(other *Value, meaning Meaning) bool {
	if slices.ContainsFunc(other.Flaws, func(theirs Flaw) bool { return theirs.Trap == f.Trap }) {
		return meaning == Scales
	}
	if meaning == Scales && slices.ContainsFunc(other.Sources, isExchangeRate) {
		return true
	}
	return f.Key != nil && slices.Contains(behind([]*Key{other.Identity}, map[*Key]bool{f.Of: true}), f.Key)
}

func isExchangeRate(s Source) bool {
	words := catalog.Words(s.Field.Name)
	converts := func(word string) bool { return word == "fx" || word == "exchange" || word == "conversion" }
	return slices.ContainsFunc(words, converts) || slices.Contains(words, "rate") && (len(words) == 1 || slices.Contains(words, "to"))
}
