//go:build !windows

package cli

import (
	"errors"
	"syscall"
)

// readerLeft reports whether a write failed because its pipe has been closed.
func readerLeft(err error) bool { return errors.Is(err, syscall.EPIPE) }
