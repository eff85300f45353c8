package e2e

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

// showValues is a template that shows all that the chart was given.
var showValues = configMap("{{ .Release.Name }}", "{{ toJson .Values }}")

// siteProfile is the name of a scene's Profile.
const siteProfile = "site"

func (s *scene) createProfile(adaptation v1alpha1.ProfileSpec) {
	s.t.Helper()
	s.Create(&v1alpha1.Profile{ObjectMeta: metav1.ObjectMeta{Name: siteProfile}, Spec: adaptation})
}

func (s *scene) editProfile(change func(*v1alpha1.ProfileSpec)) {
	s.t.Helper()
	profile := &v1alpha1.Profile{}
	s.Patch(siteProfile, profile, func() { change(&profile.Spec) })
}

func (s *scene) createSecret(name string, data map[string]string) {
	s.t.Helper()
	s.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: data})
}

// reachesRevision waits for a revision that no change of the spec has asked for.
func (s *scene) reachesRevision(revision int) *instance {
	s.t.Helper()
	return s.until("deploy a revision", func(inst *instance) bool { return harness.IsReady(inst) && inst.Status.Revision >= revision })
}

// isHeld waits until Ready is false with a reason and a part of a message.
func (s *scene) isHeld(reason, part string) *instance {
	s.t.Helper()
	return s.until("say "+part, func(inst *instance) bool {
		ready := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady)
		return ready != nil && ready.Status == metav1.ConditionFalse && ready.Reason == reason && strings.Contains(ready.Message, part)
	})
}

func TestInputsHaveTheirPrecedence(t *testing.T) {
	s := parallelScene(t)
	s.createProfile(v1alpha1.ProfileSpec{Values: s.Values("{b: profile, c: profile, d: profile, e: profile, gone: null}")})
	s.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "given"}, Data: map[string]string{"values.yaml": "{c: source, d: source, e: source}"}})
	s.Create(&v1alpha1.Config{ObjectMeta: metav1.ObjectMeta{Name: "tuning"}, Spec: v1alpha1.ConfigSpec{Instance: s.name, ConfigContent: v1alpha1.ConfigContent{Values: s.Values("e: config")}}})
	s.settings = spec{Profile: siteProfile, ValuesFrom: []v1alpha1.ValuesSource{{Kind: "ConfigMap", Name: "given"}}, Values: s.Values("{d: instance, e: instance}")}
	s.offerChart(chartOf(showValues).With(harness.Files{"values.yaml": "{a: chart, b: chart, c: chart, d: chart, e: chart, gone: chart}"}))
	s.until("have its Config", func(inst *instance) bool {
		return harness.IsReady(inst) && inst.Status.History[len(inst.Status.History)-1].Inputs.Configs != ""
	})
	s.hasValue("app", `{"a":"chart","b":"profile","c":"source","d":"instance","e":"config"}`)
}

func TestAProfileReachesItsInstances(t *testing.T) {
	s := parallelScene(t)
	chart := chartOf(configMap("{{ .Release.Name }}", "{{ .Values.colour }}")).With(harness.Files{
		"charts/db/Chart.yaml":       "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/templates/a.yaml": configMap("{{ .Release.Name }}-db", "own"),
	})
	s.settings.Profile = siteProfile
	s.offerChart(chart)
	s.isHeld(v1alpha1.ReasonInputMissing, "there is no Profile site")
	s.createProfile(v1alpha1.ProfileSpec{
		PlaceDefaults: v1alpha1.PlaceDefaults{ReleaseName: "named"}, Values: s.Values("colour: red"),
		Files: []v1alpha1.FileOverride{
			{Path: "charts/db/templates/a.yaml", Text: configMap("{{ .Release.Name }}-db", "replaced")},
			{Path: "templates/added.yaml", Text: configMap("added", "{{ .Values.colour }}")},
		},
	})
	s.reachesRevision(1)
	s.hasValue("named", "red")
	s.hasValue("named-db", "replaced")
	s.hasValue("added", "red")

	// The worker that has just rendered the adapted chart must not take it for the plain one.
	plain := s.neighbour("plain")
	plain.offerChart(chart)
	plain.ready()
	s.hasValue("plain-db", "own")

	s.editProfile(func(p *v1alpha1.ProfileSpec) { p.ExtraKinds = []v1alpha1.ExtraKind{{Kind: "Pod"}} })
	s.equal("the revision after a change of what is not rendered", s.nudge().Status.Revision, 1)

	s.editProfile(func(p *v1alpha1.ProfileSpec) { p.Files[1].Path = "../added.yaml" })
	s.isHeld(v1alpha1.ReasonSourceFailed, `the Profile site is invalid: "../added.yaml" is no path inside a chart`)
	s.Eventually("the Profile to stall", func() bool {
		profile := &v1alpha1.Profile{}
		s.Get("site", profile)
		return meta.IsStatusConditionTrue(profile.Status.Conditions, v1alpha1.ConditionStalled)
	})
	s.editProfile(func(p *v1alpha1.ProfileSpec) { p.Values, p.Files = s.Values("colour: blue"), p.Files[:1] })
	s.reachesRevision(2)
	s.hasValue("named", "blue")
	s.lacks("ConfigMap/added")

	s.must(s.Client.Delete(t.Context(), &v1alpha1.Profile{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "site"}}))
	s.kill()
	s.start()
	s.change(func(to *spec) { to.Values = s.Values("colour: green") })
	s.ready()
	s.hasValue("named", "green")
	s.hasValue("named-db", "replaced")
	s.equal("Helm's history", s.History("named"), []string{"1 superseded", "2 superseded", "3 deployed"})

	s.change(func(to *spec) { to.Profile = "misspelt" })
	s.isHeld(v1alpha1.ReasonInputMissing, "there is no Profile misspelt")
}

