package diff_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/kube/redact"
)

const secret = "apiVersion: v1\nkind: Secret\n"

var ref = v1alpha1.ObjectRef{Kind: "ConfigMap", Namespace: "shop", Name: "web"}

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	if text == "" {
		return nil
	}
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &obj.Object); err != nil {
		t.Fatal(err)
	}
	return obj
}

// body is a diff without its headers.
func body(change diff.Change) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(change.Diff, "--- before\n+++ after\n")) {
		if line[0] != '@' {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

func TestCompare(t *testing.T) {
	tests := map[string]struct {
		before, after string
		verb          diff.Verb
		lines         []string
		note          string
	}{
		"a new object is shown whole":     {after: "a: 1", verb: diff.Create, lines: []string{"+a: 1"}},
		"a deleted object is shown whole": {before: "a: 1", verb: diff.Delete, lines: []string{"-a: 1"}},
		"bookkeeping is no change": {
			before: `{status: {a: 1}, metadata: {name: web, uid: u, resourceVersion: "1", generation: 2, creationTimestamp: t,
				managedFields: [{}], labels: {davit.io/owner: x},
				annotations: {kubectl.kubernetes.io/last-applied-configuration: x, deployment.kubernetes.io/revision: "3"}}}`,
			after: "metadata: {name: web}", verb: diff.Unchanged,
		},
		"a change of type shows": {
			before: "a: 12345678", after: `a: "12345678"`, verb: diff.Update, lines: []string{"-a: 12345678", `+a: "12345678"`},
		},
		"an awkward file differs line by line": {
			before: `f: "a \n\tb 🚀\r\nc\n"`, after: `f: "a \n\tb 🚀\r\nd\n"`, verb: diff.Update,
			lines: []string{" f: |", "   a ", "   \tb 🚀\\r", "-  c", "+  d"},
		},
		"a lost final newline shows": {
			before: `f: "a\nb\n"`, after: `f: "a\nb"`, verb: diff.Update, lines: []string{"-f: |", "+f: |-", "   a", "   b"},
		},
		"terminal escapes are spelt out": {
			after: `{a: "\e[2J", b: "x\n\u202e"}`, verb: diff.Create, lines: []string{`+a: "\x1b[2J"`, "+b: |-", "+  x", `+  \u202e`},
		},
		"a Secret shows which keys change": {
			before: secret + "data: {a: MQ==, b: MQ==, c: MQ==}", after: secret + "data: {b: MQ==, c: Mg==, d: MQ==}", verb: diff.Update,
			lines: []string{
				" apiVersion: v1", " data:", "-  a: '*** (old)'", "   b: '***'", "-  c: '*** (old)'",
				"+  c: '*** (new)'", "+  d: '*** (new)'", " kind: Secret",
			},
		},
		"stringData compares with live data": {before: secret + "data: {a: MQ==}", after: secret + `stringData: {a: "1"}`, verb: diff.Unchanged},
		"a Secret's values are masked whatever their type": {
			after: secret + "stringData: {a: 7, b: true, c: {x: [z]}}", verb: diff.Create,
			lines: []string{"+apiVersion: v1", "+data:", "+  a: '***'", "+  b: '***'", "+  c: '***'", "+kind: Secret"},
		},
		"a Secret's fields are masked when they are no maps": {
			after: secret + "data: [x]\nstringData: z", verb: diff.Create,
			lines: []string{"+apiVersion: v1", "+data: '***'", "+kind: Secret", "+stringData: '***'"},
		},
		"a Secret's own annotation does not give it away": {
			before: secret + "stringData: {a: unheard-of}\nmetadata: {annotations: {copy: unheard-of}}", verb: diff.Delete,
			lines: []string{"-apiVersion: v1", "-data:", "-  a: '***'", "-kind: Secret", "-metadata:", "-  annotations:", "-    copy: '***'"},
		},
		"a known value is masked anywhere": {
			after: "{env: [{value: x=first-password}], m: {first-password: 87654321}}", verb: diff.Create,
			lines: []string{"+env:", "+  - value: x=***", "+m:", "+  '*** (key 1)': '***'"},
		},
		"a rotated value shows as a change": {
			before: `f: "a first-password\nb first-password"`, after: `f: "a first-password\nb second-password"`, verb: diff.Update,
			lines: []string{" f: |-", "   a ***", "-  b *** (old)", "+  b *** (new)"},
		},
		"a change that masking hides is still an update": {
			before: "{a: first-password, b: second-password}", after: "{a: second-password, b: first-password}",
			verb: diff.Update, note: "only masked values change",
		},
	}
	m := redact.New(parse(t, secret+`stringData: {a: first-password, b: second-password, c: "87654321"}`))
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			before, after := parse(t, tt.before), parse(t, tt.after)
			got := diff.Compare(ref, before, after, m)
			if got.Verb != tt.verb || got.Note != tt.note || got.ObjectRef != ref {
				t.Errorf("Compare() = %s %s with note %q, want %s with note %q", got.Verb, got.ObjectRef, got.Note, tt.verb, tt.note)
			}
			if d := cmp.Diff(tt.lines, body(got)); d != "" {
				t.Error(d)
			}
			if !cmp.Equal(before, parse(t, tt.before)) || !cmp.Equal(after, parse(t, tt.after)) {
				t.Error("Compare() altered its arguments")
			}
		})
	}
}

