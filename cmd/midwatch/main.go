// Command midwatch runs a game's regression suite all night.
package main

import (
	"os"

	"midwatch/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
