package tabular

// behind takes lines of JSON as rows on a goroutine of its own, while the caller's reads and validates the next.
type behind struct {
	full, empty chan *lineBatch
	// done is closed once no more lines will be taken, and err says why.
	done    chan struct{}
	err     error
	current *lineBatch
}

type lineBatch struct {
	text  []byte
	lines []batchedLine
}

type batchedLine struct {
	// end is its place in the batch's text.
	end, number int
	// sound means that it is text, and one valid value.
	sound bool
}

func (o *objects) takeBehind() *behind {
	const batches = 4
	b := &behind{full: make(chan *lineBatch, batches), empty: make(chan *lineBatch, batches), done: make(chan struct{}), current: new(lineBatch)}
	for range batches - 1 {
		b.empty <- new(lineBatch)
	}
	go func() {
		defer close(b.done)
		for batch := range b.full {
			if b.err = o.takeBatch(batch); b.err != nil {
				return
			}
			batch.text, batch.lines = batch.text[:0], batch.lines[:0]
			b.empty <- batch
		}
	}()
	return b
}

func (o *objects) takeBatch(batch *lineBatch) error {
	start := 0
	for _, line := range batch.lines {
		take := o.take
		if line.sound {
			take = o.takeValid
		}
		if err := take(batch.text[start:line.end], line.number); err != nil {
			return err
		}
		start = line.end
	}
	return nil
}

// add copies a line. Its error is that of an earlier one.
func (b *behind) add(text []byte, number int, sound bool) error {
	const fullBytes = 1 << 18
	batch := b.current
	batch.text = append(batch.text, text...)
	if batch.lines = append(batch.lines, batchedLine{len(batch.text), number, sound}); len(batch.text) < fullBytes {
		return nil
	}
	select {
	case b.current = <-b.empty:
		b.full <- batch
		return nil
	case <-b.done:
		return b.err
	}
}

// finish returns once every line has been taken, or one has failed.
func (b *behind) finish() error {
	b.full <- b.current
	close(b.full)
	<-b.done
	return b.err
}
