package onap

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/render/values"
)

func TestOverridesComeBackAsTheyWereSent(t *testing.T) {
	tests := map[string]any{
		"": "", "7": int64(7), "a b": "a b", "a=b": "a=b", `a\,b`: "a,b", "{}": []any{""}, "{1,x}": []any{int64(1), "x"},
		"a,": "a,", ",": ",", "a,b=c": "a,b=c", `a\\,b`: `a\\,b`, "{open": "{open", "{a},b={c}": "{a},b={c}", "{a}tail": "{a}tail", "one\ntwo,three": "one\ntwo,three",
	}
	for text, want := range tests {
		sent := map[string]string{"key": text}
		stack, err := values.Decode(overrideStack("an_id", sent).Encode())
		if err != nil || !maps.Equal(overridesIn(stack), sent) {
			t.Errorf("%q comes back as %q, %v", text, overridesIn(stack), err)
		}
		got, err := stack.Merge()
		if diff := gocmp.Diff(map[string]any{"key": want, idValue: "an_id"}, got); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestNames(t *testing.T) {
	// Stored objects are found by these.
	if got := objectName("test_definition", "ver_1"); got != "test-definition-ver-1-829aa0c4b96baff1" {
		t.Errorf("objectName() = %s", got)
	}
	seen := map[string]bool{}
	for _, names := range [][]string{{"a", "b"}, {"a-b"}, {"A", "b"}, {"a", "b", ""}, {""}, {"ü"}, {"-"}, {strings.Repeat("a-", 200)}, {strings.Repeat("a-", 201)}} {
		name := objectName(names...)
		if checkReleaseName(name) != nil || seen[name] {
			t.Errorf("%q gives %s, which is invalid or taken", names, name)
		}
		seen[name] = true
	}
	if id := newID(); !wordsID.MatchString(id) || instanceID(instanceName(id)) != id || checkReleaseName(readable(strings.Repeat("r", 53), instanceName(id))) != nil {
		t.Errorf("newID() = %s", id)
	}
}

func TestTimeoutsBeyondADuration(t *testing.T) {
	timeouts, err := parseTimeouts(map[string]string{"k8s-rb-instance-pre-delete-timeout": "-5", "k8s-rb-instance-post-delete-timeout": "9223372036854775807"})
	spec := v1alpha1.InstanceSpec{Hooks: timeouts.policy()}
	got := []time.Duration{spec.HookTimeout("pre-install"), spec.HookTimeout("pre-delete"), spec.HookTimeout("post-delete")}
	if want := []time.Duration{time.Minute, 0, forEver}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestStateOf(t *testing.T) {
	const deployed = "history: [{number: 1, action: Install, result: Succeeded}], "
	for status, want := range map[string]state{
		"": "PRE-INSTALL",
		"operation: {action: Install, phase: Applying}":                                           "CREATING",
		"operation: {action: Install, phase: Finishing}":                                          "CREATED",
		"operation: {action: Install, phase: Finishing, hooks: [{event: post-install}]}":          "POST-INSTALL",
		"operation: {action: Install, phase: Finishing, failedIn: PostHooks, cause: {}}":          "POST-INSTALL-FAILED",
		"history: [{number: 2, action: Upgrade, result: Failed, failedIn: Applying}]":             "UPGRADING",
		"history: [{number: 2, action: Upgrade, result: Failed, failedIn: PostHooks}]":            "POST-UPGRADE-FAILED",
		"history: [{number: 2, action: Upgrade, result: Succeeded, inputs: {storedValues: old}}]": "PRE-UPGRADE",
		"history: [{number: 2, action: Configure, result: Failed, failedIn: Applying}]":           "DONE",
		deployed + "operation: {action: Configure, phase: Applying}":                              "DONE",
		deployed + "operation: {action: Uninstall, phase: Deleting, cause: {}}":                   "DELETING",
		deployed + "former: [{}]": "UPGRADING",
	} {
		var inst v1alpha1.Instance
		if err := yaml.Unmarshal([]byte("{"+status+"}"), &inst.Status); err != nil || stateOf(&inst) != want {
			t.Errorf("{%s} is %s, want %s (%v)", status, stateOf(&inst), want, err)
		}
	}
}

func TestReadyAlone(t *testing.T) {
	const (
		set    = "apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}, "
		daemon = "apiVersion: apps/v1, kind: DaemonSet, spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}}, "
	)
	for text, want := range map[string]bool{
		set + "status: {updatedReplicas: 2, readyReplicas: 3}":                                         true,
		set + "status: {updatedReplicas: 1, readyReplicas: 3}":                                         false,
		set + "status: {updatedReplicas: 3, readyReplicas: 2}":                                         false,
		set + "metadata: {generation: 2}, status: {updatedReplicas: 3, readyReplicas: 3}":              false,
		"apiVersion: apps/v1, kind: StatefulSet, spec: {updateStrategy: {type: OnDelete}}":             true,
		daemon + "status: {desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberReady: 2}":      true,
		daemon + "status: {desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberReady: 1}":      false,
		daemon + "status: {desiredNumberScheduled: 3, updatedNumberScheduled: 2, numberReady: 3}":      false,
		"apiVersion: batch/v1, kind: Job":                                                              false,
		"apiVersion: batch/v1, kind: Job, spec: {backoffLimit: 1}, status: {succeeded: 1, failed: 1}":  true,
		"apiVersion: batch/v1, kind: Job, spec: {completions: 2}, status: {succeeded: 1}":              false,
		"apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Pending}":                        false,
		"apiVersion: v1, kind: Service, spec: {type: ExternalName}":                                    true,
		"apiVersion: v1, kind: Service, spec: {clusterIP: None}":                                       true,
		"apiVersion: v1, kind: Service, spec: {type: LoadBalancer, clusterIP: 10.0.0.1}":               false,
		"apiVersion: v1, kind: Service, spec: {type: LoadBalancer, clusterIP: x, externalIPs: [some]}": true,
	} {
		data, _ := yaml.YAMLToJSON([]byte("{" + text + "}")) // the decoder says so if it failed
		obj, _, err := scheme.Codecs.UniversalDeserializer().Decode(data, nil, nil)
		if err != nil || readyAlone(obj) != want {
			t.Errorf("{%s}: want %t (%v)", text, want, err)
		}
	}
}
