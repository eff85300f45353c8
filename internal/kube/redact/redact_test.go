package redact_test

import (
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/redact"
)

type fields = map[string]any

func secret(field string, value any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: fields{
		"apiVersion": "v1", "kind": "Secret", "metadata": fields{"name": "web-postgresql", "namespace": "shop"}, field: value,
	}}
}

func holding(values ...any) *unstructured.Unstructured {
	data := fields{}
	for i, value := range values {
		data[fmt.Sprint("key", i)] = value
	}
	return secret("stringData", data)
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestText(t *testing.T) {
	const pem = "-----BEGIN KEY-----\r\nMIIEvQIBADANBg\r\nkqhkiG9w0BAQEF\r\n-----END KEY-----\r\n"
	long := strings.Repeat("größer-", 200)
	tests := map[string]struct {
		obj        *unstructured.Unstructured
		text, want string
	}{
		"data is masked decoded and encoded": {
			secret("data", fields{"a": encode("open-sesame")}), "open-sesame " + encode("open-sesame"), "*** ***",
		},
		"data that was never encoded is masked":     {secret("data", fields{"a": "not base64!"}), "got not base64!", "got ***"},
		"stringData is masked raw and encoded":      {holding("open-sesame"), "open-sesame " + encode("open-sesame"), "*** ***"},
		"a data field that is no map is masked":     {secret("stringData", "open-sesame"), "&{open-sesame}", "&{***}"},
		"an integer is masked in both spellings":    {holding(int64(12345678)), "12345678, 1.2345678e+07", "***, ***"},
		"a float is masked in both spellings":       {holding(12345678.0), "12345678, 1.2345678e+07", "***, ***"},
		"nested values are masked":                  {holding(fields{"user": []any{"open-sesame"}}), "map[user:[open-sesame]]", "map[user:[***]]"},
		"a password read as a flow map is masked":   {holding(fields{"open-sesame": nil}), "map[open-sesame:<nil>]", "map[***:<nil>]"},
		"a final newline makes no difference":       {holding("open-sesame\n"), "as open-sesame.", "as ***."},
		"one line of a file is masked":              {holding(pem), "bad kqhkiG9w0BAQEF before -----END KEY-----", "bad *** before -----END KEY-----"},
		"a whole file keeps its number of lines":    {holding(pem), pem, "***\n***\n***\n***\r\n"},
		"a quoted value is masked":                  {holding(`a"b\c<d>`), `"a\"b\\c<d>" "a\"b\\c\u003cd\u003e"`, `"***" "***"`},
		"a value in a URL is masked":                {holding("p@ss/w0rd"), "db://me:p%40ss%2Fw0rd@host", "db://me:***@host"},
		"the password of a URL is masked alone":     {holding("db://me:hunter2@host/x"), "bad password hunter2", "bad password ***"},
		"the password of a file is masked alone":    {holding("user: me\npassword: \"hunter2\"\n"), "tried hunter2", "tried ***"},
		"a long value is masked inside a word":      {holding("opensesame"), "mysql -popensesame", "mysql -p***"},
		"a short value is masked as a word":         {holding("admin"), `user=admin, "admin", x\nadmin, admin.`, `user=***, "***", x\n***, ***.`},
		"a short value is left in a longer word":    {holding("admin"), "administer admin-7d9f web.admin", "administer admin-7d9f web.admin"},
		"tiny values and booleans are left":         {holding("1", "of", true, "false"), "1 of 3: true, false", "1 of 3: true, false"},
		"the names of objects are left":             {holding("postgresql", "shop"), "shop/web-postgresql-0 as postgresql", "shop/web-postgresql-0 as ***"},
		"overlapping values leave nothing":          {holding("abcdefgh12", "gh12345678"), "<abcdefgh12345678>", "<***>"},
		"values that start alike are told apart":    {holding("sesame", "sesame-seed", "sesame-street"), "sesame-seed sesame-street sesame-s sesame", "*** *** sesame-s ***"},
		"a value that was cut short is masked":      {holding("open-sesame"), "token open-se…", "token ***…"},
		"a very long value gives one mask":          {holding(long), "<" + long + ">", "<***>"},
		"a Secret inside a list is learnt":          {&unstructured.Unstructured{Object: fields{"kind": "List", "items": []any{holding("open-sesame").Object}}}, "open-sesame", "***"},
		"another group's Secret is not a Secret":    {&unstructured.Unstructured{Object: fields{"apiVersion": "example.com/v1", "kind": "Secret", "data": fields{"a": "open-sesame"}}}, "open-sesame", "open-sesame"},
		"an object that is missing teaches nothing": {nil, "open-sesame", "open-sesame"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := redact.New(tt.obj).Text(tt.text); got != tt.want {
				t.Errorf("Text(%q) = %q, want %q", tt.text, got, tt.want)
			}
		})
	}
}

func TestNoLongValueSurvives(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[A-Z0-9]([A-Z0-9"\\<é\n ]{6,300})[A-Z0-9]`).Draw(t, "value")
		around := rapid.StringMatching(`[a-z :=\n]{0,9}`)
		before, after := around.Draw(t, "before"), around.Draw(t, "after")
		m := redact.New(holding(value))
		for _, form := range []string{value, fmt.Sprintf("%q", value), encode(value)} {
			text := before + form + after
			got := m.Text(text)
			if rest := strings.Trim(strings.TrimSuffix(strings.TrimPrefix(got, before), after), "*\n\""); rest != "" {
				t.Fatalf("Text(%q) = %q, which leaves %q", text, got, rest)
			}
			if strings.Count(got, "\n") != strings.Count(text, "\n") {
				t.Fatalf("Text(%q) = %q, which has another number of lines", text, got)
			}
		}
	})
}

func TestLaterChangesToAnObjectDoNotMatter(t *testing.T) {
	obj := holding("open-sesame")
	m := redact.New(obj)
	clear(obj.Object)
	if got := m.Text("open-sesame"); got != redact.Mask {
		t.Errorf("Text() = %q", got)
	}
}

func TestErrorKeepsItsChain(t *testing.T) {
	err := redact.New(holding("open-sesame")).Error(&fs.PathError{Op: "read", Path: "open-sesame", Err: fs.ErrNotExist})
	if got, want := err.Error(), "read ***: file does not exist"; got != want {
		t.Errorf("Error() = %q, want %q", got, want)
	}
	if _, ok := errors.AsType[*fs.PathError](err); !ok || !errors.Is(err, fs.ErrNotExist) {
		t.Error("the original is out of reach")
	}
}

func TestCause(t *testing.T) {
	cause := func(text string) *v1alpha1.Cause {
		return &v1alpha1.Cause{Reason: "sesame", Message: text, Objects: []v1alpha1.Diagnosis{{
			ObjectRef: v1alpha1.ObjectRef{Kind: "Job", Name: "sesame"}, Pod: "sesame", Container: "sesame",
			Message: text, Reason: text, Events: []string{text}, Logs: []string{text},
		}}}
	}
	got := cause("sesame")
	redact.New(holding("sesame")).Cause(got)
	if diff := cmp.Diff(cause(redact.Mask), got); diff != "" {
		t.Error(diff)
	}
}

func TestNilIsHarmless(t *testing.T) {
	var m *redact.Masker
	m.Cause(nil)
	if m.Text("plain") != "plain" || m.Lines(nil) != nil || m.Error(nil) != nil || redact.SecretError(nil) != nil {
		t.Error("nothing in must give nothing out")
	}
	if got := m.Error(fs.ErrClosed).Error(); got != fs.ErrClosed.Error() {
		t.Errorf("Error() = %q", got)
	}
}
