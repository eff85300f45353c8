//go:build long

package e2e

import (
	"os"
	"path/filepath"
	"strings"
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

// sampleWebhookOff has the samples that cannot be upgraded unless their own admission webhook answers,
// which none does in the sandbox, and the value that leaves the webhook out.
var sampleWebhookOff = map[string]string{"tempo-distributed": "rollout_operator.webhooks.enabled=false"}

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
			judgeSample(t, sampleChart(t, dir, name), sampleWebhookOff[name])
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

func judgeSample(t *testing.T, chart interopChart, webhookOff string) {
	// The namespace has one name in both, since charts take checksums of text that holds it.
	first, second := harness.NewCluster(t).NewEnvNamed(t, "judged"), harness.NewCluster(t).NewEnvNamed(t, "judged")
	first.StartOperator()
	if webhookOff != "" {
		t.Run("davit fails as Helm fails", func(t *testing.T) {
			chart.failsOnWebhook(t, "davit", first.With(t))
			chart.failsOnWebhook(t, "helm", second.With(t))
		})
		chart.flags = append(chart.flags, "--set", webhookOff)
	}
	if !t.Run("davit does as Helm does", func(t *testing.T) { chart.compareLives(t, first.With(t), second.With(t)) }) {
		return
	}
	t.Run("Helm takes over", func(t *testing.T) { chart.helmTakesOver(t, first.With(t)) })
	second.StartOperator()
	if t.Run("davit adopts server-side", func(t *testing.T) { chart.davitAdopts(t, second.With(t), true) }) {
		t.Run("davit adopts client-side", func(t *testing.T) { chart.davitAdopts(t, second.With(t), false) })
	}
}

func (c interopChart) failsOnWebhook(t *testing.T, program string, e *harness.Env) {
	run := map[string]func(*harness.Env, ...string){"helm": runHelm, "davit": runDavit}[program]
	view := newReleaseView(t, e)
	run(e, c.command("install", "a")...)
	view.expectMark("a")
	// davit tries until the timeout, since the webhook's pod may yet come.
	result := e.Try(program, append(c.command("upgrade", "b"), "--timeout=10s")...)
	if result.Code != 1 || !strings.Contains(result.Stderr, "failed calling webhook") {
		t.Errorf("%s upgrade: exit code %d, want 1 and the webhook's failure:\n%s", program, result.Code, result.Stderr)
	}
	run(e, "uninstall", interopRelease)
	view.expectMark("")
}
