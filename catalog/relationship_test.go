package catalog

import (
	"fmt"
	"slices"
	"testing"
)

// outline gives each relationship as name:own>theirs, with < for a to-many, or else its error's code.
func outline(relationships []*Relationship) (lines []string) {
	for _, r := range relationships {
		if r.Err != nil {
			lines = append(lines, fmt.Sprint(r.Name, ": ", AsError(r.Err).Code))
			continue
		}
		way := ">"
		if r.ToMany {
			way = "<"
		}
		line := fmt.Sprintf("%s: %s %s %s.%s", r.Name, r.Keys[0][0].Name, way, r.To.Name, r.Keys[0][1].Name)
		if !r.Inferred {
			line += " declared"
		}
		if r.Facts == nil {
			line += " unmeasured"
		}
		lines = append(lines, line)
	}
	return lines
}

func travel() *shelf {
	s := newShelf()
	ports := s.load("ports", "id", "city")
	trips := s.load("trips", "id", "origin", "dest", "pilot", "city")
	pilots := s.load("pilots", "id", "boss")
	infer(trips, "origin", ports)
	infer(trips, "dest", ports)
	infer(trips, "pilot", pilots)
	infer(pilots, "boss", pilots)
	return s
}

func TestRelationshipsAndTheirNames(t *testing.T) {
	declare := func(relationships string) string {
		return "entities: {trips: {relationships: {" + relationships + "}}}"
	}
	const toPilots, toOrigin, toDest = "pilots: pilot > pilots.id", "ports_by_origin: origin > ports.id", "ports_by_dest: dest > ports.id"
	for _, c := range []struct {
		name, config, entity string
		want                 []string
	}{
		{"two to one entity go by their keys", "", "trips", []string{toPilots, toOrigin, toDest}},
		{"and so do the ways back", "", "ports", []string{"trips_by_origin: id < trips.origin", "trips_by_dest: id < trips.dest"}},
		{"a self-reference has two ways", "", "pilots", []string{
			"pilots_by_boss: boss > pilots.id", "pilots_by_boss_inverse: id < pilots.boss", "trips: id < trips.pilot",
		}},
		{"a declared one replaces the inferred", declare("from: {to: ports, keys: {origin: id}}"), "trips", []string{
			"from: origin > ports.id declared", toPilots, "ports: dest > ports.id",
		}},
		{"so does its inverse", declare("from: {to: PORTS, keys: {origin: id}, inverse: departures}"), "ports", []string{
			"departures: id < trips.origin declared", "trips: id < trips.dest",
		}},
		{"a declared name is kept", declare("pilots: {to: ports, keys: {city: city}}"), "trips", []string{
			"pilots: city > ports.city declared unmeasured", "pilots_by_pilot: pilot > pilots.id", toOrigin, toDest,
		}},
		{"a key that is not there", declare("x: {to: ports, keys: {nope: id}}"), "trips", []string{
			"x: badConfig", toPilots, toOrigin, toDest,
		}},
		{"an entity that is not loaded", declare("x: {to: planes, keys: {id: id}}"), "trips", []string{toPilots, toOrigin, toDest}},
		{"one name twice", declare("a: {to: ports, keys: {origin: id}, inverse: x}, b: {to: ports, keys: {dest: id}, inverse: x}"), "ports",
			[]string{"x: badConfig", "trips: id < trips.dest"}},
		{"a hidden entity", "roles: {default: {entities: [trips, pilots]}}", "trips", []string{toPilots}},
		{"a withheld key", "entities: {trips: {fields: {dest: {sensitivity: sensitive}}}}", "ports", []string{"trips: id < trips.origin"}},
		{"facts are not of filtered rows", "roles: {default: {rowFilters: {pilots: {field: id, operator: isNull}}}}", "trips", []string{
			toPilots + " unmeasured", toOrigin, toDest,
		}},
	} {
		v := travel().view(t, c.config, "")
		if got := outline(v.Relationships(entityOf(t, v, c.entity))); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}
