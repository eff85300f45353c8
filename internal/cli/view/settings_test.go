package view

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestKeptSettings(t *testing.T) {
	for want, spec := range map[string]v1alpha1.InstanceSpec{
		"":                                    {},
		"--no-hooks --recreate --ready=false": {SkipHooks: true, Recreate: true, Wait: v1alpha1.WaitNone},
		"--crds=skip --ready-timeout=1m30s":   {CRDs: v1alpha1.CRDsSkip, Timeouts: v1alpha1.Timeouts{Ready: &metav1.Duration{Duration: 90 * time.Second}}},
	} {
		if got := keptSettings(&spec); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
