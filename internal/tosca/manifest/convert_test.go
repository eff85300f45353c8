package manifest

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestConvert(t *testing.T) {
	const pods = "template: {metadata: {labels: {a: b}}}"
	tests := map[string]struct{ written, want, from string }{
		"a Deployment loses rollbackTo": {
			written: "{apiVersion: apps/v1beta2, kind: Deployment, spec: {replicas: 0, rollbackTo: {revision: 1}, " + pods + "}}",
			want:    "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 0, selector: {matchLabels: {a: b}}, " + pods + "}}",
			from:    "apps/v1beta2",
		},
		"an old StatefulSet keeps OnDelete": {
			written: "{apiVersion: apps/v1beta1, kind: StatefulSet, spec: {selector: {matchLabels: {c: d}}}}",
			want:    "{apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 1, selector: {matchLabels: {c: d}}, updateStrategy: {type: OnDelete}}}",
			from:    "apps/v1beta1",
		},
		"an Ingress gets new backends": {
			written: `{apiVersion: networking.k8s.io/v1beta1, kind: Ingress, spec: {backend: {serviceName: s, servicePort: "80"},
				rules: [{http: {paths: [{pathType: Exact, backend: {serviceName: s, servicePort: web}}]}}]}}`,
			want: `{apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: s, port: {number: 80}}},
				rules: [{http: {paths: [{pathType: Exact, backend: {service: {name: s, port: {name: web}}}}]}}]}}`,
			from: "networking.k8s.io/v1beta1",
		},
		"an autoscaler gets targets": {
			written: `{apiVersion: autoscaling/v2beta1, kind: HorizontalPodAutoscaler, spec: {scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment},
				metrics: [{type: Resource, resource: {targetAverageUtilization: 5}}, {type: Resource, resource: {targetAverageValue: 1Mi}}]}}`,
			want: `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment},
				metrics: [{type: Resource, resource: {target: {type: Utilization, averageUtilization: 5}}}, {type: Resource, resource: {target: {type: AverageValue, averageValue: 1Mi}}}]}}`,
			from: "autoscaling/v2beta1",
		},
		"autoscaling/v1 is still served": {
			written: "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, spec: {targetCPUUtilizationPercentage: 5}}",
			want:    "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, spec: {targetCPUUtilizationPercentage: 5}}",
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			object, want := parsed(t, tt.written), parsed(t, tt.want)
			if from, err := Convert(object); from != tt.from || err != nil {
				t.Fatalf("Convert() = %q, %v", from, err)
			}
			got, unknown, err := Normalize(object)
			if diff := cmp.Diff(want, got); diff != "" || len(unknown) > 0 || err != nil {
				t.Errorf("%v, %v (-want +got):\n%s", unknown, err, diff)
			}
		})
	}
}

func parsed(t *testing.T, text string) Object {
	t.Helper()
	object, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return object
}
