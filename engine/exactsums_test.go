package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// A filter on a sum makes it repeatable. Whether its floats are then added as integers or in order, it must be right.
func TestARepeatableSumOfFloatsIsRight(t *testing.T) {
	const rows = 600
	random := rand.New(rand.NewPCG(1, 1))
	columns := []struct {
		name  string
		value func(i int) float64
	}{
		{"whole", func(int) float64 { return float64(random.IntN(2000) - 500) }},
		{"price", func(int) float64 { return float64(random.IntN(1e7)-1e6) / 100 }},
		{"huge", func(int) float64 { return math.Ldexp(float64(random.IntN(1000)), 100) }},
		{"small", func(int) float64 { return random.Float64() * 1e-20 }},
		{"uneven", func(i int) float64 { return []float64{1e-7, 1e7, -3}[i%3] * (1 + random.Float64()) }},
		{"vast", func(i int) float64 { return []float64{1e-200, 1e100, 1}[i%3] * (1 + random.Float64()) }},
	}
	values, lines := map[string][]float64{}, make([]string, rows)
	for i := range lines {
		cells := []string{fmt.Sprint(i % 3)}
		for _, c := range columns {
			values[c.name] = append(values[c.name], c.value(i))
			cells = append(cells, fmt.Sprintf("'%v'::DOUBLE", values[c.name][i]))
		}
		values["price * whole - 7"] = append(values["price * whole - 7"], float64(values["price"][i]*values["whole"][i])-7)
		lines[i] = "(" + strings.Join(cells, ", ") + ")"
	}
	f := newFixture(t).parquet("t", "FROM (VALUES "+strings.Join(lines, ", ")+", (0, NULL, NULL, NULL, NULL, NULL, NULL)) v(g, whole, price, huge, small, uneven, vast)")
	for formula, all := range values {
		r := f.ask("query", fmt.Sprintf(`{"with":[{"as":"sums","entity":"t","groupBy":["g"],"having":"s != 0.5",
			"measures":[{"as":"s","formula":"sum(%s)"},{"as":"m","formula":"avg(%[1]s)"}]}],"entity":"sums"}`, formula))
		if len(r.Items) != 3 {
			t.Fatalf("%s: %s", formula, r.text)
		}
		for _, item := range r.Items {
			var got struct {
				G    int
				S, M float64
			}
			check(t, json.Unmarshal(item, &got))
			exact, tolerance := new(big.Rat), 4e-16
			for i := got.G; i < rows; i += 3 {
				exact.Add(exact, new(big.Rat).SetFloat64(all[i]))
			}
			if formula == "vast" { // too many places for two integers
				tolerance = 1e-14
			}
			if want, _ := exact.Float64(); math.Abs(got.S/want-1) > tolerance || math.Abs(got.M/(want/(rows/3))-1) > 2*tolerance {
				t.Errorf("%s: got %s, want a sum of %v", formula, item, want)
			}
		}
	}
}
