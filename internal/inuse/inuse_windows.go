// Package inuse recognises what only Windows refuses: to remove or replace a file that is open.
package inuse

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Caused reports whether a removal or a rename may have failed because a file is open. A rename over an open file is
// denied, as one over a read-only file is. A file that was removed while open can keep its folder from being empty.
func Caused(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED) ||
		errors.Is(err, windows.ERROR_DIR_NOT_EMPTY) || errors.Is(err, windows.ERROR_DELETE_PENDING)
}
