package render

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/davit-io/davit/internal/render/values"
	"github.com/davit-io/davit/internal/render/yamltext"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

const sampleKubeVersion = "v1.34.0"

func samples(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(sandboxtest.Samples(t, "charts"), pattern+".tgz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sample matches %s: %v", pattern, err)
	}
	return paths
}

// sampleRequest includes the values file that lies beside some samples.
func sampleRequest(t testing.TB, path string) Request {
	t.Helper()
	var layers []values.Layer
	beside, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.values.yaml"))
	for _, file := range beside {
		if strings.HasPrefix(path, strings.TrimSuffix(file, ".values.yaml")+"-") {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			layers = append(layers, valuesFile(string(text)))
		}
	}
	req := requestFor(t, path, layers...)
	req.Capabilities.KubeVersion = sampleKubeVersion
	return req
}

func TestSamplesRenderAsInHelm(t *testing.T) {
	for _, path := range samples(t, "*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			req := sampleRequest(t, path)
			result := mustRender(t, shared, req, nil)
			if replayed := req; result.Generated != nil {
				replayed.Replay = result.Generated
				if diff := cmp.Diff(asHelmTemplate(result), asHelmTemplate(mustRender(t, shared, replayed, nil))); diff != "" {
					t.Errorf("a replay differs:\n%s", diff)
				}
			}
			args := append([]string{"template", "rel", path, "-n", "demo", "--kube-version", sampleKubeVersion}, helmFlags(t, req.Values.Groups[0])...)
			for _, api := range definedAPIs(result.CRDs) {
				args = append(args, "--api-versions", api)
			}
			want := strings.Split(helm(t, args...), "\n")
			got := strings.Split(asHelmTemplate(result), "\n")
			if len(got) != len(want) {
				t.Fatalf("output differs (-helm +davit):\n%s", cmp.Diff(want, got))
			}
			// A line is random if it differs between two of our own renders.
			var again []string
			for i := range want {
				if got[i] == want[i] {
					continue
				}
				if again == nil {
					again = strings.Split(asHelmTemplate(mustRender(t, shared, req, nil)), "\n")
				}
				if got[i] == again[i] {
					t.Fatalf("line %d:\nhelm:  %q\ndavit: %q", i+1, want[i], got[i])
				}
			}
		})
	}
}

func TestSampleCRDHeadersEqualAFullParse(t *testing.T) {
	compared := 0
	compare := func(chart *chartv2.Chart) {
		for _, file := range chart.CRDObjects() {
			for _, doc := range yamltext.Documents(yamltext.Stream(string(file.File.Data))) {
				got, fault := readCRDDocument(file.Filename, doc.Text)
				full, err := parseHeader(doc.Text)
				if fault != nil || err != nil {
					t.Fatalf("%s: %v, %v", file.Filename, fault, err)
				}
				var want []CRD
				if full != nil {
					want, _ = full.describe(file.Filename, strings.TrimPrefix(doc.Text, "---\n"))
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s (-full +cheap):\n%s", file.Filename, diff)
				}
				compared += len(want)
			}
		}
	}
	for _, path := range samples(t, "*") {
		chart, failure := loadChart(requestFor(t, path).Chart)
		if failure != nil {
			t.Fatal(failure)
		}
		compare(chart)
	}
	if compared < 35 {
		t.Errorf("compared %d definitions, but two samples alone have 35", compared)
	}
}

var benchmarkCharts = []string{"podinfo", "kube-prometheus-stack", "argo-cd", "cert-manager", "traefik"}

// BenchmarkRender measures a new worker, as the CLI has, and a reused one.
func BenchmarkRender(b *testing.B) {
	for _, name := range benchmarkCharts {
		req := sampleRequest(b, samples(b, name+"-*")[0])
		b.Run(name+"/cold", func(b *testing.B) {
			for b.Loop() {
				pool := NewPool(PoolOptions{})
				mustRender(b, pool, req, nil)
				pool.Close()
			}
		})
		b.Run(name+"/warm", func(b *testing.B) {
			mustRender(b, shared, req, nil)
			for b.Loop() {
				mustRender(b, shared, req, nil)
			}
		})
	}
}

// BenchmarkInProcess does a worker's work where a profile can see it.
func BenchmarkInProcess(b *testing.B) {
	for _, name := range benchmarkCharts {
		b.Run(name, func(b *testing.B) {
			req := sampleRequest(b, samples(b, name+"-*")[0])
			for b.Loop() {
				if _, failure := newRenderer().render(req, func(question) ([]byte, error) { return nil, nil }); failure != nil {
					b.Fatal(failure)
				}
			}
		})
	}
}
