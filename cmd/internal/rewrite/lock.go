package rewrite

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 10 * time.Millisecond

// lock takes the kernel's lock on a file that lasts only while it is held.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		l := flock.New(path)
		if _, err := l.TryLockContext(ctx, lockPoll); err != nil {
			return nil, err
		}
		held, err := l.Stat()
		if err != nil {
			_ = l.Close()
			return nil, err
		}
		// The last holder may have removed the file after this process opened it.
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() { release(l) }, nil
		}
		_ = l.Close()
	}
}
