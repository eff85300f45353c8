package render

import (
	"path"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/davit-io/davit/internal/render/replay"
)

// instrument has the templates of a chart and its subcharts report to a session, until restore is called.
func instrument(chart *chartv2.Chart, session *replay.Session) (restore func()) {
	original := chart.Templates
	// The aliases of one subchart share its files.
	chart.Templates = nil
	for _, file := range original {
		if file != nil {
			text := session.Instrument(path.Join(chart.ChartFullPath(), file.Name), string(file.Data))
			chart.Templates = append(chart.Templates, &common.File{Name: file.Name, Data: []byte(text)})
		}
	}
	var subcharts []func()
	for _, sub := range chart.Dependencies() {
		subcharts = append(subcharts, instrument(sub, session))
	}
	return func() {
		for _, restore := range subcharts {
			restore()
		}
		chart.Templates = original
	}
}