func TestAProfilesNamespaceMovesNoReleaseUnasked(t *testing.T) {
	s := parallelScene(t)
	there := s.elsewhere()
	s.createProfile(v1alpha1.ProfileSpec{PlaceDefaults: v1alpha1.PlaceDefaults{TargetNamespace: there.Namespace}})
	s.settings.Profile = siteProfile
	s.deploy(configMap("settings", "1"))
	there.has("ConfigMap/settings")
	s.editProfile(func(p *v1alpha1.ProfileSpec) { p.TargetNamespace = "" })
	s.isHeld(v1alpha1.ReasonMoveNotAllowed, "")
	there.has("ConfigMap/settings")
	s.lacks("ConfigMap/settings")
}

func TestValuesFromFollowTheirSources(t *testing.T) {
	s := parallelScene(t)
	const password = `{p,a.s=s}\word`
	s.settings.ValuesFrom = []v1alpha1.ValuesSource{
		{Kind: "Secret", Name: "db", Key: "password", Path: "db.password"},
		{Kind: "ConfigMap", Name: "extra", Key: "more", Optional: true},
	}
	s.offer(configMap("app", "{{ .Values.db.password }} {{ .Values.more }}"))
	s.isHeld(v1alpha1.ReasonInputMissing, "there is no Secret db")
	s.createSecret("db", map[string]string{"other": "x"})
	s.isHeld(v1alpha1.ReasonInputMissing, "has no key password")
	s.Apply("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: '"+password+"'}}", "--server-side")
	s.reachesRevision(1)
	s.hasValue("app", password+" ")

	s.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "extra"}, Data: map[string]string{"more": "more: *hunter2"}})
	s.hides("the failure", s.isHeld(v1alpha1.ReasonRenderFailed, "ConfigMap extra, key more: line 1").Status.Failure.Message, "hunter2")
	s.edit("ConfigMap/extra", "data: {more: 'more: 2'}")
	s.reachesRevision(2)
	s.hasValue("app", password+" 2")

	// The same content is no change: not under other labels, in another Secret of the name, or to another process.
	s.edit("Secret/db", "{metadata: {labels: {a: b}}, stringData: {other: changed}}")
	s.remove("Secret/db")
	s.isHeld(v1alpha1.ReasonInputMissing, "there is no Secret db")
	s.kill()
	s.createSecret("db", map[string]string{"password": password})
	s.StartOperatorProcess()
	s.equal("the revision", s.reachesRevision(2).Status.Revision, 2)

	s.edit("Secret/db", "stringData: {password: rotated-password}")
	s.reachesRevision(3)
	s.hasValue("app", "rotated-password 2")
	s.hides("the preview", s.preview(configMap("app", "now {{ .Values.db.password }}")), "rotated-password")
	s.hides("the Instance and the log", s.Kubectl("get", "instance", "app", "-o", "yaml")+s.OperatorLog(), "rotated-password", "p,a.s=s")
}

