// Package toscatest describes and checks compiled topologies, for tests.
//
// The fuzz target is here, because fuzzing beside a test that imports the sandbox would instrument all of that.
package toscatest

import (
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/tosca"
)

// YAML is a rendering as a stream of documents.
func YAML(rendering tosca.Rendering) string {
	var out strings.Builder
	for _, object := range rendering.Objects {
		out.WriteString("---\n")
		out.Write(must(yaml.Marshal(object.Object)))
	}
	return out.String()
}

// Lines gives a plan one line a task.
func Lines(plan tosca.Plan) []string {
	var all []string
	for _, task := range plan {
		line := task.Name + ":"
		for _, action := range task.Actions {
			switch action.Kind {
			case tosca.SetState:
				line += " " + action.State
			case tosca.Scale:
				line += fmt.Sprintf(" Scale(%d)", action.Replicas)
			default:
				line += " " + string(action.Kind)
			}
		}
		for i, names := range [][]string{task.After, task.OnFailure, task.OnCancel} {
			if len(names) > 0 {
				line += fmt.Sprint([]string{" after", " on failure", " on cancel"}[i], names)
			}
		}
		if task.Fallback {
			line += " (fallback)"
		}
		all = append(all, line)
	}
	return all
}

// Describe is all that a topology gives offline, as YAML.
func Describe(topology *tosca.Topology) string {
	var out strings.Builder
	for _, warning := range topology.Warnings {
		fmt.Fprintln(&out, "# warning:", &warning)
	}
	for _, workflow := range topology.Workflows {
		if plan, err := topology.Plan(workflow.Name, nil); err == nil {
			fmt.Fprintf(&out, "# %s\n#   %s\n", workflow.Name, strings.Join(Lines(plan), "\n#   "))
		}
	}
	out.WriteString(YAML(must(topology.RenderShared(tosca.Live{}))))
	for _, node := range topology.Nodes {
		fmt.Fprintf(&out, "# %s: %s in %s, after %v\n", node.Name, node.Kind, node.Unit, node.DependsOn)
		if !node.Idle {
			out.WriteString(YAML(must(topology.Render(node.Name, tosca.Live{}))))
		}
	}
	return out.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
