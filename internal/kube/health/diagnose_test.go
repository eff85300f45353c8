package health

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }

// A site is a namespace of the sandbox.
type site struct {
	t         *testing.T
	cs        kubernetes.Interface
	dynamic   dynamic.Interface
	namespace string
}

func newSite(t *testing.T) site {
	config := sandboxtest.Shared(t).RESTConfig()
	return site{t, kubernetes.NewForConfigOrDie(config), dynamic.NewForConfigOrDie(config), sandboxtest.Namespace(t)}
}

func (s site) resource(obj *unstructured.Unstructured) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(obj.GroupVersionKind())
	return s.dynamic.Resource(resource).Namespace(s.namespace)
}

func (s site) apply(text string) *unstructured.Unstructured {
	s.t.Helper()
	obj := parse(s.t, text)
	live, err := s.resource(obj).Apply(s.t.Context(), obj.GetName(), obj, metav1.ApplyOptions{FieldManager: "test"})
	if err != nil {
		s.t.Fatal(err)
	}
	return live
}

func (s site) await(obj *unstructured.Unstructured, want State) *unstructured.Unstructured {
	s.t.Helper()
	var live *unstructured.Unstructured
	sandboxtest.Eventually(s.t, obj.GetName()+" is "+string(want), func() (done bool, err error) {
		live, err = s.resource(obj).Get(s.t.Context(), obj.GetName(), metav1.GetOptions{})
		return err == nil && Assess(live, true).State == want, err
	})
	return live
}

// awaitDiagnosis waits until each pattern matches a line of obj's diagnosis.
func (s site) awaitDiagnosis(obj *unstructured.Unstructured, patterns ...string) {
	s.t.Helper()
	sandboxtest.Eventually(s.t, "the diagnosis", func() (bool, error) {
		live, err := s.resource(obj).Get(s.t.Context(), obj.GetName(), metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		d := Diagnose(s.t.Context(), s.cs, live)
		text := fmt.Sprintf("message %s\npod %s\ncontainer %s\nreason %s\nevent %s\nlog %s",
			d.Message, d.Pod, d.Container, d.Reason, strings.Join(d.Events, "\nevent "), strings.Join(d.Logs, "\nlog "))
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)^" + pattern + "$").MatchString(text) {
				return false, fmt.Errorf("no line matches %q in:\n%s", pattern, text)
			}
		}
		return true, nil
	})
}

const (
	failing    = `sandbox.davit.io/fail: "true", sandbox.davit.io/log: "no database"`
	containers = "containers: [{name: app, image: app}], "
)

func manifest(kind, name, annotations, podSpec string) string {
	head := fmt.Sprintf("kind: %s, metadata: {name: %s}, ", kind, name)
	template := "template: {metadata: {labels: {app: web}, annotations: {" + annotations + "}}, spec: {" + containers + podSpec
	if kind == "Job" {
		return head + "apiVersion: batch/v1, spec: {backoffLimit: 0, " + template + "restartPolicy: Never}}}"
	}
	return head + "apiVersion: apps/v1, spec: {selector: {matchLabels: {app: web}}, " + template + "}}}"
}

func TestDiagnose(t *testing.T) {
	crashLoop := []string{
		"pod web-.+", "container app", "reason CrashLoopBackOff: exit code 1", `event Warning BackOff \(Pod web-.*`, "log no database",
	}
	tests := map[string]struct {
		// earlier objects become ready before obj is applied.
		earlier []string
		obj     string
		want    []string
	}{
		"a Deployment in a crash loop":  {obj: manifest("Deployment", "web", failing, ""), want: append(crashLoop, "message 0 of 1 replicas ready")},
		"a StatefulSet in a crash loop": {obj: manifest("StatefulSet", "web", failing, ""), want: crashLoop},
		"a DaemonSet in a crash loop":   {obj: manifest("DaemonSet", "web", failing, ""), want: crashLoop},
		"a ReplicaSet in a crash loop":  {obj: manifest("ReplicaSet", "web", failing, ""), want: crashLoop},
		"a bad upgrade of a Deployment": {
			earlier: []string{manifest("Deployment", "web", "", "")}, obj: manifest("Deployment", "web", failing, ""),
			want: append(crashLoop, "message 1 of 1 replicas updated, 1 old still running"),
		},
		"a failed Job": {
			obj:  manifest("Job", "web", failing, ""),
			want: []string{"message failed: .*backoff limit", "reason exit code 1", `event Warning BackoffLimitExceeded \(Job web\).*`, "log no database"},
		},
		"a Job that hangs": {
			obj:  manifest("Job", "web", "sandbox.davit.io/run-for: 1h, sandbox.davit.io/log: waiting for a lock", ""),
			want: []string{"message running", "reason still running", "log waiting for a lock"},
		},
		"a pod that is not ready": {
			obj: manifest("Deployment", "web", "sandbox.davit.io/start-after: 1h", ""), want: []string{"container app", "reason running but not ready"},
		},
		"a bare Pod that fits no node": {
			obj:  "apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {" + containers + "nodeSelector: {disk: gold}}",
			want: []string{"pod web", "reason Unschedulable: 0/3 nodes .*", "event Warning FailedScheduling .*"},
		},
		"a claim that is not bound": {
			obj: manifest("Deployment", "web", "", `volumes: [{name: data, ephemeral: {volumeClaimTemplate: {spec:
				{storageClassName: gold, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]`),
			want: []string{"reason claim web-.*-data is not bound: Unschedulable.*", `event Warning ProvisioningFailed .*"gold" not found`},
		},
		"a Deployment without its ServiceAccount": {
			obj:  manifest("Deployment", "web", "", "serviceAccountName: nobody"),
			want: []string{"pod ", `reason FailedCreate: .*"nobody" not found`, `event Warning FailedCreate \(ReplicaSet web-.*`},
		},
		"a Job over quota": {
			earlier: []string{`apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: "0"}}`},
			obj:     manifest("Job", "web", "", ""), want: []string{"pod ", "reason FailedCreate: .*quota: none.*"},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			for _, text := range tt.earlier {
				s.await(s.apply(text), Ready)
			}
			s.awaitDiagnosis(s.apply(tt.obj), tt.want...)
		})
	}
}

