//go:build !linux

package filecache

import "time"

func stateOf(string) (state string, changed time.Time, known bool) { return "", changed, false }
