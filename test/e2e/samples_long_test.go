//go:build long

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
)

// samplesAtOnce is small because each sample has two control planes of its own.
const samplesAtOnce = 2

// samplePodAnnotations has, for each sample, the value that an upgrade changes.
var samplePodAnnotations = map[string]string{
	"argo-cd":               "server.podAnnotations",
	"cert-manager":          "podAnnotations",
	"gatekeeper":            "podAnnotations",
	"harbor":                "core.podAnnotations",
	"ingress-nginx":         "controller.podAnnotations",
	"jenkins":               "controller.podAnnotations",
	"keda":                  "podAnnotations.keda",
	"kube-prometheus-stack": "prometheusOperator.podAnnotations",
	"longhorn":              "annotations",
	"metallb":               "controller.podAnnotations",
	"metrics-server":        "podAnnotations",
	"podinfo":               "podAnnotations",
	"tempo-distributed":     "distributor.podAnnotations",
	"traefik":               "deployment.podAnnotations",
	"vault":                 "injector.annotations",
	"wordpress":             "podAnnotations",
}

func TestSamples(t *testing.T) {
	dir := sandboxtest.Samples(t, "charts")
	if all, _ := filepath.Glob(filepath.Join(dir, "*.tgz")); len(all) != len(samplePodAnnotations) {
		t.Errorf("%s has %d charts, and this test knows %d", dir, len(all), len(samplePodAnnotations))
	}
	turns := make(chan struct{}, samplesAtOnce)
	for name := range samplePodAnnotations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			turns <- struct{}{}
			t.Cleanup(func() { <-turns })
			judgeSample(t, sampleChart(t, dir, name))
		})
	}
}

func sampleChart(t *testing.T, dir, name string) interopChart {
	paths, _ := filepath.Glob(filepath.Join(dir, name+"-*.tgz"))
	if len(paths) != 1 {
		t.Fatalf("%s has %d archives of %s, want 1", dir, len(paths), name)
	}
	chart := interopChart{path: paths[0], podAnnotations: samplePodAnnotations[name]}
	values := filepath.Join(dir, name+".values.yaml")
	if _, err := os.Stat(values); err == nil {
		chart.flags = []string{"-f", values}
	}
	return chart
}

func judgeSample(t *testing.T, chart interopChart) {
	// The namespace has one name in both, since charts take checksums of text that holds it.
	first, second := harness.NewCluster(t).NewEnvNamed(t, "judged"), harness.NewCluster(t).NewEnvNamed(t, "judged")
	first.StartOperator()
	if !t.Run("davit does as Helm does", func(t *testing.T) { chart.compareLives(t, first.With(t), second.With(t)) }) {
		return
	}
	t.Run("Helm takes over", func(t *testing.T) { chart.helmTakesOver(t, first.With(t)) })
	second.StartOperator()
	if t.Run("davit adopts server-side", func(t *testing.T) { chart.davitAdopts(t, second.With(t), true) }) {
		t.Run("davit adopts client-side", func(t *testing.T) { chart.davitAdopts(t, second.With(t), false) })
	}
}
