//go:build long

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
	"github.com/davit-io/davit/test/e2e/harness"
)

func (s *scene) file(text string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "file.yaml")
	s.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (s *scene) shown(name string) string {
	s.t.Helper()
	var found corev1.ConfigMap
	s.Get(name, &found)
	return found.Data["value"]
}

// asFlux are the flags with which kubectl applies as Flux does.
var asFlux = []string{"--server-side", "--force-conflicts", "--field-manager", "kustomize-controller"}

// typesChart shows each value with its Go type.
var typesChart = chartOf(object("v1", "ConfigMap", "{{ .Release.Name }}", `data: {value: {{ printf "%#v %T %T" .Values.show .Values.show.small (index .Values.show.ports 0).port | quote }} }`)).
	With(harness.Files{"values.yaml": "show: {dropped: by default, kept: by default}"})

func TestExportGivesTheCommandsRelease(t *testing.T) {
	s := parallelScene(t)
	flags := []string{
		typesChart.Write(t), "-f", s.file("show: {dropped: null, float: 1000000, word: 'no', empty: {}, ports: [{name: a, x: null}]}"),
		"--set", `show.small=3,show.large=9007199254740993,show.ports[0].port=80,show.a\.b=7`, "--set-string", "show.text=010",
		"--set-file", "show.binary=" + s.file("\xff\x00\r\n") + ",show.lines=" + s.file("one\r\n two \n"), "--set-json", `show.json={"n": 2, "gone": null}`,
	}
	s.Davit(append([]string{"install", "command"}, flags...)...)
	want := s.shown("command")
	s.mentions("the command's release", want, "9007199254740993", "int64 int64", "1e+06", `\xff`)
	s.hides("the command's release", want, "dropped")
	for name, how := range map[string][]string{"client-side": nil, "server-side": asFlux} {
		manifest := s.Davit(append([]string{"install", name, "--export"}, flags...)...)
		s.Apply(manifest, how...)
		s.WaitReady(name)
		s.equal("the release that was applied "+name, s.shown(name), want)
		s.Davit("diff", "-f", s.file(manifest), "--exit-code")
	}
}

func TestGitTakesOverFromCommands(t *testing.T) {
	for name, how := range map[string][]string{"client-side": nil, "server-side": asFlux} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.Davit("install", s.name, chartOf(configMap("settings", "{{ .Values.show }}")).Write(t), "--set", "show=first")
			export := s.Try("davit", "upgrade", s.name, "--export")
			_, patch, _ := strings.Cut(export.Stderr, "--type merge -p ")
			edited := strings.Replace(export.Stdout, "show: first", "show: second", 1)
			s.Davit("suspend", s.name)
			s.Apply(export.Stdout, how...)
			early := s.Davit("diff", "-f", s.file(edited))
			s.mentions("the preview before the patch", early, "a command has set spec.storedValues")
			s.hides("the preview before the patch", early, "second")
			s.Kubectl("patch", "instance", s.name, "--type", "merge", "-p", strings.Trim(patch, "'\n"))
			s.Davit("resume", s.name)
			s.equal("the revision after the hand-over", s.ready().Status.Revision, 2)
			s.mentions("the preview", s.Davit("diff", "-f", s.file(edited)), "+  value: second")
			s.Apply(edited, how...)
			s.ready()
			s.hasValue("settings", "second")
			generation := s.Instance(s.name).Generation
			s.Apply(edited, how...)
			s.equal("the generation after the same apply", s.Instance(s.name).Generation, generation)

			// What a command sets outlasts an apply.
			s.Davit("rollback", s.name, "1")
			s.Davit("suspend", s.name)
			s.Apply(edited, how...)
			got := s.Instance(s.name).Spec
			s.equal("rollbackTo and suspend", []any{got.RollbackTo, got.Suspend}, []any{1, true})
			s.mentions("the preview", s.Davit("diff", "-f", s.file(edited)), "spec.rollbackTo, spec.suspend")
			s.Kubectl("patch", "instance", s.name, "--type", "merge", "-p", `{"spec": {"rollbackTo": null, "suspend": null}}`)
			s.ready()
			s.hasValue("settings", "second")
		})
	}
}

