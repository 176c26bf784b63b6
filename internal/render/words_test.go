package render

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// declaredTerms reads the terms from their source, so that there is no list to forget.
func declaredTerms(t *testing.T) map[string]message.Term {
	paths, err := filepath.Glob("../message/*.go")
	if err != nil {
		t.Fatal(err)
	}
	terms := map[string]message.Term{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, isValue := node.(*ast.ValueSpec)
			if !isValue {
				continue
			}
			if typ, named := spec.Type.(*ast.Ident); !named || typ.Name != "Term" {
				continue
			}
			literal, isLiteral := spec.Values[0].(*ast.BasicLit)
			if !isLiteral {
				t.Fatalf("message.%s is not a plain string", spec.Names[0])
			}
			value, _ := strconv.Unquote(literal.Value) // it parsed
			terms[spec.Names[0].Name] = message.Term(value)
		}
	}
	return terms
}

func TestEveryTermHasWordsForTheCommandLine(t *testing.T) {
	terms := declaredTerms(t)
	for name, term := range terms {
		if Flags.Terms[term] == "" {
			t.Errorf("message.%s has no words in render.Flags", name)
		}
	}
	if len(terms) < len(Flags.Terms) {
		t.Errorf("%d terms are declared, and %d worded", len(terms), len(Flags.Terms))
	}
}

func TestFailuresInEachFace(t *testing.T) {
	fail := func(format string, args ...any) *catalog.Error {
		return catalog.Errorf(catalog.InvalidRequest, format, args...)
	}
	names := []string{"orders", "customers"}
	changed := fail("It failed").Fix("leave out %s", message.AsOf)
	changed.Message = "In part 2: " + changed.Message
	for _, c := range []struct {
		err         *catalog.Error
		agent, flag string
	}{
		{
			fail("%s may be at most 5", message.PageSize).Fix("%s", message.GetTheRest),
			"pageSize may be at most 5; ask for fewer and follow nextPageToken.",
			"-n may be at most 5; ask for fewer, or for --all.",
		},
		{
			fail("The field %s is empty", "pageToken").Fix("%s another", message.Send),
			"The field pageToken is empty; send another.",
			"The field pageToken is empty; give another.",
		},
		{
			fail("There is no ordrs").Suggest("ordrs", names),
			"There is no ordrs; use one of the allowed names.",
			`There is no ordrs. Did you mean "orders"?`,
		},
		{
			fail("There is no xy").Fix("%s", message.UseAllowed("operators")).Suggest("xy", []string{"eq", "gt"}),
			"There is no xy; use one of the allowed operators.",
			"There is no xy. Choose from: eq, gt",
		},
		{
			fail("There is no cust").Fix("name another, or load it").Suggest("cust", names),
			"There is no cust; name another, or load it.",
			`There is no cust; name another, or load it. Did you mean "customers"?`,
		},
		{
			fail("A name is needed.").Suggest("", names),
			"A name is needed.",
			"A name is needed. Choose from: orders, customers",
		},
		{
			fail("Two failed. %s", message.Fact("One is old").Fix("leave out %s", message.AsOf)),
			"Two failed. One is old; leave out asOf.",
			"Two failed. One is old; leave out --as-of.",
		},
		{&catalog.Error{Message: "Leave out asOf."}, "Leave out asOf.", "Leave out asOf."},
		{(&catalog.Error{Message: "It is 100% full."}).Fix("wait"), "It is 100% full; wait.", "It is 100% full; wait."},
		{changed, "In part 2: It failed; leave out asOf.", "In part 2: It failed; leave out asOf."},
	} {
		if c.err.Message != c.agent {
			t.Errorf("an agent reads %q, want %q", c.err.Message, c.agent)
		}
		if got := Failure(Flags, c.err); got != c.flag {
			t.Errorf("a person reads %q, want %q", got, c.flag)
		}
	}
}

func TestNoticesAreWordedForAPerson(t *testing.T) {
	var noticed result.Noticed
	noticed.Notify(result.Notice{
		Parts: message.Fact("2 rows were left out").Tell("say so").Fix("look at them with %s", message.NullTest("age")),
	})
	noticed.Notify(result.Notice{Message: "This was stored; it says pageSize."})
	var out strings.Builder
	Screen{Writer: &out}.Notices(noticed, nil)
	if want := "! 2 rows were left out; look at them with 'age is null'.\n! This was stored; it says pageSize.\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	if got, want := noticed.Notices[0].Message, "2 rows were left out; say so, and look at them with the test 'is null'."; got != want {
		t.Errorf("an agent reads %q, want %q", got, want)
	}
}
