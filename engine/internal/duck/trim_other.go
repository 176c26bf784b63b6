//go:build !linux

package duck

// Trim does nothing where the allocator returns freed memory by itself.
func Trim() {}
