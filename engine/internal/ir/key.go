package ir

import "slices"

// Key stands for a value, or for the identity of a row, in a graph of what determines what.
type Key struct {
	// determinants are sets of keys, each of which determines this one.
	determinants [][]*Key
}

// KeyFrom returns a new key that the given ones determine together. With none it is a constant.
func KeyFrom(keys ...*Key) *Key { return &Key{determinants: [][]*Key{keys}} }

// FollowsFrom records that some keys determine this one together.
func (k *Key) FollowsFrom(keys ...*Key) { k.determinants = append(k.determinants, keys) }

// Determine reports whether two rows that agree on the known keys must agree on all the wanted ones.
func Determine(known []*Key, wanted ...*Key) bool {
	determined := map[*Key]bool{}
	for _, k := range known {
		determined[k] = true
	}
	open := func(k *Key) bool { return !determined[k] }
	met := func(keys []*Key) bool { return !slices.ContainsFunc(keys, open) }
	relevant := behind(wanted, determined)
	for grown := true; grown; {
		grown = false
		for _, k := range relevant {
			if open(k) && slices.ContainsFunc(k.determinants, met) {
				determined[k], grown = true, true
			}
		}
	}
	return met(wanted)
}

// behind lists some keys and all that could help to determine them, the furthest first. It stops at
// those that are known: behind a row's key lie all its unique fields, and a wide table has thousands.
func behind(keys []*Key, known map[*Key]bool) []*Key {
	var all []*Key
	seen := map[*Key]bool{}
	var visit func([]*Key)
	visit = func(keys []*Key) {
		for _, k := range keys {
			if seen[k] || known[k] {
				continue
			}
			seen[k] = true
			for _, determinant := range k.determinants {
				visit(determinant)
			}
			all = append(all, k)
		}
	}
	visit(keys)
	return all
}
