package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// syntax reads the small language of flags. It knows an entity's field names, so
// that one with a space, a comma or an operator in it needs no quoting.
type syntax struct {
	fields []string
	// filters and defined are the names of its filters, and of its measures.
	filters, defined []string
}

// lookUp returns an entity, or nil: any failure will be the request's too.
func lookUp(e *engine.Engine, entity string) (found *catalog.Entity) {
	if view, err := e.View(); err == nil {
		found, _ = view.Entity(entity)
	}
	return found
}

func syntaxFor(e *engine.Engine, entity string) (s syntax) {
	if found := lookUp(e, entity); found != nil {
		s.fields = append(found.FieldNames(), found.Redacted...)
		for _, f := range found.Fields {
			s.fields = append(s.fields, f.StoredName())
		}
		for _, d := range found.Definitions {
			s.add(d.Kind, d.Name)
		}
		return s
	}
	names := e.NamesIn(context.Background(), entity)
	s.fields, s.filters, s.defined = slices.Concat(names.Fields, names.Filters), names.Filters, names.Measures
	return s
}

func (s *syntax) add(kind catalog.DefinitionKind, name string) {
	switch kind {
	case catalog.NamedMeasure:
		s.defined = append(s.defined, name)
	case catalog.NamedFilter:
		s.fields, s.filters = append(s.fields, name), append(s.filters, name)
	case catalog.NamedField:
		s.fields = append(s.fields, name)
	}
}

func (s syntax) known(name string) bool { return among(s.fields, name) }

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(have string) bool { return strings.EqualFold(have, strings.TrimSpace(name)) })
}

// asFormula returns a formula that is just a name.
func asFormula(name string) string {
	if name = strings.TrimSpace(name); plainWord.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

var plainWord = regexp.MustCompile(`^\pL\w*$`)

func unquote(text string) string {
	if text = strings.TrimSpace(text); len(text) > 1 && text[0] == text[len(text)-1] && strings.ContainsRune("\"'`", rune(text[0])) {
		return text[1 : len(text)-1]
	}
	return text
}

// split reads a list with commas, in which an entry may be in double quotes.
func split(text string) []string {
	r := csv.NewReader(strings.NewReader(text))
	r.LazyQuotes, r.TrimLeadingSpace = true, true
	entries, _ := r.Read() // with lazy quotes, only an empty text fails
	for i, entry := range entries {
		entries[i] = unquote(entry)
	}
	return entries
}

// names reads repeated flags that each hold a list of names.
func (s syntax) names(flags []string) (names []string) {
	for _, flag := range flags {
		if s.known(flag) || s.known(strings.TrimPrefix(flag, "-")) {
			names = append(names, strings.TrimSpace(flag))
		} else {
			names = append(names, split(flag)...)
		}
	}
	return names
}

var direction = regexp.MustCompile(`(?i)^(.+?)[ :]+(asc|desc)$`)

func (s syntax) orders(flags []string) (orders []query.Order) {
	for _, name := range s.names(flags) {
		order := query.Order{Field: name}
		if rest, down := strings.CutPrefix(name, "-"); down && !s.known(name) {
			order = query.Order{Field: rest, Direction: query.Descending}
		} else if found := direction.FindStringSubmatch(name); found != nil && !s.known(name) {
			order = query.Order{Field: found[1], Direction: query.Direction(strings.ToLower(found[2]))}
		}
		orders = append(orders, order)
	}
	return orders
}

var (
	symbols = map[string]query.Operator{
		"=": query.Eq, "==": query.Eq, "!=": query.Ne, "<>": query.Ne, "<": query.Lt, "<=": query.Lte, ">": query.Gt, ">=": query.Gte,
		"~": query.Contains, "!~": query.NotContains, "^=": query.StartsWith, "$=": query.EndsWith,
	}
	operatorAt = regexp.MustCompile(`(?i)[=!<>^$]=|<>|!~|[=<>~]|\s(is ?(not ?)?null\s*$|(not ?)?(in|like|contains)\s|(between|starts ?with|ends ?with|eq|ne|lte?|gte?)\s)`)
	otherField = regexp.MustCompile(`^field\((.+)\)$`)
	and        = regexp.MustCompile(`(?i)\s+and\s+`)
)

// operatorIn finds a condition's operator, or returns nil. Of the places where it could
// be split, it takes the first that leaves a known field, or else the first.
func (s syntax) operatorIn(text string) []int {
	places := operatorAt.FindAllStringIndex(text, -1)
	if len(places) == 0 || places[0][0] == 0 && len(places) == 1 {
		return nil
	}
	return places[max(0, slices.IndexFunc(places, func(at []int) bool { return s.known(unquote(text[:at[0]])) }))]
}

// condition reads a --where or --having.
func (s syntax) condition(text string) (query.Filter, error) {
	if among(s.filters, text) {
		return query.Filter{Formula: asFormula(text)}, nil
	}
	at := s.operatorIn(text)
	if at == nil {
		return query.Filter{}, badUsage("%s is not a condition", catalog.Quote(text)).
			Fix("write it in quotes as a=b, a!=b, 'a>=1', a~text, 'a in x,y' or 'a is null'")
	}
	written, rest := text[at[0]:at[1]], strings.TrimSpace(text[at[1]:])
	f := query.Filter{Field: unquote(text[:at[0]]), Operator: symbols[written]}
	for _, spec := range query.Operators() {
		if strings.EqualFold(string(spec.Name), strings.Join(strings.Fields(written), "")) {
			f.Operator = spec.Name
		}
	}
	switch spec, _ := f.Operator.Spec(); spec.Operand {
	case query.NoOperand:
	case query.ValueList, query.ValuePair:
		if spec.Operand == query.ValuePair && !strings.Contains(rest, ",") {
			rest = and.ReplaceAllString(rest, ",")
		}
		if strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") {
			rest = rest[1 : len(rest)-1]
		}
		for _, value := range split(rest) {
			f.Values = append(f.Values, query.Text(value))
		}
	default:
		if other := otherField.FindStringSubmatch(rest); other != nil {
			f.OtherField = other[1]
		} else {
			f.Value = query.Text(unquote(rest))
		}
	}
	return f, nil
}

