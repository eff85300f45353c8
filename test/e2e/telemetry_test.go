package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

const monitoringFiles = "../../charts/davit/files/"

// A metricSample is one series. A histogram has only its count, under the name of its buckets.
type metricSample struct {
	labels map[string]string
	value  float64
}

// scrape gives what /metrics would, by name.
func (s *scene) scrape() map[string][]metricSample {
	s.t.Helper()
	families, err := metrics.Registry.Gather()
	s.must(err)
	all := map[string][]metricSample{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			name, sample := family.GetName(), metricSample{map[string]string{}, m.GetCounter().GetValue() + m.GetGauge().GetValue()}
			for _, pair := range m.GetLabel() {
				sample.labels[pair.GetName()] = pair.GetValue()
			}
			if histogram := m.GetHistogram(); histogram != nil {
				name, sample.value, sample.labels["le"] = name+"_bucket", float64(histogram.GetSampleCount()), "+Inf"
			}
			all[name] = append(all[name], sample)
		}
	}
	return all
}

// metric adds up the series that a text such as "davit_objects kind=Instance" selects.
func (s *scene) metric(selector string) (sum int) {
	words := strings.Fields(selector)
	for _, sample := range s.scrape()[words[0]] {
		if !slices.ContainsFunc(words[1:], func(pair string) bool { key, value, _ := strings.Cut(pair, "="); return sample.labels[key] != value }) {
			sum += int(sample.value)
		}
	}
	return sum
}

// awaitEvents waits until an object's events have just these reasons, in any order, and returns them.
func (s *scene) awaitEvents(kind, name string, reasons ...string) []corev1.Event {
	s.t.Helper()
	var events corev1.EventList
	var got []string
	slices.Sort(reasons)
	harness.Poll(func() bool {
		s.must(s.Client.List(s.t.Context(), &events, client.InNamespace(s.Namespace), client.MatchingFields{"involvedObject.kind": kind, "involvedObject.name": name}))
		got = nil
		for _, e := range events.Items {
			got = append(got, e.Reason)
		}
		slices.Sort(got)
		return len(got) >= len(reasons)
	})
	s.equal("the events of "+kind+" "+name, got, reasons)
	return events.Items
}

// It is not parallel, since the metrics are the whole process's.
func TestTelemetryTellsEachThingOnce(t *testing.T) {
	s := sceneIn(t, harness.New(t))
	growth := map[string]int{
		"davit_operations_total action=install result=succeeded": 1, "davit_operations_total action=upgrade result=failed": 1,
		"davit_operations_total action=upgrade result=refused": 1, "davit_operations_total action=configure result=succeeded": 1,
		"davit_operations_total action=uninstall result=succeeded": 1, "davit_operations_total": 5, "davit_operation_duration_seconds_bucket": 4,
		"davit_hooks_total event=pre-install result=succeeded": 1, "davit_hooks_total event=pre-upgrade result=failed": 1,
		"davit_hooks_total event=post-delete result=succeeded": 1, "davit_hooks_total": 3, "davit_hook_duration_seconds_bucket": 3, "davit_drift_corrections_total": 1,
	}
	before := map[string]int{}
	for selector := range growth {
		before[selector] = s.metric(selector)
	}
	awaitGauge := func(selector string, want int) {
		t.Helper()
		s.Eventually(fmt.Sprint(selector, " to be ", want), func() bool { return s.metric(selector) == want })
	}
	cluster := s.AddCluster("self", nil, s.KubeconfigFor(s.RESTConfig()))
	settings, last := configMap("settings", "{{ .Values.a }}"), configMap("last", "1", on("post-delete"))
	s.offer(settings, last, pod("migrate", on("pre-install"), held))
	s.pods.WaitStart("migrate", 1)
	awaitGauge("davit_operations_running action=install", 1)
	awaitGauge("davit_cluster_ready name="+cluster, 1)
	s.checkMonitoringFiles()
	s.finishHook("migrate", 1)
	installed := s.ready().Status.LastOperation.ID
	s.configure("more", "{a: 1}")
	s.edit("ConfigMap/settings", "data: {value: edited}")
	awaitGauge("davit_instances_drifted", 1)
	s.change(func(to *spec) { to.Drift = v1alpha1.DriftCorrect })
	awaitGauge("davit_instances_drifted", 0)
	awaitGauge("davit_objects kind=Instance state=ready", 1)
	s.offer(`{{ fail "on purpose" }}`)
	s.fails(v1alpha1.ReasonRenderFailed)
	s.offer(settings, last, pod("broken", on("pre-upgrade"), failing))
	s.fails(v1alpha1.ReasonHookFailed)
	awaitGauge("davit_objects kind=Instance state=stalled", 1)
	s.awaitEvents("Config", "more", "VersionInForce")
	reasons := []string{"InstallStarted", "InstallSucceeded", "ConfigureSucceeded", "Drifted", "DriftCorrected", "UpgradeRefused", "UpgradeStarted", "UpgradeFailed"}
	for _, e := range s.awaitEvents("Instance", s.name, reasons...) {
		if e.Reason == "UpgradeFailed" {
			s.mentions("the event of the failure", e.Type+" "+e.Message, "Warning", "Pod "+s.Namespace+"/broken", s.Instance(s.name).Status.LastOperation.ID)
		}
	}

	// A successor tells nothing again.
	s.operator.Stop()
	awaitGauge("davit_objects", 0)
	s.start()
	s.nudge()
	s.uninstall()
	s.awaitEvents("Instance", s.name, append(reasons, "UninstallStarted", "UninstallSucceeded")...)
	for selector, want := range growth {
		s.equal("the growth of "+selector, s.metric(selector)-before[selector], want)
	}
	var told []string
	for line := range strings.Lines(s.OperatorLog()) {
		if message := regexp.MustCompile(`"msg"="((hook|operation) (began|ended))"`).FindStringSubmatch(line); message != nil && strings.Contains(line, `"operation"="`+installed+`"`) {
			told = append(told, message[1])
		}
	}
	s.equal("the lines with the install's ID", told, []string{"operation began", "hook began", "hook ended", "operation ended"})
}

