package render

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/render/values"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

// shared serves the tests that do not look at workers.
var shared *Pool

func TestMain(m *testing.M) {
	ServeIfWorker()
	if dir := os.Getenv(parentMarker); dir != "" {
		actAsParent(dir)
	}
	shared = NewPool(PoolOptions{})
	code := m.Run()
	shared.Close()
	os.Exit(code)
}

// files maps paths to their content.
type files map[string]string

func chartYAML(name, more string) string {
	return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" + more
}

// chart adds a Chart.yaml for a chart named app, unless there is one.
func (f files) chart() files {
	all := files{"Chart.yaml": chartYAML("app", "")}
	maps.Copy(all, f)
	return all
}

func (f files) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func requestFor(t testing.TB, path string, layers ...values.Layer) Request {
	t.Helper()
	chart, err := archive.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return Request{
		Chart:   chart.Data,
		Values:  values.Stack{Groups: [][]values.Layer{layers}},
		Release: Release{Name: "rel", Namespace: "demo", Revision: 1, IsInstall: true},
	}
}

// templateRequest is for a chart with one template, templates/t.yaml.
func templateRequest(t testing.TB, text string) Request {
	t.Helper()
	return requestFor(t, files{"templates/t.yaml": text}.chart().write(t))
}

// printed returns the output of a template that gives one line.
func printed(t testing.TB, pool *Pool, req Request, lookup Lookup) string {
	t.Helper()
	_, text, _ := strings.Cut(mustRender(t, pool, req, lookup).Manifest, ".yaml\n")
	return strings.TrimSpace(text)
}

func mustRender(t testing.TB, pool *Pool, req Request, lookup Lookup) *Result {
	t.Helper()
	result, err := pool.Render(t.Context(), req, lookup)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func valuesFile(text string) values.Layer {
	return values.Layer{Kind: values.File, Name: "mine.yaml", Text: text}
}

func set(text string) values.Layer { return values.Layer{Kind: values.Set, Text: text} }

// helm runs the real program, with a configuration that names no cluster.
func helm(t testing.TB, args ...string) string {
	t.Helper()
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), sandboxtest.Program(t, "helm"), args...)
	cmd.Env = []string{"HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none")}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("helm %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

// helmFlags returns the command line that gives Helm the same values.
func helmFlags(t testing.TB, layers []values.Layer) []string {
	t.Helper()
	var flags []string
	for _, l := range layers {
		if l.Kind == values.File {
			flags = append(flags, "-f", filepath.Join(files{"v.yaml": l.Text}.write(t), "v.yaml"))
		} else {
			flags = append(flags, "--"+string(l.Kind), l.Text)
		}
	}
	return flags
}

// asHelmTemplate prints a result as `helm template` does.
func asHelmTemplate(result *Result) string {
	text := strings.TrimSpace(result.Manifest) + "\n"
	for _, hook := range result.Hooks {
		text += "---\n# Source: " + hook.Path + "\n" + hook.Manifest + "\n"
	}
	return text
}
