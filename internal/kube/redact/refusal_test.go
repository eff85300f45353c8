package redact_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }

func TestSecretErrorOnTheServersRefusals(t *testing.T) {
	core := kubernetes.NewForConfigOrDie(sandboxtest.New(t, sandbox.Options{Bare: true}).RESTConfig()).CoreV1()
	for _, s := range []*corev1.Secret{
		{ObjectMeta: metav1.ObjectMeta{Name: "old"}},
		{ObjectMeta: metav1.ObjectMeta{Name: "frozen"}, Immutable: new(true)},
	} {
		if _, err := core.Secrets("kube-system").Create(t.Context(), s, metav1.CreateOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	apply := func(name string) *rest.Request {
		return core.RESTClient().Patch(types.ApplyPatchType).Name(name).Param("fieldManager", "helm").Param("force", "true")
	}
	ways := map[string]func(name string) *rest.Request{
		"apply":   apply,
		"dry run": func(name string) *rest.Request { return apply(name).Param("dryRun", "All") },
		"merge":   func(name string) *rest.Request { return core.RESTClient().Patch(types.MergePatchType).Name(name) },
		"strategic": func(name string) *rest.Request {
			return core.RESTClient().Patch(types.StrategicMergePatchType).Name(name)
		},
		"update": func(name string) *rest.Request {
			return core.RESTClient().Put().Name(name).SetHeader("Content-Type", "application/json")
		},
	}
	// Each value holds Q, 7 or true, which the server's own words do not.
	tests := map[string]struct{ name, fields, applied string }{
		"a number in stringData":   {"old", `"stringData": {"pin": 7}`, ".stringData.pin: expected string, got ***"},
		"a float in stringData":    {"old", `"stringData": {"pin": 7.7e+07}`, ".stringData.pin: expected string, got ***"},
		"a boolean in stringData":  {"old", `"stringData": {"on": true}`, ".stringData.on: expected string, got ***"},
		"a map in stringData":      {"old", `"stringData": {"m": {"Q": "Q: \"Q\nQ"}}`, ".stringData.m: expected string, got ***"},
		"a number in data":         {"old", `"data": {"pin": 7}`, ".data.pin: expected string, got ***"},
		"a list in data":           {"old", `"data": {"l": ["Q"]}`, ".data.l: expected string, got ***"},
		"several faults":           {"old", `"data": {"a": 7}, "stringData": {"b": 7}`, "\n  .stringData.b: expected string, got ***"},
		"text in place of the map": {"old", `"stringData": "Q\n  .Q: Q"`, ".stringData: expected map, got ***"},
		"bad base64":               {"old", `"data": {"a": "Q!Q"}`, "illegal base64 data"},
		"an immutable Secret":      {"frozen", `"stringData": {"a": "Q"}`, "data: Forbidden: field is immutable"},
		"a bad key":                {"old", `"stringData": {"a b": "Q"}`, "data[a b]: Invalid value: ***: a valid config key"},
		"a bad dockerconfigjson": {
			"old", `"type": "kubernetes.io/dockerconfigjson", "stringData": {".dockerconfigjson": "Q"}`,
			`data[.dockerconfigjson]: Invalid value: ***: invalid character *** looking for beginning of value`,
		},
		"a change of type": {"old", `"type": "other"`, `type: Invalid value: "other": field is immutable`},
	}
	for name, tt := range tests {
		for way, request := range ways {
			t.Run(name+" by "+way, func(t *testing.T) {
				body := `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "` + tt.name + `"}, ` + tt.fields + "}"
				refusal := request(tt.name).Namespace("kube-system").Resource("secrets").Body([]byte(body)).Do(t.Context()).Error()
				err := redact.SecretError(refusal)
				if _, ok := errors.AsType[*apierrors.StatusError](err); !ok {
					t.Fatalf("got %v, want a refusal", err)
				}
				got := err.Error()
				if strings.ContainsAny(got, "Q7") || strings.Contains(got, "true") {
					t.Errorf("a value is left in %q", got)
				}
				if (way == "apply" || way == "dry run") && !strings.Contains(got, tt.applied) {
					t.Errorf("%q lacks %q", got, tt.applied)
				}
			})
		}
	}
}

func TestSecretError(t *testing.T) {
	tests := map[string]struct{ text, want string }{
		"a webhook's quotes are emptied": {
			`admission webhook "policy.example.com" denied the request: "ab" isn't strong, nor is 'c'`,
			`admission webhook "policy.example.com" denied the request: *** isn't strong, nor is ***`,
		},
		"a half-read literal does not spell out the value": {
			`invalid character 'x' in literal null (expecting 'l')`, `invalid character ***`,
		},
		"a number out of range goes": {"cannot unmarshal number 777 into Go struct field", "cannot unmarshal number *** into Go struct field"},
		"a refusal without values stays": {
			`secrets "db" is forbidden: User "ci" cannot patch resource "secrets"`,
			`secrets "db" is forbidden: User "ci" cannot patch resource "secrets"`,
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := redact.SecretError(errors.New(tt.text)).Error(); got != tt.want {
				t.Errorf("SecretError() = %q, want %q", got, tt.want)
			}
		})
	}
}
