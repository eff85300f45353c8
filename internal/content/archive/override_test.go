package archive

import (
	"maps"
	"strings"
	"testing"
)

func TestOverride(t *testing.T) {
	const metadata = "apiVersion: v2\nname: web\nversion: 1.0.0\n"
	chart := tree{chartFile: []byte(metadata), "templates/a.yaml": []byte("a"), "charts/db/Chart.yaml": []byte(metadata)}
	plain := tree{chartFile: []byte(plainChartFile), "manifests/a.yaml": []byte("a")}
	tests := map[string]struct {
		base        tree
		path, fault string
	}{
		"a file is replaced":               {chart, "templates/a.yaml", ""},
		"a file is added to a subchart":    {chart, "charts/db/templates/new.yaml", ""},
		"a plain manifest is added":        {plain, "manifests/b.yaml", ""},
		"plain manifests take no template": {plain, "templates/b.yaml", "would have no effect"},
		"a path may not leave the chart":   {chart, "../a.yaml", "no path inside a chart"},
		"a path may not be absolute":       {chart, "/a.yaml", "no path inside a chart"},
		"a path has no backslashes":        {chart, `templates\a.yaml`, "no path inside a chart"},
		"a folder is no file":              {chart, "templates", "is a folder of the chart"},
		"a misspelt subchart is named":     {chart, "charts/bd/values.yaml", "there is no charts/bd/Chart.yaml"},
		"a packed subchart is a folder":    {chart, "charts/db-1.0.0.tgz/values.yaml", "write charts/NAME/FILE"},
		"Chart.yaml is still checked":      {chart, chartFile, "Chart.yaml:"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			canonical, _ := tt.base.canonical()
			got, err := Override(canonical, map[string][]byte{tt.path: []byte("\uFEFFnew")})
			if tt.fault != "" {
				if err == nil || !strings.Contains(err.Error(), tt.fault) {
					t.Errorf("got %v, want %q", err, tt.fault)
				}
				return
			}
			files := maps.Clone(tt.base)
			files[tt.path] = []byte("new")
			if want, _ := files.canonical(); err != nil || string(got.Data) != string(want) {
				t.Errorf("the chart is not that of these files: %v", err)
			}
		})
	}
}
