package engine

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/pager"
)

// The optional checks of one answer share this much time, or this part of what the call has left if that is less.
const optionalTime, optionalPart = 2 * time.Second, 4

// runChecks runs the statements that disclosure needs.
func runChecks(ctx context.Context, pg *pager.Pager, checks iter.Seq[*disclose.Check]) error {
	var spent time.Duration
	for check := range checks {
		if !check.Optional {
			if err := runCheck(ctx, pg, check); err != nil {
				return err
			}
			continue
		}
		start, allowed := time.Now(), optionalTime
		if deadline, ok := ctx.Deadline(); ok {
			allowed = min(allowed, deadline.Sub(start)/optionalPart)
		}
		if err := tryCheck(ctx, pg, check, allowed-spent); err != nil {
			return err
		}
		spent += time.Since(start)
	}
	return nil
}

func runCheck(ctx context.Context, pg *pager.Pager, check *disclose.Check) (err error) {
	run := pg.Ask
	if check.Lasting {
		run = pg.Recall
	}
	check.Rows, err = run(ctx, check.Statement)
	return err
}

// tryCheck skips a check that runs out of time, memory or disk.
func tryCheck(ctx context.Context, pg *pager.Pager, check *disclose.Check, allowed time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	err := runCheck(ctx, pg, check)
	if err != nil && (errors.Is(err, context.DeadlineExceeded) || catalog.AsError(err).Code == catalog.LimitExceeded) {
		check.Skipped = true
		return nil
	}
	return err
}
