package tosca_test

import (
	"testing"

	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/toscatest"
)

func TestPlans(t *testing.T) {
	job := func(name, after string) string {
		return name + ": {type: Y.JobResource, requirements: [" + after + "], properties: {resource_spec: 'metadata: {name: j}'}}"
	}
	tests := map[string]struct {
		text, workflow string
		want           []string
	}{
		"an empty install is derived": {
			text: file(nodes(service1, client1) + "workflows: {install: {steps: {}}}"), workflow: "install",
			want: []string{"S_install" + objectInstall, "C_install" + objectInstall + " after[S_install]"},
		},
		"jobs are ordered through other nodes": {
			text: file(nodes(job("First", "dependency: Box"), "Box: {type: Box, requirements: [dependency: Zero]}", job("Zero", ""))), workflow: "run",
			want: []string{"Zero_run" + jobRun, "First_run" + jobRun + " after[Zero_run]"},
		},
		"a look-up orders a written install": {
			text:     file(nodes(service1, client1) + "workflows: {install: {steps: {c: {target: C, activity: {delegate: install}}, s: {target: S, activity: {delegate: install}}}}}"),
			workflow: "install", want: []string{"s" + objectInstall, "c" + objectInstall + " after[s]"},
		},
		"a node with no step is left out of derived workflows": {
			text:     file(nodes(box, "B: {type: Box, properties: {docker_ports: bad}}") + "workflows: {install: {steps: {a: {target: A, activity: {delegate: install}}}}}"),
			workflow: "stop", want: []string{"A_stop: stopping Delete stopped"},
		},
		"the editor's own install is replaced": {
			text:     file(nodes("A: {type: App}") + "workflows: {install: {steps: {a: {target: A, activity: {set_state: started}}}}}"),
			workflow: "install", want: []string{"A_install" + objectInstall},
		},
		"a relationship's step does nothing": {
			text: withSteps("a: {target: A, target_relationship: host, activities: [call_operation: Standard.start]}"), workflow: "w", want: []string{"a:"},
		},
		"success does not wait for a failure path": {
			text: withSteps("a: {on_success: [c], on_failure: [b], on_cancel: [b]}, b: {on_success: [c]}, c: {}"), workflow: "w",
			want: []string{"a: on failure[b] on cancel[b]", "b: (fallback)", "c: after[a]"},
		},
		"inline splits a step, and inherits its failure path": {
			text:     withSteps("a: {target: A, activities: [set_state: x, inline: stop, set_state: y], on_success: [b], on_failure: [f]}, b: {}, f: {activities: [inline: start]}"),
			workflow: "w",
			want: []string{
				"a: x on failure[f]", "a/A_stop: stopping Delete stopped after[a] on failure[f]", "a/1: y after[a a/A_stop] on failure[f]", "b: after[a/1]",
				"f: (fallback)", "f/A_start: starting Apply started after[f] (fallback)", "f/1: after[f f/A_start] (fallback)",
			},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			equal(t, "plan", toscatest.Lines(must(compile(t, tt.text, tosca.Options{}).Plan(tt.workflow, nil))), tt.want)
		})
	}
}

func TestWorkflowInputsAndOutputs(t *testing.T) {
	topology, inputs := fixture(t, "workflows"), map[string]string{"count": "7"}
	equal(t, "plan", toscatest.Lines(must(topology.Plan("resize", inputs))), []string{"scale: Scale(7)"})
	equal(t, "outputs", must(topology.WorkflowOutputs("resize", inputs, deployed(t, topology))), map[string]string{"asked": "7", "replicas": "1"})
	shown := topology.Workflow("resize")
	equal(t, "inputs", shown.Inputs, []tosca.Parameter{{Name: "count", Type: "integer", Required: true}})
	holds(t, []any{*shown.Outputs[0].Value, *shown.Outputs[1].Value}, "{1 get_input: count} {1 get_attribute: [Web, replicas]}")

	for want, inputs := range map[string]map[string]string{
		"the workflow resize needs the input count": nil,
		"not of the type integer":                   {"count": "many"},
		"not a number of instances":                 {"count": "-1"},
		"there is no input size":                    {"size": "1"},
	} {
		_, err := topology.Plan("resize", inputs)
		holds(t, err, want)
	}
	_, err := topology.Plan("nope", nil)
	holds(t, err, "there is no workflow nope")
}

func TestCommands(t *testing.T) {
	const scale = "org.alien4cloud.management.clustercontrol.SCALE"
	type inputs = map[string]string
	topology := compile(t, file(nodes(workload, service1, "A: {type: Box, interfaces: {Admin: {backup: b.sh}}}")), tosca.Options{})
	holds(t, topology.Warnings, "cannot run the operation Admin.backup")
	equal(t, "a count alone", must(topology.Command("W", scale, inputs{"EXPECTED_INSTANCES": "0"})), tosca.Action{Kind: tosca.Scale, Operation: scale})
	equal(t, "a count wins", must(topology.Command("A", scale, inputs{"EXPECTED_INSTANCES": "3", "INSTANCES_DELTA": "1"})), tosca.Action{Kind: tosca.Scale, Operation: scale, Replicas: 3})
	equal(t, "a delta alone", must(topology.Command("W", scale, inputs{"INSTANCES_DELTA": "-2"})), tosca.Action{Kind: tosca.Scale, Operation: scale, Replicas: -2, Relative: true})
	for want, call := range map[string][2]string{
		"needs the input EXPECTED_INSTANCES": {"W", scale},
		"the node S has no operation":        {"S", scale},
		"there is no node X":                 {"X", scale},
		"implemented by b.sh":                {"A", "admin.backup"},
	} {
		_, err := topology.Command(call[0], call[1], nil)
		holds(t, err, want)
	}
}