var (
	metricInQuery  = regexp.MustCompile(`\b([a-z]+_[a-z_]+)(\{[^}]*\}|[^a-z_(]|$)`)
	matcherInQuery = regexp.MustCompile(`(\w+)(=~|!=|=)"([^"]*)"`)
	// These are groupings, an alert's annotations and a panel's legend.
	labelsInQuery = regexp.MustCompile(`\b(?:by|on) \(([^)]*)\)|\$labels\.(\w+)|\{\{(\w+)\}\}`)
)

// checkMonitoringFiles holds the alert rules and the Grafana dashboard against what is exported.
func (s *scene) checkMonitoringFiles() {
	s.t.Helper()
	var alerts struct {
		Groups []struct {
			Rules []struct {
				Expr        string
				Annotations map[string]string
			}
		}
	}
	var dashboard struct {
		Panels []struct {
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	text, err := os.ReadFile(monitoringFiles + "alerts.yaml")
	s.must(err)
	s.must(yaml.Unmarshal(text, &alerts))
	text, err = os.ReadFile(monitoringFiles + "grafana.json")
	s.must(err)
	s.must(json.Unmarshal(text, &dashboard))
	exported := s.scrape()
	for _, rule := range alerts.Groups[0].Rules {
		s.checkQuery(exported, rule.Expr, fmt.Sprint(rule.Annotations))
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			s.checkQuery(exported, target.Expr, target.LegendFormat)
		}
	}
}

func (s *scene) checkQuery(exported map[string][]metricSample, query, wording string) {
	s.t.Helper()
	// Prometheus adds these two.
	labels := map[string]bool{"job": true, "instance": true}
	found := metricInQuery.FindAllStringSubmatch(strings.ReplaceAll(query, "$__rate_interval", "1m"), -1)
	s.equal("whether there is a metric in "+query, len(found) > 0, true)
	for _, metric := range found {
		samples := exported[metric[1]]
		if len(samples) == 0 {
			s.t.Errorf("%s is not exported, and is used in %s", metric[1], query)
			continue
		}
		for name := range samples[0].labels {
			labels[name] = true
		}
		for _, matcher := range matcherInQuery.FindAllStringSubmatch(metric[2], -1) {
			for value := range strings.SplitSeq(matcher[3], "|") {
				has := func(sample metricSample) bool { got, ok := sample.labels[matcher[1]]; return ok && got == value }
				if matcher[1] != "job" && !slices.ContainsFunc(samples, has) {
					s.t.Errorf("no series of %s has %s=%q, which is used in %s", metric[1], matcher[1], value, query)
				}
			}
		}
	}
	for _, used := range labelsInQuery.FindAllStringSubmatch(query+wording, -1) {
		for name := range strings.SplitSeq(strings.Join(used[1:], ""), ", ") {
			if !labels[name] {
				s.t.Errorf("no metric in %s has the label %q", query, name)
			}
		}
	}
}
