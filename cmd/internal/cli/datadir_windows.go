package cli

import "os"

// dataDir is %LocalAppData%, which does not roam.
func dataDir() (string, error) { return os.UserCacheDir() }
