package cli

import (
	"context"
	"os/signal"
	"time"

	"github.com/candor/candor/internal/leftover"
)

// grace is how long an interrupted command has to end by itself.
const grace = time.Second

// untilSignalled runs a command, which a signal cancels, and returns the code to exit with.
// Some waits can't be cancelled, such as a write to a full pipe, so it may leave the command running.
// Further signals change nothing: a closing terminal sends two, and so does timeout(1).
func untilSignalled(ctx context.Context, run func(context.Context) int) int {
	ctx, stop := signal.NotifyContext(ctx, endingSignals()...)
	defer stop()
	ignoreWriteSignals()
	done := make(chan int, 1)
	go func() { done <- run(ctx) }()
	select {
	case code := <-done:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-done:
		return code
	case <-time.After(grace):
		leftover.RemoveAll()
		return exitInterrupted
	}
}
