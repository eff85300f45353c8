package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

// `sandbox up` runs its own binary, which here is the test's.
func init() {
	if len(os.Args) > 2 && os.Args[1] == "sandbox" && os.Args[2] == "run" {
		if _, err := runSandboxCommand(os.Stdout, os.Args[2:]...); err != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func runSandboxCommand(stdout io.Writer, args ...string) (stderr string, err error) {
	var progress strings.Builder
	cmd := newSandboxCommand()
	cmd.SetArgs(args)
	cmd.SetOut(stdout)
	cmd.SetErr(&progress)
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	err = cmd.Execute()
	return progress.String(), err
}

func TestSandboxUpPrintsALineForTheShell(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's my $HOME")
	t.Cleanup(func() {
		if _, err := runSandboxCommand(io.Discard, "down", "--dir", dir); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(dir); err == nil {
			t.Error("down left the folder that up created")
		}
	})
	var line strings.Builder
	progress, err := runSandboxCommand(&line, "up", "--dir", dir, "--nodes", "1", "--clusters", "1", "--no-operator")
	if err != nil || !strings.Contains(progress, "no container runs") {
		t.Fatalf("up said %q, %v", progress, err)
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", line.String()+`"$0" --cache-dir "$1" get nodes,clusters -l region!=west -o name &&
		"$0" --cache-dir "$1" --kubeconfig "${KUBECONFIG%/*}/edge-1.kubeconfig" get nodes,crds -o name`, sandboxtest.Program(t, "kubectl"), t.TempDir())
	shell.Env = []string{}
	if out, err := shell.CombinedOutput(); err != nil || string(out) != "node/node-1\ncluster.davit.io/edge-1\nnode/node-1\n" {
		t.Errorf("after %q, kubectl printed %q, %v", &line, out, err)
	}
	if _, err := runSandboxCommand(io.Discard, "up", "--dir", dir, "--clusters", "2"); err == nil || !strings.Contains(err.Error(), "was started with --clusters 1") {
		t.Errorf("asking a running sandbox for more clusters: %v", err)
	}
}

func TestSandboxRefusesBadInput(t *testing.T) {
	top := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", top)
	tests := map[string]struct {
		args []string
		want string
	}{
		"no nodes":                             {[]string{"up", "--nodes", "0"}, "--nodes must be from 1"},
		"too many nodes":                       {[]string{"up", "--nodes", "1001"}, "--nodes must be from 1"},
		"too many clusters":                    {[]string{"up", "--clusters", "17"}, "from 0 to 16 clusters"},
		"a folder that KUBECONFIG cannot name": {[]string{"up", "--dir", filepath.Join(top, "a:b")}, "KUBECONFIG cannot name"},
		"a file for a folder":                  {[]string{"up", "--dir", os.DevNull}, "not a directory"},
		"an unknown command":                   {[]string{"start"}, "unknown command"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if _, err := runSandboxCommand(io.Discard, tt.args...); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("error = %v, want one with %q", err, tt.want)
			}
			if left, _ := os.ReadDir(top); len(left) > 0 {
				t.Errorf("it created %v", left)
			}
		})
	}
}
