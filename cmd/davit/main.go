// Command davit is the operator and its command line.
package main

import (
	"os"

	"github.com/davit-io/davit/internal/cli"
	"github.com/davit-io/davit/internal/render"
)

func main() {
	render.ServeIfWorker()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
