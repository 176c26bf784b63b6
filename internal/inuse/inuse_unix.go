//go:build !windows

// Package inuse recognises what only Windows refuses: to remove or replace a file that is open.
package inuse

// Caused reports whether a removal or a rename may have failed because a file is open.
func Caused(error) bool { return false }
