//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// endingSignals are those that end a Go program when they are sent to it. A real fault is still a crash.
func endingSignals() []os.Signal {
	signals := []os.Signal{
		os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGABRT,
		syscall.SIGILL, syscall.SIGTRAP, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV, syscall.SIGSYS,
	}
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return signals
	}
	return append(signals, syscall.SIGHUP)
}

// ignoreWriteSignals turns a closed pipe and a file size limit into errors, which
// leave time to clean up and say so.
func ignoreWriteSignals() { signal.Ignore(syscall.SIGPIPE, syscall.SIGXFSZ) }