func (s syntax) conditions(flags []string) (all []query.Filter, err error) {
	for _, flag := range flags {
		f, err := s.condition(flag)
		if err != nil {
			return nil, err
		}
		all = append(all, f)
	}
	return all, nil
}

// parts reads [name=][how:]what.
func (s syntax) parts(text string) (name, how, what string) {
	if s.known(text) {
		return "", "", text
	}
	if before, after, found := strings.Cut(text, "="); found && !strings.Contains(before, ":") {
		if name, text = before, after; s.known(text) {
			return name, "", text
		}
	}
	if how, what, found := strings.Cut(text, ":"); found {
		return name, how, what
	}
	return name, "", text
}

var numbers = regexp.MustCompile(`^[-\d.,]+$`)

// groups reads --by: field, month:field, 10:field (a bin's width) or 0,10,50:field (edges).
func (s syntax) groups(flags []string) (groups []query.Group) {
	for _, flag := range flags {
		entries := []string{flag}
		if as, how, what := s.parts(flag); !numbers.MatchString(how) && (!s.known(what) || strings.Contains(as+how, ",")) {
			entries = split(flag)
		}
		for _, entry := range entries {
			as, how, field := s.parts(entry)
			if s.known(how) && slices.Contains(query.Grains(), query.Op(field)) && !s.known(field) {
				how, field = field, how
			}
			g := query.Group{As: as, Field: field}
			switch {
			case !numbers.MatchString(how):
				g.Grain = query.Op(how)
			case !strings.Contains(how, ","):
				g.BinWidth = query.Text(how)
			default:
				for _, edge := range split(strings.TrimSuffix(how, ",")) {
					g.Edges = append(g.Edges, query.Text(edge))
				}
			}
			groups = append(groups, g)
		}
	}
	return groups
}

var (
	percentile = regexp.MustCompile(`^p(\d\d?(?:\.\d+)?)$`)
	called     = regexp.MustCompile(`^(\w+)\((?:\*|(.*))\)$`)
	synonyms   = map[string]string{"mean": "avg", "average": "avg", "distinct": "countDistinct"}
)

// measures reads --measure: count, avg:field or p95:field.
func (s syntax) measures(flags []string) (measures []query.Measure) {
	for _, flag := range flags {
		entries := []string{flag}
		if as, how, what := s.parts(flag); !s.known(what) || strings.Contains(as+how, ",") {
			entries = split(flag)
		}
		for _, entry := range entries {
			as, how, field := syntax{}.parts(entry)
			if found := called.FindStringSubmatch(field); how == "" && found != nil {
				how, field = found[1], found[2]
			} else if how == "" {
				how, field = field, ""
			}
			m := query.Measure{As: as, Function: query.Op(cmp.Or(synonyms[how], how)), Field: field}
			if found := percentile.FindStringSubmatch(how); found != nil {
				m.As, m.Function, m.Fraction = cmp.Or(as, how+"_"+field), "percentile", query.Text(found[1]+"e-2")
			}
			measures = append(measures, m)
		}
	}
	return measures
}

// derives reads --derive: [name=]op:arg,arg.
func derives(flags, per []string) (all []query.Derive) {
	for _, flag := range flags {
		as, op, args := syntax{}.parts(flag)
		d := query.Derive{As: cmp.Or(as, op), Op: query.Op(cmp.Or(op, args))}
		if slices.Contains(query.GroupOps(), d.Op) {
			d.Per = per
		}
		for _, arg := range split(args) {
			d.Args = append(d.Args, query.Arg{Name: arg})
		}
		all = append(all, d)
	}
	return all
}
