package store

// Windows can't sync a folder. NTFS journals renames in order instead.
func flushDir(string) error { return nil }
