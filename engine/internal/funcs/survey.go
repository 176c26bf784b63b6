package funcs

import (
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Survey counts some pieces of JSON by what they could be read as. A null is not counted.
type Survey struct {
	all, objects, containers, booleans, numbers int
	// These count by spelling, since JSON holds a long number, a date or NaN as a string.
	integers, decimals, floats, dates, timestamps, instants int
	// digits and scale are the most that any number has before and after its point.
	digits, scale int
}

func (s *Survey) counts() []*int {
	return []*int{&s.all, &s.objects, &s.containers, &s.booleans, &s.numbers, &s.integers, &s.decimals, &s.floats, &s.dates, &s.timestamps, &s.instants, &s.digits, &s.scale}
}

const (
	datePattern = `\d{4}-\d\d-\d\d`
	timePattern = datePattern + `T\d\d:\d\d:\d\d(\.\d{1,6})?`
)

func scalarText(json ir.Expr) ir.Expr {
	return ir.Apply("json_extract_string", ir.Text, json, ir.Word("$"))
}

// surveyed returns the aggregates of a survey, in the order of [Survey.counts].
func surveyed(rows *ir.Builder, json ir.Expr) []ir.Expr {
	form, spelled := rows.Column("form", ir.Apply("json_type", ir.Text, json)), rows.Column("text", scalarText(json))
	is := func(forms ir.Word) ir.Expr { return ir.CountOf(ir.Test(ir.Matches, form, forms)) }
	like := func(pattern ir.Word) ir.Expr { return ir.Test(ir.Matches, spelled, pattern) }
	valid := func(pattern ir.Word, of catalog.Type) ir.Expr {
		return ir.CountOf(ir.AllOf(like(pattern), ir.Present(ir.Apply(ir.TryCast, of, spelled))))
	}
	longest := func(pattern ir.Word) ir.Expr {
		return ir.Aggregated(ir.Max, ir.Integer, nil, ir.Apply(ir.Length, ir.Integer, ir.Apply("regexp_extract", ir.Text, spelled, pattern, ir.Int(1))))
	}
	return []ir.Expr{
		ir.CountOf(ir.Present(spelled)), is("OBJECT"), is("OBJECT|ARRAY"), is("BOOLEAN"), is("U?BIGINT|DOUBLE"),
		ir.CountOf(like(`-?(0|[1-9]\d*)`)), ir.CountOf(like(`-?(0|[1-9]\d*)(\.\d+)?`)), ir.CountOf(like(`-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|NaN|-?Infinity`)),
		valid(datePattern, ir.Date), valid(timePattern, ir.Timestamp), valid(timePattern+`(Z|[+-]\d\d:\d\d)`, ir.Timestamp),
		longest(`^-?(\d+)`), longest(`\.(\d+)$`),
	}
}

// SurveyValues yields the survey of a piece of JSON over some rows.
func SurveyValues(from ir.Node, json ir.Expr) ir.Select {
	rows := ir.Builder{Node: from}
	aggregates := surveyed(&rows, json)
	return ir.Summary(rows.Node, aggregates...)
}

// SurveyMembers yields the name and the survey of each member of some objects, those that come early in them first.
func SurveyMembers(from ir.Node, object ir.Expr, limit int64) ir.Select {
	keys := ir.Apply("json_keys", ir.JSON, object)
	name, value, place := &ir.Column{Label: "name", Of: ir.Text}, &ir.Column{Label: "member", Of: ir.JSON}, &ir.Column{Label: "place", Of: ir.Integer}
	rows := ir.Builder{Node: &ir.Project{Input: from, Adds: []ir.Definition{
		{Column: name, Expr: ir.Apply(ir.Unnest, ir.Text, keys)},
		{Column: value, Expr: ir.Apply(ir.Unnest, ir.JSON, ir.Apply("json_extract", ir.JSON, object, ir.Word("$.*")))},
		{Column: place, Expr: ir.Apply(ir.Series, ir.Integer, ir.Int(1), ir.Apply("len", ir.Integer, keys))},
	}}}
	aggregates := surveyed(&rows, value)
	members := &ir.Aggregate{Input: rows.Node}
	s := ir.Select{Values: members.Group("name", name), Limit: limit}
	for _, aggregate := range aggregates {
		s.Add(members.Measure("n", aggregate))
	}
	s.From = &ir.Sort{Input: members, By: ir.Ascending(members.Measure("place", ir.Aggregated(ir.Min, ir.Integer, nil, place)), s.Values[0])}
	return s
}

// ReadSurvey reads the row of a survey.
func ReadSurvey(row []catalog.Value) Survey {
	var s Survey
	for i, count := range s.counts() {
		*count, _ = strconv.Atoi(row[i].Text) // null is 0
	}
	return s
}

// AllObjects reports whether there were objects, and nothing else.
func (s Survey) AllObjects() bool { return s.all > 0 && s.objects == s.all }

// floatDigits is the most digits that always survive in a float. A JSON number that has more was one.
const floatDigits = 15

// Typed returns a piece of JSON in the type that holds all those surveyed without loss.
func (s Survey) Typed(json ir.Expr) ir.Expr {
	spelled, numeric := scalarText(json), s.numbers > 0
	switch {
	case s.all == 0:
	case s.containers > 0:
		return ir.Choose(ir.Present(spelled), ir.Apply(ir.Cast, ir.JSON, json))
	case s.booleans == s.all:
		return ir.Convert(spelled, ir.Boolean)
	case numeric && s.integers == s.all && s.digits <= catalog.MaxDigits:
		return ir.Bounded(ir.Convert(spelled, ir.ExactType(catalog.Integer, s.digits, 0)), s.digits)
	case numeric && s.decimals == s.all && (s.scale < floatDigits || s.numbers < s.all) && s.digits+s.scale <= catalog.MaxDigits:
		return ir.Bounded(ir.Convert(spelled, ir.ExactType(catalog.Decimal, s.digits, s.scale)), s.digits)
	case numeric && s.floats == s.all:
		return ir.Convert(spelled, ir.Float)
	case s.dates == s.all:
		return ir.Convert(spelled, ir.Date)
	case s.timestamps == s.all:
		return ir.Convert(spelled, ir.Timestamp)
	case s.instants == s.all:
		return ir.Apply(ir.InstantOf, catalog.Type{Kind: catalog.TimestampTZ}, spelled)
	}
	return spelled
}