func TestSourcesAreReadOnlyWhenTheyChange(t *testing.T) {
	s := parallelScene(t)
	s.createProfile(v1alpha1.ProfileSpec{})
	s.createSecret("used", map[string]string{"a": "1"})
	s.createSecret("unrelated", map[string]string{"a": "1"})
	s.settings = spec{Profile: siteProfile, ValuesFrom: []v1alpha1.ValuesSource{
		{Kind: "Secret", Name: "used"}, {Kind: "Secret", Name: "absent", Optional: true}, {Kind: "ConfigMap", Name: "trigger", Optional: true},
	}}
	s.Eventually("the Profile to be ready", func() bool {
		profile := &v1alpha1.Profile{}
		s.Get("site", profile)
		return meta.IsStatusConditionTrue(profile.Status.Conditions, v1alpha1.ConditionReady)
	})
	s.deploy(showValues)
	s.proxy.Reset()
	s.edit("Secret/unrelated", "stringData: {a: '2'}")
	s.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "trigger"}, Data: map[string]string{"b": "2"}})
	s.reachesRevision(2)
	s.hasValue("app", `{"a":"1","b":"2"}`)
	s.equal("the reads of inputs that have not changed", slices.DeleteFunc(s.proxy.Requests(), func(r cut.Request) bool {
		return !slices.Contains([]string{"site", "used", "absent", "unrelated"}, r.Name)
	}), []cut.Request{})
}

func TestPinnedCopiesStandInForTheirObjects(t *testing.T) {
	s := parallelScene(t)
	s.createProfile(v1alpha1.ProfileSpec{PlaceDefaults: v1alpha1.PlaceDefaults{ReleaseName: "named"}, Values: s.Values("a: pinned")})
	s.createSecret("db", map[string]string{"b": "pinned"})
	s.settings = spec{Profile: siteProfile, ValuesFrom: []v1alpha1.ValuesSource{{Kind: "Secret", Name: "db"}}}
	resolver := &inputs.Resolver{Hub: s.Client, Store: content.NewStore(s.Client)}
	pinned, blobs, err := resolver.Pin(t.Context(), s.Namespace, &s.settings)
	s.must(err)
	for _, blob := range blobs {
		s.must(resolver.Store.Put(t.Context(), s.Namespace, blob))
	}
	s.must(s.Client.Delete(t.Context(), &v1alpha1.Profile{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "site"}}))
	again, _, err := resolver.Pin(t.Context(), s.Namespace, &s.settings, pinned)
	s.must(err)
	s.equal("the pins after the Profile was deleted", again, pinned)

	s.createProfile(v1alpha1.ProfileSpec{Values: s.Values("a: changed")})
	s.edit("Secret/db", "stringData: {b: changed}")
	s.settings.Pinned = pinned
	s.deploy(showValues)
	s.hasValue("named", `{"a":"pinned","b":"pinned"}`)

	s.change(func(to *spec) { to.ValuesFrom = nil })
	s.fails(v1alpha1.ReasonSourceFailed, "a copy of Secret db, which spec.valuesFrom does not name")
}

func TestPostRenderChangesObjectsAndHooks(t *testing.T) {
	s := parallelScene(t)
	s.deploy(deployment("web", "one"), configMap("dropped", "1"), pod("migrate", on("pre-upgrade")),
		object("v1", "ConfigMap", "script", "data:\n  run: |\n    true", on("pre-upgrade")))
	selector := s.field("Deployment/web", ".spec.selector")
	s.change(func(to *spec) {
		to.PostRender = &v1alpha1.PostRender{CommonLabels: map[string]string{"team": "blue", "app": "other"}, Patches: []v1alpha1.Patch{
			{Patch: "{kind: Deployment, metadata: {name: web}, spec: {minReadySeconds: 0, revisionHistoryLimit: 3}}"},
			{Patch: "[{op: replace, path: /spec/containers/0/name, value: patched}]", Target: &v1alpha1.PatchTarget{Kind: "Pod"}},
			{Patch: "$patch: delete", Target: &v1alpha1.PatchTarget{Name: "drop.*"}},
		}}
	})
	s.ready()
	s.hasField("Deployment/web", ".spec.revisionHistoryLimit", "3")
	s.hasField("Deployment/web", ".spec.template.metadata.labels.team", "blue")
	s.hasField("Deployment/web", ".spec.selector", selector)
	s.hasField("Pod/migrate", ".spec.containers[0].name", "patched")
	s.hasField("Pod/migrate", ".metadata.labels.team", "blue")
	s.hasField("ConfigMap/script", ".data.run", "true\n")
	s.lacks("ConfigMap/dropped")
	s.mentions("Helm's manifest", s.Helm("get", "manifest", s.name), "# Source: app/templates/0.yaml\napiVersion: apps/v1", "team: blue")
	s.mentions("Helm's hooks", s.Helm("get", "hooks", s.name), "# Source: app/templates/2.yaml", "name: patched")

	s.change(func(to *spec) { to.PostRender.Patches[1].Patch = "[{op: remove, path: /spec/absent}]" })
	s.fails(v1alpha1.ReasonRenderFailed, "postRender.patches[1] cannot be applied to Pod migrate")
	s.hasHistory("1 superseded", "2 deployed")
}