func TestTheNewestRevisionIsBlamedFirst(t *testing.T) {
	s := newSite(t)
	s.awaitDiagnosis(s.apply(manifest("Deployment", "web", failing, "")), "reason CrashLoopBackOff.*")
	s.awaitDiagnosis(s.apply(manifest("Deployment", "web", "", "nodeSelector: {disk: gold}")), "reason Unschedulable.*")
}

func TestAnotherWorkloadsPodsAreNotTaken(t *testing.T) {
	s := newSite(t)
	s.awaitDiagnosis(s.apply(manifest("Deployment", "other", failing, "")), "reason CrashLoopBackOff.*")
	web := s.await(s.apply(manifest("Deployment", "web", "", "")), Ready)

	byName := parse(t, "apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: "+s.namespace+"}")
	for _, obj := range []*unstructured.Unstructured{web, byName} {
		pods, err := Pods(t.Context(), s.cs, obj)
		if err != nil || len(pods) != 1 || !strings.HasPrefix(pods[0].Name, "web-") {
			t.Errorf("Pods() = %d pods, %v; want the one of web", len(pods), err)
		}
		if d := Diagnose(t.Context(), s.cs, obj); d.Pod != "" || d.Reason != "" || d.Message != "1 of 1 replicas ready" {
			t.Errorf("Diagnose() = %+v, want no fault", d)
		}
	}
}

func TestAnEarlierJobOfTheSameNameIsNotTaken(t *testing.T) {
	s := newSite(t)
	first := s.apply(manifest("Job", "web", failing, ""))
	s.awaitDiagnosis(first, "event Warning BackoffLimitExceeded .*")
	err := s.resource(first).Delete(t.Context(), "web", metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	if err != nil {
		t.Fatal(err)
	}
	second := s.await(s.apply(manifest("Job", "web", "sandbox.davit.io/log: migrated", "initContainers: [{name: prepare, image: app}], ")), Ready)
	if d := Diagnose(t.Context(), s.cs, second); d.Pod != "" || strings.Contains(fmt.Sprint(d.Events), "Warning") {
		t.Errorf("Diagnose() = %+v, want nothing of the first Job", d)
	}
	tail := strings.Join(Tail(t.Context(), s.cs, second), "\n")
	if !regexp.MustCompile(`(?s)\[prepare\] migrated.*\[app\] migrated`).MatchString(tail) {
		t.Errorf("Tail() = %q, want the logs of both containers", tail)
	}
}

func TestDiagnoseNamesWhatBlocksADeletion(t *testing.T) {
	s := newSite(t)
	obj := s.apply("apiVersion: v1, kind: ConfigMap, metadata: {name: web, finalizers: [example.com/hold]}")
	if err := s.resource(obj).Delete(t.Context(), "web", metav1.DeleteOptions{}); err != nil {
		t.Fatal(err)
	}
	s.awaitDiagnosis(obj, "message being deleted, held by finalizers: example.com/hold")
}

func TestDiagnoseNeverFails(t *testing.T) {
	s := newSite(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, kind := range []string{"kind: Pod", "kind: Deployment", "kind: Deployment, apiVersion: apps/v1", "kind: Job, apiVersion: batch/v1"} {
		for _, metadata := range []string{"name: web", "name: web, uid: unknown"} {
			for _, ctx := range []context.Context{t.Context(), ended} {
				obj := parse(t, kind+", metadata: {"+metadata+"}")
				if d := Diagnose(ctx, s.cs, obj); d.Name != "web" || d.Kind != obj.GetKind() || Tail(ctx, s.cs, obj) != nil {
					t.Errorf("Diagnose(%v) = %+v", obj, d)
				}
			}
		}
	}
	got := Diagnose(t.Context(), s.cs, parse(t, "apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}"))
	want := v1alpha1.Diagnosis{ObjectRef: v1alpha1.ObjectRef{Kind: "Pod", Namespace: "default", Name: "web"}, Message: "does not exist"}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}
