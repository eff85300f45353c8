package harness

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/archive"
)

// Files is a chart: paths and their text. Without a Chart.yaml, it is the chart app-1.0.0.
type Files map[string]string

// With returns a copy with more files laid over it. An empty text removes a file.
func (f Files) With(more Files) Files {
	all := Files{}
	maps.Copy(all, f)
	maps.Copy(all, more)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	return all
}

// Write puts the chart into a new folder, and returns its path.
func (f Files) Write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range (Files{"Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n"}).With(f) {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// Chart uploads a chart, and returns the source that names it.
func (e *Env) Chart(files Files) *v1alpha1.ChartSource {
	e.t.Helper()
	return e.ChartAt(files.Write(e.t))
}

// ChartAt uploads a chart's folder or archive, or a folder of manifests.
// Upload just before use: the operator collects what has had no user for a minute.
func (e *Env) ChartAt(path string) *v1alpha1.ChartSource {
	e.t.Helper()
	chart, err := archive.Read(path)
	check(e.t, err)
	blob := content.NewBlob(chart.Data)
	check(e.t, e.store().Put(e.t.Context(), e.Namespace, blob))
	return &v1alpha1.ChartSource{Content: blob.Digest}
}

// Bundle creates a Bundle.
func (e *Env) Bundle(name string, chart *v1alpha1.ChartSource) {
	e.t.Helper()
	e.Create(&v1alpha1.Bundle{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.BundleSpec{Chart: *chart}})
}

// Values turns YAML into a spec's inline values.
func (e *Env) Values(text string) *apiextensionsv1.JSON {
	e.t.Helper()
	object := map[string]any{}
	check(e.t, yaml.Unmarshal([]byte(text), &object))
	raw, err := json.Marshal(object)
	check(e.t, err)
	return &apiextensionsv1.JSON{Raw: raw}
}
