// Command reference writes the reference pages, from the command tree and the types under api/.
// It runs in the repository's root, and takes the folder to write to.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/davit-io/davit/internal/cli"
	"github.com/davit-io/davit/internal/server/onap"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: reference DIR")
		os.Exit(1)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	api, err := apiPage("./api/...")
	if err != nil {
		return err
	}
	openAPI, err := onap.OpenAPI()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "api.md"), api.bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "cli.md"), cliPage(cli.NewRootCommand()).bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "onap.openapi.yaml"), openAPI, 0o644),
	)
}
