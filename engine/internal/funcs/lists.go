package funcs

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func lists() []Func {
	j := param("j", &Takes{Needs: "json", Accepts: kindOf(catalog.JSON), Like: ir.JSON})
	single := &Takes{Needs: "a value that can be compared", Accepts: equatable, Like: ir.Text}
	return []Func{{
		Name: "get", Params: []Param{j, param("path", constantText("0", "1", "a", "a.b", "[0]", "$"))}, Returns: catalog.String,
		Doc: "the value at a path of keys and indexes from 0, as in `a.0.b` or `$.a[0].\"b.c\"`, as text: a string without its quotes, " +
			"and anything else as compact JSON; null if it is absent or null",
		Example: "get(split(region, ''), '0')", Gives: `"E" "E" "U" "U"`,
		Fails: result.Absent,
		Build: func(c *Call) ir.Expr {
			pointer, err := literal.JSONPath(c.constant(1))
			if err != nil {
				return c.refuse(1, err)
			}
			return ir.Apply("json_extract_string", ir.Text, c.Args[0], pointer)
		},
	}, {
		Name: "has", Aliases: []string{"listContains", "arrayContains"}, Params: []Param{j, param("value", single)}, Returns: catalog.Boolean,
		Doc: "whether an element of a list, as get gives it, or a key of an object, is value as toText writes it; " +
			"a number also matches an equal number, and an instant its spelling in UTC; false for a null",
		Example: "has(split('1,2,3', ','), qty)", Gives: "true true false false",
		Nulls: NeverNull, Meaning: ir.Classifies, Operator: query.Eq, Build: has,
	}, {
		Name: "split", Aliases: []string{"stringToArray"}, Params: []Param{param("t", text), param("separator", text)}, Returns: catalog.JSON,
		Doc: "the list of the parts of t, untrimmed; empty text has none, and an empty separator makes each character a part; " +
			"null if the list's JSON adds over 65,536 bytes to t",
		Example: "split(region, 'U')", Gives: `["E",""] ["E",""] ["","S"] ["","S"]`,
		Fails: result.TooLong, Build: split,
	}}
}

// collections is the aggregates that keep every value.
func collections() []Func {
	x := param("x", anything)
	return []Func{{
		Name: "list", Aliases: []string{"arrayAgg"}, Params: []Param{x}, Returns: catalog.JSON, By: MayOrder,
		Doc:     "the values that are not null, as a list, each spelled as in an answer; of no values it is null",
		Example: "list(qty by price)", Gives: "[4,2,1]",
		Summing: ir.Picks,
		Build: func(c *Call) ir.Expr {
			opened := chain(ir.Word("["), c.inOrder("string_agg", ir.Text, c.asJSON(0), ir.Word(",")))
			return ir.Apply(ir.Append, ir.JSON, opened, ir.Word("]"))
		},
	}, {
		Name: "joinText", Aliases: []string{"stringAgg", "listAgg"}, Params: []Param{x, param("separator", constantText(", ", "", "|"))},
		Returns: catalog.String, By: MayOrder,
		Doc:     "the values that are not null, as toText writes them, with the separator between; of no values it is null",
		Example: "joinText(region, '/' by price)", Gives: `"US/EU/US/EU"`,
		Summing: ir.Picks,
		Build:   func(c *Call) ir.Expr { return c.inOrder("string_agg", ir.Text, c.spelled(0), c.Args[1]) },
	}}
}

func jsonLength(j ir.Expr) ir.Expr {
	elements := ir.Apply("json_array_length", ir.Integer, j)
	members := ir.Apply(ir.Length, ir.Integer, ir.Apply("json_keys", ir.JSON, j))
	return ir.Choose(ir.Test(ir.StartsWith, j, ir.Word("[")), elements, ir.Test(ir.StartsWith, j, ir.Word("{")), members)
}

func has(c *Call) ir.Expr {
	// DuckDB takes the elements of a constant null for text, rather than a list.
	j, value := ir.Apply(ir.Coalesce, ir.JSON, c.Args[0], ir.Word("[]")), c.Args[1]
	elements := ir.Apply("json_extract_string", ir.JSON, j, ir.Word("$[*]"))
	held := ir.Apply("list_concat", ir.JSON, elements, ir.Apply("json_keys", ir.JSON, j))
	found := ir.Test("list_contains", held, c.spelled(1))
	switch kind := value.Type().Kind; {
	case kind.Numeric(): // a number that a float can't tell from its neighbours is held as a string
		found = ir.AnyOf(found, ir.Test("list_contains", ir.Apply(ir.NumbersIn, ir.JSON, j), nearestFloat(value)))
	case kind == catalog.TimestampTZ && c.Clock.Zone != time.UTC:
		found = ir.AnyOf(found, ir.Test("list_contains", held, spell(&literal.Clock{Zone: time.UTC}, value)))
	}
	return OrFalse(found)
}

func split(c *Call) ir.Expr {
	t, separator := c.Args[0], c.Args[1]
	listOf := func(t ir.Expr) ir.Expr {
		return ir.Apply(ir.Cast, ir.JSON, ir.Apply("to_json", ir.JSON, ir.Apply("string_split", ir.JSON, t, separator)))
	}
	// At worst a byte is escaped, and has quotes and a comma of its own.
	const perByte = ir.Int(len(`"\u0000",`))
	list := listOf(unlessItGrows(t, perByte, ir.Apply(ir.Subtract, ir.Integer, bytesOf(listOf(t)), bytesOf(t))))
	return ir.Choose(ir.Test(ir.IsNull, separator), ir.Null(ir.JSON), ir.Test(ir.Equal, t, ir.Word("")), ir.Word("[]"), list)
}
