// Candor is an offline, read-only explorer for data snapshots.
package main

import (
	"context"
	"os"

	"github.com/candor/candor/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(context.Background())) }
