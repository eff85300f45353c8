package observer

import (
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestLedger(t *testing.T) {
	act := metav1.ObjectMeta{Annotations: map[string]string{ActAnnotation: "migrate"}}
	job := func(suspend bool) client.Object {
		return &batchv1.Job{Spec: batchv1.JobSpec{Suspend: &suspend, Template: corev1.PodTemplateSpec{ObjectMeta: act}}}
	}
	ownedBy := func(release string) client.Object {
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{releaseAnnotation: release}}}
	}
	pod, gated := &corev1.Pod{ObjectMeta: act}, &corev1.Pod{ObjectMeta: act, Spec: corev1.PodSpec{SchedulingGates: []corev1.PodSchedulingGate{{}}}}
	bystander := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{BystanderLabel: "true"}}}
	token := func(token string) client.Object {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "app", Annotations: map[string]string{TokenAnnotation: token}}}
	}
	tests := map[string]struct {
		states []client.Object
		want   string
	}{
		"a Job that starts once, and a copy that never does": {[]client.Object{job(true), job(false), job(false), nil, job(true), nil}, ""},
		"a Pod that starts once":                             {[]client.Object{gated, pod, pod, nil}, ""},
		"a Job that is made again":                           {[]client.Object{job(false), nil, job(true), job(false)}, "once too often"},
		"a Job that is resumed":                              {[]client.Object{job(false), job(true), job(false)}, "once too often"},
		"a Pod that is made again":                           {[]client.Object{pod, nil, pod}, "once too often"},
		"a bystander that is written":                        {[]client.Object{bystander, bystander}, "was touched"},
		"a bystander that is deleted":                        {[]client.Object{bystander, nil}, "was touched"},
		"an object that changes hands":                       {[]client.Object{ownedBy("a"), ownedBy("b")}, "taken from release a"},
		"changes in their order":                             {[]client.Object{token("a"), token("c"), token("c"), nil, token("a")}, ""},
		"a change that comes too late":                       {[]client.Object{token("a"), token("c"), token("b")}, "stale write"},
		"a Node that goes uncordoned":                        {[]client.Object{&corev1.Node{}, nil}, "without a drain"},
	}
	for name, tt := range tests {
		var got string
		ledger := NewLedger(func(err error) { got += err.Error() })
		ledger.Allow(Act{"hub", "migrate"})
		ledger.Foresee("hub", "app", "a", "b", "c")
		var before client.Object
		for _, after := range tt.states {
			ledger.See(Change{"hub", before, after})
			before = after
		}
		if !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%s: the violations are %q, want %q", name, got, tt.want)
		}
	}
}

func TestANodeMustNotGoWithItsPods(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "1"}, Spec: corev1.PodSpec{NodeName: "a"}}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: corev1.NodeSpec{Unschedulable: true}}
	for _, evicted := range []bool{false, true} {
		violated := false
		ledger := NewLedger(func(error) { violated = true })
		ledger.See(Change{After: pod})
		ledger.See(Change{After: node})
		if evicted {
			ledger.See(Change{Before: pod})
		}
		if ledger.See(Change{Before: node}); violated == evicted {
			t.Errorf("evicted: %t, and violated: %t", evicted, violated)
		}
	}
}
