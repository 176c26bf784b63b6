package engine

import (
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// trace is what was done to answer a request. The disclosure is worked out from it.
type trace struct {
	filter, having rowTest
	// choices are the conditions that are values, or that choose one.
	wheres, choices []rowTest
	matched         []*record
	// uses are all the nodes of the request, and sorts those that it sorts by.
	uses, sorts []use
	intakes     []intake
	// formulas are the definitions that are part of no other.
	formulas []use
	trends   trends
}

// rowTest is a filter, a where or a having, and the rows that it answers for. A nil test is absent.
type rowTest struct {
	in   *frame
	rows []*record
	test formula.Node
}

// use is a node, and where its names are looked up.
type use struct {
	in   *frame
	node formula.Node
}

// intake is the rows that an aggregate or a window took in, once.
type intake struct {
	call *formula.Call
	in   *frame
	rows []*record
}

// flattened lists a node and all that are under it.
func flattened(node formula.Node) []formula.Node {
	if node == nil {
		return nil
	}
	nodes := []formula.Node{node}
	for _, child := range formula.Children(node) {
		nodes = append(nodes, flattened(child)...)
	}
	return nodes
}

func nodesOf[T formula.Node](root formula.Node) (found []T) {
	for _, node := range flattened(root) {
		if wanted, ok := node.(T); ok {
			found = append(found, wanted)
		}
	}
	return found
}

func (t rowTest) conditions() []*formula.Comparison { return nodesOf[*formula.Comparison](t.test) }

// rowTests lists the tests of rows, which having is not.
func (t *trace) rowTests() []rowTest { return append([]rowTest{t.filter}, t.wheres...) }

// rowConditions lists all the conditions on rows, which groups are not.
func (t *trace) rowConditions() []rowTest {
	return those(append(t.rowTests(), t.choices...), func(test rowTest) bool { return test.in.entity != "" })
}

func (t *trace) use(in *frame, roots ...formula.Node) {
	for _, root := range roots {
		for _, node := range flattened(root) {
			t.uses = append(t.uses, use{in, node})
		}
	}
}

// define gives a frame a name. Any where in its definition answers for the tested rows.
func (t *trace) define(on *frame, as string, def definition, tested []*record) {
	on.defined[as] = def
	t.use(def.in, def.node)
	if def.label == "" {
		t.formulas = append(t.formulas, use{def.in, def.node})
	}
	call, isCall := def.node.(*formula.Call)
	if !isCall && !isLeaf(def.node) {
		t.choices = append(t.choices, rowTest{in: def.in, test: def.node})
	}
	if isCall {
		for _, condition := range those(call.Args, func(arg formula.Node) bool { return !isLeaf(arg) }) {
			t.choices = append(t.choices, rowTest{in: def.in, test: condition})
		}
		if !entryOf(call).Scalar() {
			t.wheres = append(t.wheres, rowTest{in: def.in, rows: tested, test: call.Where})
		}
	}
}

func (t *trace) sortedBy(in *frame, orders ...query.Order) []formula.Order {
	lowered := lowerOrders(orders...)
	for _, by := range lowered {
		t.use(in, by.Node)
		t.sorts = append(t.sorts, use{in, by.Node})
	}
	return lowered
}
