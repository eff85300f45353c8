package view

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// keptSettings spells, as flags, the settings that the next operation inherits. With Helm they would last for one command.
func keptSettings(spec *v1alpha1.InstanceSpec) string {
	var flags []string
	add := func(set bool, flag string) {
		if set {
			flags = append(flags, flag)
		}
	}
	addTimeout := func(phase string, limit *metav1.Duration) {
		if limit != nil {
			flags = append(flags, fmt.Sprintf("--%s-timeout=%s", phase, limit.Duration))
		}
	}
	add(spec.SkipHooks, "--no-hooks")
	add(spec.Recreate, "--recreate")
	add(spec.TakeOwnership, "--take-ownership")
	add(spec.Wait == v1alpha1.WaitNone, "--ready=false")
	add(spec.Wait == v1alpha1.WaitJobs, "--wait-for-jobs")
	add(spec.CRDs != "", "--crds="+strings.ToLower(string(spec.CRDs)))
	add(spec.RollbackOnFailure != "", "--rollback-on-failure="+strings.ToLower(string(spec.RollbackOnFailure)))
	add(spec.HistoryLimit != 0, fmt.Sprint("--history-max=", spec.HistoryLimit))
	addTimeout("hook", spec.Timeouts.Hook)
	addTimeout("apply", spec.Timeouts.Apply)
	addTimeout("ready", spec.Timeouts.Ready)
	addTimeout("delete", spec.Timeouts.Delete)
	return strings.Join(flags, " ")
}
