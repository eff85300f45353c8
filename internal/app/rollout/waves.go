package rollout

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// quotas says how many of so many clusters have a version after each wave. A wave that would add none is left out, and the last has all.
func quotas(waves []intstr.IntOrString, clusters int) []int {
	var all []int
	for _, wave := range waves {
		n, _ := intstr.GetScaledValueFromIntOrPercent(&wave, clusters, true) // the schema admits only counts and percentages
		if n < clusters && (len(all) == 0 || n > all[len(all)-1]) {
			all = append(all, n)
		}
	}
	return append(all, clusters)
}

// budget is how many of so many clusters may fail.
func budget(spec *v1alpha1.RolloutSpec, clusters int) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(spec.MaxFailures, clusters, false) // it is 0 for nil
	return n
}

// Check refuses what the CRD's schema cannot.
func Check(spec *v1alpha1.RolloutSpec) error {
	if err := checkSelector("selector", &spec.Selector); err != nil {
		return err
	}
	for i := range spec.Overrides {
		if err := checkSelector(fmt.Sprintf("overrides[%d].selector", i), &spec.Overrides[i].Selector); err != nil {
			return err
		}
	}
	for i, freeze := range spec.Freezes {
		if err := checkSelector(fmt.Sprintf("freezes[%d].selector", i), freeze.Selector); err != nil {
			return err
		}
		if _, err := zoneOf(freeze); err != nil {
			return fmt.Errorf("freezes[%d].timeZone: %w", i, err)
		}
	}
	last := map[intstr.Type]intstr.IntOrString{}
	for _, wave := range spec.Waves {
		if before, ok := last[wave.Type]; ok && sizeOf(wave) <= sizeOf(before) {
			return fmt.Errorf("the wave %s follows %s: each wave counts the clusters of those before it too, so it must be larger", wave.String(), before.String())
		}
		last[wave.Type] = wave
	}
	return nil
}

func sizeOf(wave intstr.IntOrString) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(&wave, 100, true) // as in quotas
	return n
}

func checkSelector(field string, selector *metav1.LabelSelector) error {
	if _, err := metav1.LabelSelectorAsSelector(selector); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}
