//go:build unix

package cli

import (
	"os/signal"
	"syscall"
)

// ignoreWriteSignals turns a closed pipe and a file size limit into errors, which
// leave time to clean up and say so.
func ignoreWriteSignals() { signal.Ignore(syscall.SIGPIPE, syscall.SIGXFSZ) }