func TestDiffOfInputsInAManifest(t *testing.T) {
	s := parallelScene(t)
	repository := remotetest.NewRepository(t, remotetest.Options{})
	chart := chartOf(configMap("settings", "{{ .Chart.Version }} {{ .Values.a }} {{ .Values.b }} {{ .Values.c }} {{ .Values.d }}")).Write(t)
	repository.Add(t, remotetest.Package(t, chart, "1.0.0"), remotetest.Package(t, chart, "2.0.0"))
	const davit = "davit.io/v1alpha1"
	inputs := strings.Join([]string{
		object(davit, "Bundle", "b", "spec: {chart: {url: '"+repository.URL()+"', name: app, version: 1.0.0}}"),
		object(davit, "Profile", "p", "spec: {values: {a: old-a}}"),
		object("v1", "ConfigMap", "m", "data: {b: old-b}"),
		object("v1", "Secret", "s", "stringData: {c: old-hidden-c}"),
		object(davit, "Config", "c", "spec: {instance: app, values: {d: old-d}}"),
	}, "\n---\n")
	all := inputs + "\n---\n" + object(davit, "Instance", "app", "spec: {bundle: b, profile: p, valuesFrom: [{kind: ConfigMap, name: m}, {kind: Secret, name: s}]}")
	s.mentions("the preview of what is all new", s.Davit("diff", "-f", s.file(all)), "Would install", "1.0.0 old-a old-b *** old-d")
	s.Apply(all)
	s.ready()
	s.mentions("the preview of no change", s.Davit("diff", "-f", s.file(inputs), "--exit-code"), "changes no release")

	edited := strings.NewReplacer("old-", "new-", "1.0.0", "2.0.0").Replace(inputs)
	result := s.Try("davit", "diff", "-f", s.file(edited), "--exit-code")
	s.equal("the exit code", result.Code, 2)
	s.mentions("the preview of the inputs alone", result.Stdout, "Would upgrade", "2.0.0 new-a new-b *** new-d", "Bundle b, Config c, ConfigMap m, Profile p, Secret s")
	s.hides("the preview", result.Stdout, "hidden")
	s.hasValue("settings", "1.0.0 old-a old-b old-hidden-c old-d")
}

func TestRolloutInGit(t *testing.T) {
	f := newFleet(t, nil)
	f.clusterSays(f.edges[0].Name, v1alpha1.ReasonSucceeded)
	manifest := f.Davit("rollout", "apply", f.name, siteChart.Write(t), "-l", harness.TestLabel+"="+f.Namespace, "--set", "show=one ${cluster.name},web=good", "--export")
	f.mentions("the preview of a new Rollout", f.Davit("diff", "-f", f.file(manifest)), "would change 1 of 1", "one "+f.edges[0].Name)
	f.Apply(manifest, asFlux...)
	f.looks("Rollout", "Healthy", "Current", "version 1")
	f.Davit("diff", "-f", f.file(manifest), "--exit-code")
	f.equal("the export of the hub's Rollout", f.Davit("rollout", "apply", f.name, "--export"), manifest)

	edited := strings.Replace(manifest, "one $", "two $", 1)
	result := f.Try("davit", "diff", "-f", f.file(edited), "--exit-code")
	f.equal("the exit code", result.Code, 2)
	f.mentions("the preview", result.Stdout, "Version 2", "two "+f.edges[0].Name, "changes in: template.values")
	f.equal("the exit code of a version that would fail", f.Try("davit", "diff", "-f", f.file(strings.Replace(manifest, "cluster.name", "cluster.labels.absent", 1))).Code, 1)

	f.Apply(edited+"  paused: true\n", asFlux...)
	f.looks("Rollout", "Suspended", "Failed", "paused")
	f.Apply(edited, asFlux...)
	f.looks("Rollout", "Healthy", "Current", "version 2")
	f.sicken(1)
	f.neighbour(f.instanceOn(1)).looks("Instance", "Degraded", "InProgress", "is not ready")
	f.Apply(strings.Replace(edited, "web: good", "bad: true", 1), asFlux...)
	f.looks("Rollout", "Degraded", "Failed", "halted")
}
