// Candor is an offline, read-only explorer for data snapshots.
package main

import (
	"context"
	"os"
	_ "time/tzdata" // so that time zones work on a machine that has no list of them

	"github.com/candor/candor/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(context.Background())) }
