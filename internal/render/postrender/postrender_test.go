package postrender

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	deployment = `# A comment
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: front}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: one}, {name: side, image: two}]}
`
	secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: other}\nstringData: {password: hunter2-hunter2}\n"
)

func stored(t *testing.T, text string) []byte {
	t.Helper()
	var post v1alpha1.PostRender
	if err := yaml.UnmarshalStrict([]byte(text), &post); err != nil {
		t.Fatal(err)
	}
	return Encode(&post)
}

func parsed(t *testing.T, texts []string) (objects []any) {
	t.Helper()
	for _, text := range texts {
		var object any
		if err := yaml.Unmarshal([]byte(text), &object); err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		objects = append(objects, object)
	}
	return objects
}

func TestApply(t *testing.T) {
	edit := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	const awkward = `apiVersion: v1
kind: ConfigMap
metadata: {name: a}
immutable: yes
data: {a: "yes", b: "0123", c: "1e3", d: "  x\n\ty\n\n", e: "", f: "2020-01-01", g: "null", "on": "12:30"}
numbers: &n [10000000, 0644, 1.5]
again: *n
`
	const configMaps = "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}, {metadata: {name: b}}]\n"
	tests := map[string]struct {
		post     string
		in, want []string
		warnings []string
	}{
		"a merge goes to the object that it names, and merges containers by name": {
			post: `patches: [{patch: "{kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: main, image: new}]}}}}"}]`,
			in:   []string{deployment, secret}, want: []string{edit(deployment, "one", "new"), secret},
		},
		"a merge with a target keeps the object's identity": {
			post: `patches: [{target: {labelSelector: tier=front}, patch: "{kind: X, metadata: {name: any, labels: {tier: null, a: b}}}"}]`,
			in:   []string{deployment, secret}, want: []string{edit(deployment, "tier: front", "a: b"), secret},
		},
		"operations apply in order, and an object with no namespace is in the release's": {
			post: `patches:
- {target: {namespace: shop}, patch: "[{op: add, path: /spec/replicas, value: 1}]"}
- {target: {group: apps, name: "w.*"}, patch: "\uFEFF- op: replace\r\n  path: /spec/replicas\r\n  value: 3\r\n"}`,
			in: []string{deployment, secret}, want: []string{edit(deployment, "\nspec:\n", "\nspec:\n  replicas: 3\n"), secret},
		},
		"a merge can delete an object": {
			post: `{patches: [{target: {kind: Deployment}, patch: "$patch: delete"}]}`,
			in:   []string{deployment, secret}, want: []string{secret},
		},
		"a target that matches nothing is a warning": {
			post: `patches: [{target: {name: we}, patch: "spec: {replicas: 2}"}]`,
			in:   []string{deployment}, want: []string{deployment}, warnings: []string{"postRender.patches[0] matches no object"},
		},
		"the items of a list are objects": {
			post: `patches: [{target: {name: b}, patch: "data: {x: z}"}]`,
			in:   []string{configMaps},
			want: []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {x: z}}"},
		},
		"values mean what they meant to Kubernetes": {
			post: `{commonLabels: {b: "true"}, patches: [{target: {}, patch: "[{op: add, path: /x, value: 1}]"}, {target: {}, patch: "z: 2"}]}`,
			in:   []string{awkward}, want: []string{edit(awkward, "{name: a}", `{name: a, labels: {b: "true"}}`) + "x: 1\nz: 2\n"},
		},
		"labels reach pods, but neither a selector nor a label that it looks at": {
			post: `commonLabels: {app: other, team: blue}`,
			in:   []string{deployment},
			want: []string{edit(deployment, "tier: front", "tier: front, app: other, team: blue", "{labels: {app: web}}", "{labels: {app: web, team: blue}}")},
		},
		"a pod keeps the label that a Service finds it by": {
			post: `commonLabels: {app: other}`,
			in:   []string{"{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}}", "{apiVersion: v1, kind: Service, metadata: {name: a, labels: null}, spec: {selector: {app: a}}}"},
			want: []string{"{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}}", "{apiVersion: v1, kind: Service, metadata: {name: a, labels: {app: other}}, spec: {selector: {app: a}}}"},
		},
		"labels reach a CronJob's pods, and no claim template": {
			post: `commonLabels: {a: b}`,
			in: []string{
				"{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {template: {spec: {containers: []}}}}}}",
				"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: d}}]}}",
			},
			want: []string{
				"{apiVersion: batch/v1, kind: CronJob, metadata: {name: a, labels: {a: b}}, spec: {jobTemplate: {metadata: {labels: {a: b}}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: []}}}}}}",
				"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a, labels: {a: b}}, spec: {volumeClaimTemplates: [{metadata: {name: d}}]}}",
			},
		},
		"what is no object is left for the step that reports it": {
			post: `commonLabels: {a: b}`, in: []string{"# only a comment", "kind: Nameless"}, want: []string{"", "kind: Nameless"},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			results, warnings, err := Apply(stored(t, tt.post), Target{Namespace: "shop"}, tt.in)
			if got := slices.Concat(results...); err != nil || !reflect.DeepEqual(parsed(t, got), parsed(t, tt.want)) || !slices.Equal(warnings, tt.warnings) {
				t.Errorf("got %v, %v and\n%s\nwant\n%s", err, warnings, strings.Join(got, "---\n"), strings.Join(tt.want, "---\n"))
			}
		})
	}
}

