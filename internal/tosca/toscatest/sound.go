package toscatest

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca"
)

// T is a test, or a run of a property.
type T interface {
	Fatalf(format string, args ...any)
}

// CheckSound holds whatever compiles to the promises of the API.
func CheckSound(t T, topology *tosca.Topology) {
	placed, owners := map[string]bool{}, map[tosca.ObjectRef]bool{}
	for _, node := range topology.Nodes {
		if slices.ContainsFunc(node.DependsOn, func(name string) bool { return !placed[name] }) {
			t.Fatalf("%s comes before one of %v", node.Name, node.DependsOn)
		}
		if placed[node.Name] = true; node.Idle {
			continue
		}
		if rendering, err := topology.Render(node.Name, tosca.Live{}); err != nil || len(rendering.Objects) != len(node.Objects) {
			t.Fatalf("%s renders %d of %v: %v", node.Name, len(rendering.Objects), node.Objects, err)
		}
		if _, err := topology.Attributes(node.Name, 0, tosca.Live{}); err != nil {
			t.Fatalf("%v", err)
		}
		for _, ref := range node.Objects {
			if ref.Kind != "Job" && (owners[ref] || len(validation.IsDNS1123Subdomain(ref.Name)) > 0) {
				t.Fatalf("%s is taken or not valid", ref)
			}
			owners[ref] = true
		}
	}
	if _, err := topology.Outputs(tosca.Live{}); err != nil {
		t.Fatalf("%v", err)
	}
	checkPlans(t, topology)
}

func checkPlans(t T, topology *tosca.Topology) {
	for _, workflow := range topology.Workflows {
		plan, _ := topology.Plan(workflow.Name, nil)
		done := map[string]bool{}
		for _, task := range plan {
			if done[task.Name] || slices.ContainsFunc(task.After, func(name string) bool { return !done[name] }) {
				t.Fatalf("%s is out of order in %v", task.Name, Lines(plan))
			}
			done[task.Name] = true
		}
	}
}
