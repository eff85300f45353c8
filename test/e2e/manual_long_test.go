//go:build long

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/programs"
	"github.com/davit-io/davit/test/e2e/harness"
)

const repository = "../.."

// forTheTest is what a test must type differently: the binary is built already, the tests are running, and nobody presses Ctrl-C.
var forTheTest = strings.NewReplacer(
	"go run ./cmd/davit demo", "davit demo --exit", "go install ./cmd/davit", "davit version", "make test", "make -n test",
)

var exportedKubeconfig = regexp.MustCompile(`(?m)^KUBECONFIG=.*$`)

// TestManual types the commands of each page into one shell, in the repository's root.
func TestManual(t *testing.T) {
	t.Parallel()
	harness.NeedsSandbox(t, "the sandbox that the pages start")
	servers, err := programs.Find(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	path := []string{filepath.Dir(harness.Binary(t)), filepath.Dir(servers.APIServer), os.Getenv("PATH")}
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			// The pages use the default sandbox, which must not be the user's own.
			env := []string{"PATH=" + strings.Join(path, ":"), "HOME=" + t.TempDir()}
			t.Cleanup(func() {
				if output, err := runShell(repository, env, "davit sandbox down"); err != nil {
					t.Errorf("stopping the sandbox: %v\n%s", err, output)
				}
			})
			for _, step := range exampleSteps(t, filepath.Join(repository, page)) {
				if step.command = forTheTest.Replace(step.command); strings.HasPrefix(step.command, "eval ") {
					step.command += "\nenv | grep ^KUBECONFIG="
				}
				env = append(env, exportedKubeconfig.FindAllString(step.run(t, repository, env), -1)...)
			}
		})
	}
}
