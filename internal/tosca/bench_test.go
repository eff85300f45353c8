package tosca_test

import (
	"fmt"
	"testing"

	"github.com/davit-io/davit/internal/tosca"
)

func BenchmarkCompile(b *testing.B) {
	for form, line := range map[string]string{
		"resource": `N%d: {type: Y.DeploymentResource, requirements: [dependency: N%d], properties: {resource_spec: '{"metadata": {"name": "n%[1]d"}, "spec": {"template": ` +
			`{"metadata": {"labels": {"app": "n%[1]d"}}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": 1.0}}}]}}}}'}}`,
		"legacy": "N%d: {type: Box, requirements: [dependency: N%d], properties: {docker_ports: 80}}",
		"editor": "N%d: {type: App, requirements: [dependency: N%d]}",
	} {
		b.Run(form+"/300", func(b *testing.B) {
			text := file(nodes(append(repeated(299, func(i int) string { return fmt.Sprintf(line, i+1, i) }), "N0: {type: Box}")...))
			for b.Loop() {
				compile(b, text, tosca.Options{})
			}
		})
	}
}

func BenchmarkRefuse(b *testing.B) {
	for _, name := range []string{"an alias bomb", "a concat bomb", "an inline bomb"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := try(refusals[name].text, tosca.Options{}); err == nil {
					b.Fatal("it compiled")
				}
			}
		})
	}
}
