package cli

import (
	"errors"

	"golang.org/x/sys/windows"
)

// readerLeft reports whether a write failed because its pipe has been closed, or is being.
func readerLeft(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}
