package secret

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

var instance = Instance{Name: "db", ID: "id-1", Offering: "postgres", Plan: "small", Tags: []string{"sql", "eu", "sql"}}

func texts(data map[string][]byte) map[string]string {
	all := map[string]string{}
	for key, value := range data {
		all[key] = string(value)
	}
	return all
}

// described adds the instance's keys and .metadata to data.
func described(credentialProperties string, data map[string]string) map[string]string {
	all := map[string]string{
		"instance_name": "db", "instance_guid": "id-1", "plan": "small", "label": "postgres", "type": "postgres", "tags": `["sql","eu"]`,
		".metadata": `{"credentialProperties":` + credentialProperties + `,"metaDataProperties":[{"name":"instance_name","format":"text"},` +
			`{"name":"instance_guid","format":"text"},{"name":"plan","format":"text"},{"name":"label","format":"text"},` +
			`{"name":"type","format":"text"},{"name":"tags","format":"json"}]}`,
	}
	maps.Copy(all, data)
	return all
}

func TestShape(t *testing.T) {
	const about = `"instance_guid":"id-1","instance_name":"db","label":"postgres","plan":"small","tags":"[\"sql\",\"eu\"]","type":"postgres"}`
	tests := map[string]struct {
		format      Format
		credentials string
		want        map[string]string
	}{
		"each credential gets a key, listed in order": {
			credentials: `{"user name": "u", "port": 5432, "tls": {"on": true}, "no": null}`,
			want: described(`[{"name":"no","format":"json"},{"name":"port","format":"json"},{"name":"tls","format":"json"},{"name":"user_name","format":"text"}]`,
				map[string]string{"user_name": "u", "port": "5432", "tls": `{"on":true}`, "no": "null"}),
		},
		"digits are kept": {
			credentials: `{"n": [12345678901234567890, 1.50, 1e3]}`,
			want:        described(`[{"name":"n","format":"json"}]`, map[string]string{"n": "[12345678901234567890,1.50,1e3]"}),
		},
		"the instance's keys win":        {credentials: `{"plan": 1}`, want: described(`[{"name":"plan","format":"text"}]`, nil)},
		"credentials may be absent":      {want: described("null", nil)},
		"credentials may be empty":       {credentials: "{}", want: described("null", nil)},
		"null credentials give no entry": {format: Format{Key: "k"}, credentials: "null", want: described("null", nil)},
		"secretKey holds them as received": {
			format: Format{Key: "k"}, credentials: `{"z/": 1, "a": 2}`,
			want: described(`[{"name":"k","format":"json","container":true}]`, map[string]string{"k": `{"z/": 1, "a": 2}`}),
		},
		"secretRootKey holds strings under any names": {
			format: Format{RootKey: "all"}, credentials: `{"a/b c": 5432}`, want: map[string]string{"all": `{"a/b_c":"5432",` + about},
		},
		"secretRootKey combines with secretKey": {
			format: Format{RootKey: "all", Key: "a/b"}, credentials: `{"n":1}`, want: map[string]string{"all": `{"a/b":"{\"n\":1}",` + about},
		},
		"a template without data leaves it to the format": {format: Format{Template: "data: {}"}, want: described("null", nil)},
		"so does one that prints nothing":                 {format: Format{Template: `{{define "a"}}{{end}}`}, want: described("null", nil)},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := Shape(tt.format, instance, []byte(tt.credentials))
			if err != nil || got.Type != corev1.SecretTypeOpaque || !reflect.DeepEqual(texts(got.Data), tt.want) {
				t.Errorf("Shape() = %s, %v, %v; want Opaque, %v", got.Type, texts(got.Data), err, tt.want)
			}
		})
	}
}

func TestShapeWithoutTags(t *testing.T) {
	got, err := Shape(Format{Template: `type: "{{hasKey .instance "tags"}}"`}, Instance{}, nil)
	if err != nil || got.Type != "false" || got.Data["tags"] != nil || strings.Contains(string(got.Data[".metadata"]), "tags") {
		t.Errorf("Shape() = %s, %v, %v; want no tags", got.Type, texts(got.Data), err)
	}
}

func TestShapeRefuses(t *testing.T) {
	tests := map[string]struct {
		format            Format
		credentials, want string
	}{
		"a name that is no key":       {credentials: `{"a/b": "hunter22"}`, want: `credential "a/b" is no legal key`},
		"names that collide":          {credentials: `{"a b": "hunter22", "a_b": 1}`, want: `credentials "a b" and "a_b" would both be key "a_b"`},
		"credentials that are a list": {credentials: `["hunter22"]`, want: "not a JSON object"},
		"credentials that are broken": {credentials: `{} hunter22`, want: "not valid JSON"},
		"more than a Secret can hold": {credentials: `{"a": "` + strings.Repeat("hunter22", 1<<17) + `"}`, want: "larger than 1 MiB"},
		"an illegal secretKey":        {format: Format{Key: "a b"}, want: `secretKey "a b" is no legal key`},
		"an illegal secretRootKey":    {format: Format{RootKey: ".."}, want: `secretRootKey ".." is no legal key`},
		"a secretKey that is taken":   {format: Format{Key: "plan"}, want: "choose another"},
		"a secretKey of .metadata":    {format: Format{Key: ".metadata"}, want: "choose another"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := Shape(tt.format, instance, []byte(tt.credentials))
			wantError(t, err, tt.want)
		})
	}
}

// wantError also searches for the tests' credentials, and for what templates make of them.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error = %v, want %q in it", err, want)
	}
	for _, value := range []string{"hunt", "ter22", "ahvudgvy", "zq", "5432"} {
		if strings.Contains(strings.ToLower(err.Error()), value) {
			t.Errorf("%q is in the error: %v", value, err)
		}
	}
}
