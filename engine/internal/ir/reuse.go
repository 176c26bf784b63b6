package ir

import "slices"

// Reuse derives the lineage of the values in one use of a result. Each use has keys
// and timelines of its own, so that a result joined to itself keeps its sides apart.
type Reuse struct {
	// Row identifies the rows of this use.
	Row *Key
	// Lines maps each timeline of this use to the result's own.
	Lines map[*Timeline]*Timeline

	result, prefix string
	row            *Key
	keys           map[*Key]*Key
	lines          map[*Timeline]*Timeline
}

// maxReusedKeys bounds the copy of what determines what, which could double with
// each result. Past it less is known, so a notice may fire that could have been spared.
const maxReusedKeys = 30_000

// NewReuse starts a use of a result whose rows a key identifies. prefix starts each label.
// The constant keys are the same in all its rows.
func NewReuse(result, prefix string, row *Key, constant []*Key) *Reuse {
	r := &Reuse{result: result, prefix: prefix, row: row, keys: map[*Key]*Key{}, lines: map[*Timeline]*Timeline{}, Lines: map[*Timeline]*Timeline{}}
	r.Row = r.key(row)
	for _, k := range constant {
		r.key(k).FollowsFrom()
	}
	return r
}

func (r *Reuse) key(old *Key) *Key {
	if r.keys[old] != nil {
		return r.keys[old]
	}
	k := new(Key)
	r.keys[old] = k
	if len(r.keys) < maxReusedKeys {
		for _, determinant := range old.determinants {
			k.FollowsFrom(r.allKeys(determinant)...)
		}
	}
	return k
}

func (r *Reuse) allKeys(old []*Key) []*Key {
	keys := make([]*Key, len(old))
	for i, k := range old {
		keys[i] = r.key(k)
	}
	return keys
}

// time returns a time on a line of this use.
func (r *Reuse) time(old *Time) *Time {
	if old == nil {
		return nil
	}
	if r.lines[old.Line] == nil {
		line := &Timeline{Of: new(*old.Line.Of), SnapshotAt: old.Line.SnapshotAt}
		line.Of.Label = r.prefix + line.Of.Label
		r.lines[old.Line], r.Lines[line] = line, old.Line
		for _, followed := range old.Line.Follows {
			line.Follows = append(line.Follows, r.time(followed))
		}
		if old.Line.Among != nil {
			line.Among = r.time(old.OfData()).Line
		}
	}
	return &Time{Line: r.lines[old.Line], Moves: old.Moves}
}

// Value returns a value of the result as a field of this use, held in a column.
func (r *Reuse) Value(old *Value, column Expr) *Value {
	v := &Value{Name: old.Name, Label: r.prefix + old.Name, Expr: column, Nullable: old.Nullable, Axis: old.Axis}
	v.Lineage = Lineage{Sources: old.Sources, Identity: r.key(old.Identity), Time: r.time(old.Time), Stability: old.Stability, Unit: old.Unit}
	v.Identity.FollowsFrom(r.Row)
	grain := Grain{Label: v.Label, Holder: r.result, Keys: []*Key{r.Row}}
	if old.RepeatedIn(r.row, nil) {
		grain.Holder, grain.Keys = old.Grains[0].Holder, r.allKeys(old.GrainKeys())
	}
	v.Grains = []Grain{grain}
	if old.Overlaps != nil {
		overlap := Overlap{Label: v.Label}
		for _, part := range old.Overlaps {
			overlap.Across = append(overlap.Across, r.allKeys(part.Across)...)
		}
		v.Overlaps = []Overlap{overlap}
	}
	return v
}

// Layer is one of the values that are stacked into a column, and the key of the rows that it had.
type Layer struct {
	*Value
	Row *Key
}

// Stacked returns a column that holds each of some values in some of its rows, as in a union. row identifies those.
func Stacked(column Expr, grain Grain, row *Key, layers []Layer) *Value {
	v := &Value{Expr: column, Lineage: Lineage{Identity: KeyFrom(row)}}
	grain.Keys = []*Key{row}
	var times []*Time
	for _, layer := range layers {
		for _, source := range layer.Sources {
			source.Fidelity = max(source.Fidelity, Reshaped)
			v.addSource(source)
		}
		if layer.RepeatedIn(layer.Row, nil) {
			grain.Holder, grain.Keys = layer.Grains[0].Holder, []*Key{KeyFrom(row)}
		}
		if layer.Overlaps != nil {
			v.Overlaps = []Overlap{{Label: grain.Label, Across: []*Key{row}}}
		}
		if layer.Kind().Dated() && layer.Time != nil {
			times = append(times, layer.Time)
		}
		v.Stability, v.Nullable = max(v.Stability, layer.Stability), v.Nullable || layer.Nullable
	}
	if len(layers) > 0 && !slices.ContainsFunc(layers, func(l Layer) bool { return l.Unit != layers[0].Unit }) {
		v.Unit = layers[0].Unit
	}
	v.Grains = []Grain{grain}
	if v.dated().Time != nil {
		v.Time.Line.Follows = times
	}
	return v
}

// Element returns a value that each row has after an expansion of some others. row identifies those rows.
func Element(e Expr, grain Grain, of ...*Value) *Value {
	v := &Value{Expr: e, Lineage: dependingOn(of)}
	v.Identity, v.Grains, v.Constant, v.Uniform = KeyFrom(grain.Keys...), []Grain{grain}, false, false
	return v.dated()
}

// Cell returns a measure of the groups that have one value of a key, as a value of the groups without that key.
func Cell(e Expr, measure *Value, key *Key, grain Grain) *Value {
	v := &Value{Expr: e, Lineage: measure.Lineage}
	v.Identity, v.Grains, v.Hazards, v.Time, v.Overlaps = KeyFrom(grain.Keys...), []Grain{grain}, nil, nil, nil
	for _, overlap := range measure.Overlaps {
		across := slices.DeleteFunc(slices.Clone(overlap.Across), func(k *Key) bool { return k == key })
		v.Overlaps = append(v.Overlaps, Overlap{Label: grain.Label, Across: across})
	}
	return v.dated()
}

// Gathered returns a key that is null where its values are gathered into one group. It no longer tells them apart.
func Gathered(e Expr, key *Value) *Value {
	v := *key
	v.Expr, v.Nullable, v.Identity = e, true, KeyFrom(key.Identity)
	return &v
}
