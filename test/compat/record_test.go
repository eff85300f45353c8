package compat

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var record = flag.String("record", "", "record a new fixture of this `NAME`")

// TestRecord stops an operator in the middle of the scene, saves all, and notes how another of the same version goes on.
func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("run make fixture NAME=… to record one")
	}
	if _, err := os.Stat(filepath.Join(fixtures, *record)); err == nil {
		t.Fatalf("there is a fixture %s, and none is ever recorded again: choose another name", *record)
	}
	w := newWorld(t)
	before, operator := w.workload(), w.StartOperator()
	w.settle()
	w.unsettle()
	w.awaitLooks(before)
	operator.Stop()

	objects := w.saveHub()
	for _, kind := range w.kinds {
		if !slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool {
			return object.GroupVersionKind() == kind && !strings.HasPrefix(object.GetNamespace(), unfinished)
		}) {
			t.Fatalf("the scene has no settled %s: add one", kind.Kind)
		}
	}
	s := script{Recorded: time.Now().UTC().Truncate(time.Second), Broker: w.saveBroker(), Groups: w.saveCloud()}
	sequel := w.resume()
	for _, stage := range stages {
		stage.Outcome = sequel.play(stage)
		s.Stages = append(s.Stages, stage)
	}
	writeFixture(t, *record, objects, s, w.broker.URL, brokerURL, w.receiver.URL, receiverURL)
}
