package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// replies tracks what a client is owed, and queues it. Only writeTo waits
// for the client, so one that stops reading can't keep the server from ending.
type replies struct {
	mu    sync.Mutex
	owed  map[jsonrpc.ID]debt
	queue [][]byte
	// ended is why the input ended, once it has.
	ended error
	// changed wakes writeTo.
	changed chan struct{}
}

// debt is a call in progress.
type debt struct {
	batch *batch
	// lasting is a subscription, which ends with the session.
	lasting bool
	// cancelled gets no reply.
	cancelled bool
}

// batch gathers the replies to one array of messages, which revision 2025-03-26 allows.
type batch struct {
	// waiting counts its calls in progress, and one more while it is being read.
	waiting int
	texts   [][]byte
}

func newReplies() *replies {
	return &replies{owed: map[jsonrpc.ID]debt{}, changed: make(chan struct{}, 1)}
}

func (r *replies) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// owe reports false if the id is in use.
func (r *replies) owe(id jsonrpc.ID, d debt) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.owed[id]; taken {
		return false
	}
	if r.owed[id] = d; d.batch != nil {
		d.batch.waiting++
	}
	return true
}

func (r *replies) cancel(id jsonrpc.ID) {
	r.update(func() {
		if d, owed := r.owed[id]; owed {
			d.cancelled = true
			r.owed[id] = d
		}
	})
}

func (r *replies) pay(id jsonrpc.ID, text []byte) {
	r.update(func() {
		d := r.owed[id]
		delete(r.owed, id)
		if !d.cancelled {
			r.add(d.batch, text)
		}
		r.leave(d.batch)
	})
}

// send queues a message that settles no debt.
func (r *replies) send(in *batch, text []byte) { r.update(func() { r.add(in, text) }) }

func (r *replies) endBatch(b *batch) { r.update(func() { r.leave(b) }) }

func (r *replies) expectNoMore(why error) { r.update(func() { r.ended = why }) }

func (r *replies) add(in *batch, text []byte) {
	if in == nil {
		r.queue = append(r.queue, text)
	} else {
		in.texts = append(in.texts, text)
	}
}

// leave queues a batch when the last of its calls is done.
func (r *replies) leave(b *batch) {
	if b == nil {
		return
	}
	if b.waiting--; b.waiting == 0 && len(b.texts) > 0 {
		r.queue = append(r.queue, fmt.Appendf(nil, "[%s]", bytes.Join(b.texts, []byte(","))))
	}
}

// writeTo writes what is queued. Once the input has ended and nothing is owed, it returns why.
func (r *replies) writeTo(ctx context.Context, out io.Writer) error {
	for {
		select {
		case <-r.changed:
		case <-ctx.Done():
			return ctx.Err()
		}
		queue, ended := r.takeQueue()
		for _, text := range queue {
			if _, err := out.Write(append(text, '\n')); err != nil {
				return err
			}
		}
		if ended != nil {
			return ended
		}
	}
}

func (r *replies) takeQueue() (queue [][]byte, ended error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	queue, r.queue = r.queue, nil
	for _, d := range r.owed {
		if !d.lasting {
			return queue, nil
		}
	}
	return queue, r.ended
}
