// Pack does the parts of scripts/release that no portable command does. It runs at the root of the repository.
//
//	pack extras FOLDER                  writes docs, man pages and completions there
//	pack notices OS                     prints third-party notices, given go list -deps -json on standard input
//	pack manifest OS VERSION            prints an MCPB bundle's manifest
//	pack archive FOLDER ARCHIVE         packs a folder's contents as .zip or .tar.gz
//	pack checksums FILE...              prints what sha256sum -c reads
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	is := func(verb string, count int) bool { return len(args) == 1+count && args[0] == verb }
	switch {
	case is("extras", 1):
		return errors.Join(copyDocs(os.DirFS("."), args[1]), writeManual(args[1]))
	case is("notices", 1):
		return writeNotices(os.Stdout, os.Stdin, args[1])
	case is("manifest", 2):
		return writeManifest(os.Stdout, args[1], args[2])
	case is("archive", 2):
		return writeArchive(os.DirFS(args[1]), args[2])
	case len(args) > 1 && args[0] == "checksums":
		return writeChecksums(os.Stdout, args[1:])
	}
	return errors.New("see go doc ./cmd/internal/pack for its commands")
}
