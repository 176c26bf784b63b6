package bind

import (
	"fmt"
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Need is something that binding must know of the data, and that no commit measured:
// how rows pair up, what a list holds, or the values of a pivot. A request with
// needs must not be run: measure them in order, and bind it again.
type Need struct {
	Key       string
	Statement ir.Select
	// Vetoes means that the request will be refused if the first cell is not 0, so later needs are moot.
	Vetoes bool
}

// Facts holds the rows of each [Need] that has been measured, by its key.
type Facts map[string][][]catalog.Value

// Pending is the error of a request that can't be bound any further until its needs are measured.
type Pending struct{ Input }

func (*Pending) Error() string { return "the request has needs" }

// measured returns the rows of a statement, or else notes the need for them. what tells it from the query's other needs.
func (b *binder) measured(what string, vetoes bool, statement func() ir.Select) ([][]catalog.Value, bool) {
	key := fmt.Sprintf("%q", []string{b.filtering, b.query.Name, strconv.Itoa(b.query.use), what})
	rows, known := b.Known[key]
	if !known {
		need := Need{Key: key, Statement: statement(), Vetoes: vetoes}
		need.Statement.Repeatable, need.Statement.Limited = b.query.Repeatable, true
		b.input.Needs = append(b.input.Needs, need)
	}
	return rows, known
}

// counted returns the count that a statement yields. Until that is known it is 0, so that binding can go on.
func (b *binder) counted(what string, vetoes bool, statement func() ir.Select) int64 {
	if rows, known := b.measured(what, vetoes, statement); known {
		return wholeOf(rows[0][0])
	}
	return 0
}

func wholeOf(v catalog.Value) int64 {
	n, _ := strconv.ParseInt(v.Text, 10, 64) // null is 0
	return n
}

func (b *binder) pending() error { return &Pending{b.finishInput()} }