func TestManyScatteredChangesStayApart(t *testing.T) {
	file := func(version string) *unstructured.Unstructured {
		var text strings.Builder
		for i := range 500 {
			fmt.Fprintf(&text, "section %d\nsame\nsame\nversion %s\n", i, version)
		}
		return &unstructured.Unstructured{Object: map[string]any{"file": text.String()}}
	}
	got := diff.Compare(ref, file("1"), file("2"), nil).Diff
	if removed, added := strings.Count(got, "\n- "), strings.Count(got, "\n+ "); removed != 500 || added != 500 {
		t.Errorf("%d lines are removed and %d added, want 500 of each", removed, added)
	}
}

func TestNumbersCompareByValue(t *testing.T) {
	with := func(n any) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"n": n}}
	}
	if got := diff.Compare(ref, with(int64(12345678)), with(12345678.0), nil); got.Verb != diff.Unchanged {
		t.Errorf("Compare() = %s:\n%s", got.Verb, got.Diff)
	}
}

func TestACreatedObjectReadsBackAsYAML(t *testing.T) {
	obj := parse(t, `{a: {}, b: [], c: [[1, 2.5], [], {}, {d: {e: null}, f: [true]}, "g\nh\n"], "": "", "on": "no", i: ": #", j: "k\n\n",
		l: "`+strings.Repeat("a long sentence ", 20)+`"}`)
	var text strings.Builder
	for _, line := range body(diff.Compare(ref, nil, obj, nil)) {
		text.WriteString(line[1:] + "\n")
	}
	if d := cmp.Diff(obj, parse(t, text.String())); d != "" {
		t.Errorf("%s\n%s", &text, d)
	}
}

func TestChangeAsJSON(t *testing.T) {
	got, err := json.Marshal(diff.Change{ObjectRef: ref, Verb: diff.Keep, Note: "n"})
	if want := `{"kind":"ConfigMap","namespace":"shop","name":"web","verb":"keep","note":"n"}`; err != nil || string(got) != want {
		t.Errorf("Marshal() = %s, %v; want %s", got, err, want)
	}
}

func TestPrint(t *testing.T) {
	update := diff.Compare(ref, parse(t, "a: 1"), parse(t, "a: 2"), nil)
	update.Refusal = "a: field is immutable\nb: \x1b[2Jtoo"
	tests := map[string]struct {
		changes []diff.Change
		want    string
	}{
		"nothing to do is said in a line": {[]diff.Change{{ObjectRef: ref, Verb: diff.Unchanged}}, "No changes.\n"},
		"each verb is told apart without colour": {
			[]diff.Change{
				{ObjectRef: v1alpha1.ObjectRef{Kind: "Role", Name: "a\nb"}, Verb: diff.Create}, update,
				{ObjectRef: ref, Verb: diff.Recreate, Note: "its selector changes"},
				{ObjectRef: ref, Verb: diff.Delete}, {ObjectRef: ref, Verb: diff.Keep}, {ObjectRef: ref, Verb: diff.Unchanged},
			}, `+ create Role a\nb

~ update ConfigMap shop/web
    @@ -1 +1 @@
    -a: 1
    +a: 2
  warning: the server would refuse this: a: field is immutable
    b: \x1b[2Jtoo

-/+ recreate ConfigMap shop/web
  note: its selector changes

- delete ConfigMap shop/web

= keep ConfigMap shop/web (leaves the release, stays on the cluster)

1 to create, 1 to update, 1 to recreate, 1 to delete, 1 to keep, 1 unchanged; the server would refuse 1.
`,
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			diff.Print(&out, tt.changes)
			if d := cmp.Diff(tt.want, ansi.Strip(out.String())); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestPrintColoursChangedLines(t *testing.T) {
	var out bytes.Buffer
	diff.Print(&out, []diff.Change{diff.Compare(ref, parse(t, "a: 1"), parse(t, "a: 2"), nil)})
	for _, want := range []string{"\x1b[31m-a: 1", "\x1b[32m+a: 2"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q lacks %q", out.String(), want)
		}
	}
}
