package tabular

import "sync"

const (
	batchCells = 1 << 14
	batchBytes = 1 << 20
)

// ahead splits text into records on a goroutine of its own, while they are judged on the caller's.
type ahead struct {
	full, empty chan *batch
	stop        chan struct{}
	running     sync.WaitGroup
	current     *batch
	at          int
}

type batch struct {
	records []record
	cells   []cell
	// last means that the text ends after the records, with err if any.
	last bool
	err  error
}

func readAhead(from *delimited) *ahead {
	a := &ahead{full: make(chan *batch, 4), empty: make(chan *batch, 4), stop: make(chan struct{}), current: new(batch)}
	for range cap(a.empty) - 1 {
		a.empty <- new(batch)
	}
	a.running.Go(func() {
		for last := false; !last; {
			select {
			case b := <-a.empty:
				b.fill(from)
				last = b.last
				a.full <- b
			case <-a.stop:
				return
			}
		}
	})
	return a
}

func (b *batch) fill(from *delimited) {
	b.records, b.cells = b.records[:0], b.cells[:0]
	for start := from.bytes; len(b.cells) < batchCells && from.bytes-start < batchBytes; {
		r, err := from.next()
		if r == nil {
			b.last, b.err = true, err
			return
		}
		b.records, b.cells = append(b.records, *r), append(b.cells, r.cells...)
		b.records[len(b.records)-1].cells = b.cells[len(b.cells)-len(r.cells):]
	}
}

func (a *ahead) next() (*record, error) {
	for a.at == len(a.current.records) {
		if a.current.last {
			return nil, a.current.err
		}
		a.empty <- a.current
		a.current, a.at = <-a.full, 0
	}
	a.at++
	return &a.current.records[a.at-1], nil
}

// close returns once the text is no longer being read.
func (a *ahead) close() {
	close(a.stop)
	a.running.Wait()
}
