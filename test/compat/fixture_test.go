package compat

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

const (
	fixtures = "testdata/recorded"
	// objectsFile has the hub, and scriptFile all else.
	objectsFile, scriptFile = "objects.yaml", "script.yaml"

	// downtime is how long no operator seems to have run, however old a fixture is. It is above the collector's grace and below every timeout.
	downtime = 90 * time.Second
)

// A script is what lay outside the hub when it was recorded, and how the recording version went on from there.
type script struct {
	Recorded time.Time    `json:"recorded"`
	Broker   []brokerCall `json:"broker"`
	Groups   []nodeGroup  `json:"groups"`
	// Stages has at first the one in which the operator comes back, and nobody asks for anything.
	Stages []stage `json:"stages"`
}

// A fixture is the text of one recording.
type fixture struct{ objects, script string }

var timestamp = regexp.MustCompile(`(firstDeployed: ")?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)

// readFixture moves every time forward by the same amount, or each deadline would have passed.
func readFixture(t *testing.T, name string) fixture {
	t.Helper()
	read := func(file string) string {
		text, err := os.ReadFile(filepath.Join(fixtures, name, file))
		check(t, err)
		return string(text)
	}
	f := fixture{objects: read(objectsFile), script: read(scriptFile)}
	age := time.Since(f.decodeScript(t).Recorded.Add(downtime)).Truncate(time.Second)
	shift := func(text string) string {
		// That one is no deadline, and must equal the time in Helm's record.
		if strings.HasPrefix(text, "firstDeployed") {
			return text
		}
		const layout = "2006-01-02T15:04:05"
		then, err := time.Parse(layout, text)
		check(t, err)
		return then.Add(age).Format(layout)
	}
	return fixture{timestamp.ReplaceAllStringFunc(f.objects, shift), timestamp.ReplaceAllStringFunc(f.script, shift)}
}

func (f fixture) decodeScript(t *testing.T) (s script) {
	t.Helper()
	check(t, yaml.UnmarshalStrict([]byte(f.script), &s))
	return s
}

// decodeObjects first replaces each text of a pair by the other.
func (f fixture) decodeObjects(t *testing.T, pairs ...string) (objects []*unstructured.Unstructured) {
	t.Helper()
	documents := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(strings.NewReplacer(pairs...).Replace(f.objects)))
	for {
		object := &unstructured.Unstructured{}
		err := documents.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(t, err)
		objects = append(objects, object)
	}
}

// writeFixture fails if there is one of that name. pairs are as for decodeObjects.
func writeFixture(t *testing.T, name string, objects []*unstructured.Unstructured, s script, pairs ...string) {
	t.Helper()
	var documents [][]byte
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		check(t, err)
		documents = append(documents, text)
	}
	text, err := yaml.Marshal(s)
	check(t, err)
	dir := filepath.Join(fixtures, name)
	check(t, os.MkdirAll(fixtures, 0o755))
	check(t, os.Mkdir(dir, 0o755))
	check(t, os.WriteFile(filepath.Join(dir, scriptFile), text, 0o644))
	hub := strings.NewReplacer(pairs...).Replace(string(bytes.Join(documents, []byte("---\n"))))
	check(t, os.WriteFile(filepath.Join(dir, objectsFile), []byte(hub), 0o644))
}
