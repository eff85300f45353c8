package render

import (
	"context"
	"maps"
	"path"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
)

const notesFile = "NOTES.txt"

// A renderer repeats the steps of Helm's install action up to the manifest, one
// request at a time. It runs in a worker.
type renderer struct {
	warnings *warnings
	schemas  schemaCache
}

func newRenderer() *renderer {
	return &renderer{warnings: &warnings{}, schemas: schemaCache{}}
}

func (r *renderer) render(req Request, ask askFunc) (result *Result, failure *Error) {
	defer func() {
		if p := recover(); p != nil {
			result, failure = nil, errorf(InvalidChart, "Helm's library cannot process the chart: %v", p)
		}
		if found := r.warnings.drain(); result != nil {
			result.Warnings = found
		}
	}()
	chart, config, failure := r.resolve(req)
	if failure != nil {
		return nil, failure
	}
	result = &Result{}
	if !req.SkipCRDs {
		if result.CRDs, failure = readCRDs(chart); failure != nil {
			return nil, failure
		}
	}
	if req.OnlyCRDs {
		return result, nil
	}
	files, failure := r.execute(req, chart, config, newLookups(ask, req.Capabilities, result.CRDs), result.CRDs)
	if failure != nil {
		return nil, failure
	}
	if failure := checkOutputSize(files); failure != nil {
		return nil, failure
	}
	if !isPlain(chart) {
		result.Notes = files[path.Join(chart.Name(), "templates", notesFile)]
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, notesFile) })
	}
	if result.Manifest, result.Hooks, failure = assemble(files, !isPlain(chart), req, r.warnings); failure != nil {
		return nil, failure
	}
	result.Chart = &chartv2.Chart{Metadata: chart.Metadata, Lock: chart.Lock, Values: chart.Values}
	result.Config = config
	return result, nil
}

// resolve loads the chart and the user's values, and settles which subcharts
// take part.
func (r *renderer) resolve(req Request) (*chartv2.Chart, map[string]any, *Error) {
	config, err := req.Values.Merge()
	if err != nil {
		return nil, nil, errorf(InvalidValues, "%v", err)
	}
	defaults, err := req.Values.DefaultValues()
	if err != nil {
		return nil, nil, errorf(InvalidValues, "%v", err)
	}
	chart, failure := loadChart(req.Chart)
	if failure != nil {
		return nil, nil, failure
	}
	if isPlain(chart) && len(config) > 0 {
		return nil, nil, errorf(InvalidValues, "%s holds plain manifests, which take no values; leave the values out, or make it a chart", chart.Name())
	}
	if chart.Metadata.Deprecated {
		r.warnings.add("chart %s is deprecated", chart.Name())
	}
	if defaults != nil {
		chart.Values = defaults
	}
	if err := chartutil.ProcessDependencies(chart, config); err != nil {
		return nil, nil, coalesceFailure(err)
	}
	return chart, config, nil
}

// execute returns the text of each template, by path.
func (r *renderer) execute(req Request, chart *chartv2.Chart, config map[string]any, cluster *lookups, crds []CRD) (map[string]string, *Error) {
	if err := chartutil.ValidateReleaseName(req.Release.Name); err != nil {
		return nil, errorf(InvalidRequest, "%q is not a release name: use at most 53 lower-case letters, digits, '-' and '.', with a letter or digit at each end", req.Release.Name)
	}
	caps, failure := req.Capabilities.forHelm(chart, crds)
	if failure != nil {
		return nil, failure
	}
	if isPlain(chart) {
		return plainFiles(chart), nil
	}
	release := common.ReleaseOptions{
		Name:      req.Release.Name,
		Namespace: req.Release.Namespace,
		Revision:  max(req.Release.Revision, 1),
		IsInstall: req.Release.IsInstall,
		IsUpgrade: !req.Release.IsInstall,
	}
	// Helm's own validation would follow a $ref to any URL or file.
	scope, err := commonutil.ToRenderValuesWithSchemaValidation(chart, config, release, caps, true)
	if err != nil {
		return nil, coalesceFailure(err)
	}
	if failure := r.validate(chart, scope["Values"].(common.Values), req.Values); failure != nil {
		return nil, failure
	}
	helm := engine.Engine{CustomTemplateFuncs: template.FuncMap{"lookup": cluster.lookup}}
	files, err := helm.RenderWithContext(context.Background(), chart, scope)
	if cluster.exhausted {
		return nil, errorf(LimitExceeded, "rendering passed the limit of %d different lookups; list the objects with one lookup instead", MaxLookups)
	}
	if err != nil {
		return nil, templateFailure(err, chart.Name(), append(cluster.secrets(), config))
	}
	return files, nil
}

func checkOutputSize(files map[string]string) *Error {
	total, largest := 0, ""
	for name, text := range files {
		total += len(text)
		if len(text) > len(files[largest]) {
			largest = name
		}
	}
	if total > MaxOutput {
		return errorf(LimitExceeded, "the chart gives %d bytes, over the output limit of %sB; the largest part is %s", total, binarySize(MaxOutput), largest)
	}
	return nil
}
