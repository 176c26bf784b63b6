package plan

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// Values gives the values of one row of a result, by position.
type Values func(position int) catalog.Value

// position is a value's place in a result, plus 1. The zero position has no value.
type position int

func (v Values) at(p position) catalog.Value {
	if p == 0 || v == nil {
		return catalog.Value{}
	}
	return v(int(p - 1))
}

func (v Values) count(p position) int64 { return count(v.at(p)) }

// count reads a count, or null as 0.
func count(v catalog.Value) int64 {
	n, _ := strconv.ParseInt(v.Text, 10, 64)
	return n
}

// layout says where in a result's row each thing is.
type layout struct {
	outputs []output
	// total, matched and size are a group's account of the result, the filter and itself.
	total, matched, size position
	cut                  []cutBucket
	// identity tells rows apart, and noisy holds the sort keys whose last digits vary.
	identity, noisy []position
	placed          map[Expr]position
}

type output struct{ value, why, skipped position }

func (p *Plan) place(e Expr) position {
	if e == nil {
		return 0
	}
	if p.placed == nil {
		p.placed = map[Expr]position{}
	}
	if p.placed[e] == 0 {
		p.placed[e] = position(p.Result.Add(e) + 1)
	}
	return p.placed[e]
}

func (p *Plan) output(operands []*operand) {
	for _, o := range operands {
		p.Columns = append(p.Columns, result.Column{Name: o.name, Kind: o.kind()})
		p.outputs = append(p.outputs, output{p.place(o.expr), p.place(o.why), p.place(o.skipped)})
		if o.skipped != nil {
			p.Skipping = append(p.Skipping, o.name)
		}
	}
	grouped := p.groups != nil
	for _, note := range []struct {
		name     string
		possible bool
	}{
		{result.RowsNote, grouped},
		{result.SkippedNullsNote, grouped || p.Skipping != nil},
		{result.NullBecauseNote, grouped || slices.ContainsFunc(p.outputs, func(o output) bool { return o.why > 0 })},
		{result.DataFromNote, p.timed()},
		{result.DataThroughNote, p.timed()},
	} {
		if note.possible {
			p.Notes = append(p.Notes, note.name)
		}
	}
}

func (p *Plan) timed() bool {
	return p.groups != nil && slices.ContainsFunc(p.groups.keys, func(key *groupKey) bool { return grains[key.op] != grain{} })
}

// Item turns a row of the result into an item.
func (d *Disclosure) Item(values Values) result.Row {
	p := d.plan
	row := result.Row{Values: make([]catalog.Value, len(p.outputs))}
	var skippedIn, nullIn []string
	var skipped, reasons []catalog.Value
	for i, o := range p.outputs {
		if row.Values[i] = values.at(o.value); p.selection.zone != time.UTC && row.Values[i].Kind == catalog.TimestampTZ {
			row.Values[i] = row.Values[i].In(p.selection.zone)
		}
		if values.count(o.skipped) > 0 {
			skippedIn, skipped = append(skippedIn, p.Columns[i].Name), append(skipped, values.at(o.skipped))
		}
		if row.Values[i].IsNull() && !values.at(o.why).IsNull() {
			nullIn, reasons = append(nullIn, p.Columns[i].Name), append(reasons, values.at(o.why))
		}
	}
	for _, name := range p.Notes {
		var note catalog.Value
		switch name {
		case result.RowsNote:
			note = values.at(p.size)
		case result.SkippedNullsNote:
			note = result.Object(skippedIn, skipped)
		case result.NullBecauseNote:
			note = result.Object(nullIn, reasons)
		default:
			note = d.dataEnd(row.Values, name == result.DataThroughNote)
		}
		row.Notes = append(row.Notes, note)
	}
	return row
}

// Steadiness says whether two runs of a plan could order its rows differently,
// as they can where that depends on the last digits of a sum of floats.
type Steadiness int

// The degrees of steadiness.
const (
	Steady Steadiness = iota
	// VariesAtTies means that only rows for which [Plan.NearTie] holds can swap.
	VariesAtTies
	VariesAnywhere
)

func (p *Plan) orderedBy(o *operand) {
	switch {
	case !o.unsteady:
	case o.kind() == catalog.Float && (o.op == "sum" || o.op == "avg" || o.op == "stddev"):
		p.Steadiness, p.noisy = max(p.Steadiness, VariesAtTies), append(p.noisy, p.place(o.expr))
	default:
		p.Steadiness = VariesAnywhere
	}
}

// NearTie reports whether another run might put two neighbouring rows the other way round.
func (p *Plan) NearTie(a, b Values) bool {
	const relative, absolute = 1e-9, 1e-6
	return p.Steadiness == VariesAnywhere || slices.ContainsFunc(p.noisy, func(at position) bool {
		x, _ := strconv.ParseFloat(a.at(at).Text, 64)
		y, _ := strconv.ParseFloat(b.at(at).Text, 64)
		return !(math.Abs(x-y) > absolute+relative*math.Abs(x)) // so that NaN counts
	})
}

// Identity returns the values that tell a row from all others, if the plan is not steady.
func (p *Plan) Identity(values Values) (identity []string) {
	for _, at := range p.identity {
		identity = append(identity, string(values.at(at).AppendJSON(nil)))
	}
	return identity
}