func TestAnUntouchedDocumentKeepsItsText(t *testing.T) {
	results, _, err := Apply(stored(t, `patches: [{target: {}, patch: "metadata: {labels: {tier: front}}"}]`), Target{Namespace: "shop"}, []string{deployment})
	if err != nil || results[0][0] != deployment {
		t.Errorf("got %q, %v", results, err)
	}
}

func TestFaults(t *testing.T) {
	for post, want := range map[string]string{
		`patches: [{patch: "[{op: remove, path: /a}]"}]`:                                       "patches[0]: a list of JSON 6902 operations needs a target",
		`patches: [{patch: "a: b"}]`:                                                           "needs a target, or else a kind and a metadata.name",
		`patches: [{patch: "a: b\n  c: d"}]`:                                                   "patches[0]: line 2: mapping values",
		`patches: [{patch: "# nothing"}]`:                                                      "patches[0] is empty",
		`patches: [{patch: words}]`:                                                            "neither a strategic merge patch nor",
		`patches: [{target: {name: "("}, patch: "a: b"}]`:                                      "its target is invalid",
		`patches: [{target: {}, patch: "[{op: set, path: /a}]"}]`:                              "operation 1 needs an op",
		`patches: [{target: {}, patch: "[{op: add, path: a.b, value: 1}]"}]`:                   "operation 1 needs a path",
		`patches: [{patch: "{kind: Secret, metadata: {name: absent}}"}]`:                       "is for Secret absent, which the release does not have",
		`patches: [{target: {}, patch: "[{op: remove, path: /spec/x}]"}]`:                      "cannot be applied to Secret login: remove operation does not apply",
		`patches: [{target: {}, patch: "[{op: test, path: /stringData/password, value: a}]"}]`: "cannot be applied to Secret login",
		`patches: [{target: {}, patch: "stringData: [a]"}]`:                                    "cannot be applied to Secret login",
		`patches: [{target: {}, patch: "stringData: {password: {a: b}}"}]`:                     "cannot be applied to Secret login",
		`commonLabels: {a: "b c"}`:                                                             `"a=b c" is no valid label`,
	} {
		_, _, err := Apply(stored(t, post), Target{Namespace: "shop"}, []string{secret})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no password", post, err, want)
		}
	}
}

// A change of this text would upgrade every release that has a postRender.
func TestTheStoredFormHasOneText(t *testing.T) {
	for post, want := range map[string]string{
		`{commonLabels: {b: c, a: b}, patches: [{target: {name: m, kind: K}, patch: p}]}`: `{"patches":[{"patch":"p","target":{"kind":"K","name":"m"}}],"commonLabels":{"a":"b","b":"c"}}`,
		`{commonLabels: {}, patches: []}`:                                                 "",
	} {
		if got := string(stored(t, post)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTidy(t *testing.T) {
	pod := func(container string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {any: key}}, spec: {containers: [{name: c, " + container + "}]}}"
	}
	tests := map[string]struct {
		in, want string
		newer    bool
	}{
		"an unknown field goes, and a zero stays": {in: pod("bogus: 1, tty: false, resources: {limits: {cpu: 1}}"), want: pod("tty: false, resources: {limits: {cpu: 1}}")},
		"a newer cluster may know it":             {in: pod("bogus: 1"), newer: true},
		"inline fields are known":                 {in: pod("livenessProbe: {httpGet: {port: web}}, envFrom: [{secretRef: {name: s}}]")},
		"the last variable wins":                  {in: pod("env: [{name: A, value: a}, {name: B}, {name: A, value: b}]"), want: pod("env: [{name: B}, {name: A, value: b}]")},
		"unless the first is used":                {in: pod(`env: [{name: A, value: a}, {name: A, value: "$(A):b"}]`)},
		"a port is one for each protocol": {
			in:   pod("ports: [{containerPort: 1}, {containerPort: 1, protocol: UDP}, {containerPort: 1, protocol: TCP}]"),
			want: pod("ports: [{containerPort: 1, protocol: UDP}, {containerPort: 1, protocol: TCP}]"),
		},
		"a port's name is not lost":       {in: pod("ports: [{containerPort: 1, name: a}, {containerPort: 1, name: b}]")},
		"a wrong type is the server's":    {in: pod("env: {a: b}, args: [{a: b}]")},
		"a custom resource is left alone": {in: "{apiVersion: odd.example/v1, kind: Pod, metadata: {name: web}, bogus: 1}"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			results, warnings, err := Apply(stored(t, "tidy: true"), Target{Newer: tt.newer}, []string{tt.in})
			if err != nil || !reflect.DeepEqual(parsed(t, results[0]), parsed(t, []string{cmp.Or(tt.want, tt.in)})) || (len(warnings) > 0) != (tt.want != "") {
				t.Errorf("got %v, %q and\n%s", err, warnings, results)
			}
		})
	}
}
