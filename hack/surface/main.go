// Command surface adds what is new to the listing of all that programs may rely on: CRD fields, commands, flags,
// JSON output, routes and the Go API. It runs in the repository's root.
//
// The listing has one fact on a line, worded so that whatever would break a program makes a line untrue.
// The command never drops a line, and the package's test fails on one that is untrue or lacking.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/davit-io/davit/internal/cli"
	"github.com/davit-io/davit/internal/operator/crds"
	"github.com/davit-io/davit/internal/server/onap"
)

const (
	module      = "github.com/davit-io/davit/"
	listingPath = "api/surface.txt"
)

func main() {
	facts, err := surface()
	if err == nil {
		err = extend(listingPath, facts)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

// surface gives the facts that are true now.
func surface() ([]string, error) {
	definitions, err := crds.All()
	if err != nil {
		return nil, err
	}
	document, err := onap.OpenAPI()
	if err != nil {
		return nil, err
	}
	operations, err := openAPIFacts("onap", document)
	if err != nil {
		return nil, err
	}
	loaded, err := load(module+"api/...", cliPackage)
	if err != nil {
		return nil, err
	}
	facts := slices.Concat(commandFacts(cli.NewRootCommand()), routeFacts(), operations)
	for _, crd := range definitions {
		facts = append(facts, crdFacts(crd)...)
	}
	for _, pkg := range loaded {
		if pkg.PkgPath == cliPackage {
			facts = append(facts, outputFacts(pkg.Syntax, pkg.TypesInfo)...)
		} else {
			facts = append(facts, goFacts(pkg.Types)...)
		}
	}
	return facts, nil
}
