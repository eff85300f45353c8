package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
)

const examplesFolder = "../../examples"

var shellBlock = regexp.MustCompile("(?s)```sh\r?\n(.*?)```")

// An exampleStep is a command of a README, with what the comments under it promise.
type exampleStep struct {
	command string
	fails   bool
	prints  []string
}

func exampleBlocks(t *testing.T, page string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range shellBlock.FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, strings.ReplaceAll(match[1], "\r", ""))
	}
	return blocks
}

func exampleSteps(t *testing.T, page string) (steps []exampleStep) {
	t.Helper()
	for line := range strings.Lines(strings.Join(exampleBlocks(t, page), "")) {
		switch kind, text, _ := strings.Cut(strings.TrimSpace(line), ": "); {
		case kind == "# prints", kind == "# fails":
			last := &steps[len(steps)-1]
			last.prints, last.fails = append(last.prints, text), kind == "# fails"
		case strings.HasPrefix(kind, "#"):
			t.Fatalf("%q is a comment that nothing checks", line)
		case kind != "":
			steps = append(steps, exampleStep{command: strings.TrimSpace(line)})
		}
	}
	if len(steps) == 0 {
		t.Fatalf("%s has no commands", page)
	}
	return steps
}

// run returns what the command printed, once that has kept the page's promises.
func (step exampleStep) run(t *testing.T, folder string, env []string) string {
	t.Helper()
	output, err := runShell(folder, env, step.command)
	t.Logf("$ %s\n%s", step.command, output)
	if (err != nil) != step.fails {
		t.Fatalf("the command ended with %v, and the page says that it fails: %t", err, step.fails)
	}
	if i := slices.IndexFunc(step.prints, func(part string) bool { return !strings.Contains(output, part) }); i >= 0 {
		t.Fatalf("the command should print %q", step.prints[i])
	}
	return output
}

// runShell outlives a test that has ended, so that it can clean up.
func runShell(folder string, env []string, script string) (output string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-ec", script)
	cmd.Dir, cmd.Env, cmd.WaitDelay = folder, env, time.Second
	text, err := cmd.CombinedOutput()
	return string(text), err
}

// TestExamples types what the READMEs under examples/ say, from starting the sandbox to stopping it.
func TestExamples(t *testing.T) {
	t.Parallel()
	harness.NeedsSandbox(t, "the sandbox that the examples start")
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	path := []string{filepath.Dir(harness.Binary(t)), filepath.Dir(sandboxtest.Program(t, "kubectl")), os.Getenv("PATH")}
	// Of the user's own, only the cache with the sandbox's programs is used.
	env := []string{"PATH=" + strings.Join(path, ":"), "HOME=" + t.TempDir(), "XDG_CACHE_HOME=" + cache}
	frame := exampleBlocks(t, filepath.Join(examplesFolder, "README.md"))
	output, err := runShell(examplesFolder, env, frame[0]+"env")
	env = append(env, regexp.MustCompile(`(?m)^(SANDBOX|KUBECONFIG)=.*$`).FindAllString(output, -1)...)
	if err != nil || len(env) != 5 {
		t.Fatalf("starting the sandbox: %v\n%s", err, output)
	}
	t.Cleanup(func() {
		if output, err := runShell(examplesFolder, env, frame[1]+`rm -rf "$SANDBOX"`); err != nil {
			t.Errorf("stopping the sandbox: %v\n%s", err, output)
		}
	})

	pages, _ := filepath.Glob(filepath.Join(examplesFolder, "*", "README.md")) // the pattern is valid
	if len(pages) == 0 {
		t.Fatal("there are no examples")
	}
	for _, page := range pages {
		folder := filepath.Dir(page)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			steps := exampleSteps(t, page)
			if !slices.ContainsFunc(steps, func(step exampleStep) bool { return len(step.prints) > 0 }) {
				t.Fatal("the example checks no effect")
			}
			for _, step := range steps {
				step.run(t, folder, env)
			}
		})
	}
}
