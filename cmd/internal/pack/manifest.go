package main

import (
	_ "embed"
	"io"
	"regexp"
	"strings"
)

//go:embed manifest.json
var manifest string

var tagged = regexp.MustCompile(`^v?(\d+\.\d+\.\d+.*)`)

// writeManifest fills in the manifest of an MCPB bundle, which wants a semantic version and Node's name for a platform.
func writeManifest(w io.Writer, goos, version string) error {
	semantic := "0.0.0-g" + version
	if tag := tagged.FindStringSubmatch(version); tag != nil {
		semantic = tag[1]
	}
	platform, program := goos, "candor"
	if goos == "windows" {
		platform, program = "win32", "candor.exe"
	}
	_, err := strings.NewReplacer("VERSION", semantic, "PLATFORM", platform, "PROGRAM", program).WriteString(w, manifest)
	return err
}
