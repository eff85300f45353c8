package e2e

import (
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// rewriteRecord changes a revision through Helm's own driver.
func (s *scene) rewriteRecord(revision int, change func(*releasev1.Release)) {
	s.t.Helper()
	records := s.Records(s.name)
	record := records[slices.IndexFunc(records, func(r *releasev1.Release) bool { return r.Version == revision })]
	change(record)
	secrets := driver.NewSecrets(s.Clientset.CoreV1().Secrets(s.Namespace))
	s.must(secrets.Update(fmt.Sprintf("sh.helm.release.v1.%s.v%d", s.name, revision), record))
}

func (s *scene) setRecordStatus(revision int, status common.Status) {
	s.t.Helper()
	s.rewriteRecord(revision, func(r *releasev1.Release) { r.Info.Status = status })
}

// retries waits until the Instance reports an error that it will try again, and checks its message.
func (s *scene) retries(parts ...string) {
	s.t.Helper()
	var reconciling *metav1.Condition
	s.until("report a passing error", func(inst *instance) bool {
		reconciling = meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReconciling)
		return reconciling != nil && reconciling.Reason == v1alpha1.ReasonRetrying
	})
	s.mentions("the passing error", reconciling.Message, parts...)
}

// diagnoses checks what a failure says about its objects, their pods, events and logs.
func (s *scene) diagnoses(failure *v1alpha1.Failure, parts ...string) {
	s.t.Helper()
	var text string
	for _, d := range failure.Objects {
		text += fmt.Sprintln(d.ObjectRef, d.Message, "pod", d.Pod, d.Reason, d.Events, d.Logs)
	}
	s.mentions("the diagnosis", text, parts...)
}

// watchInstance records every state of the Instance from now on. The function returns those up to a given one.
func (s *scene) watchInstance() func(last *instance) []*instance {
	s.t.Helper()
	from := &client.ListOptions{Namespace: s.Namespace, Raw: &metav1.ListOptions{ResourceVersion: s.Instance(s.name).ResourceVersion}}
	changes, err := s.Client.Watch(s.t.Context(), &v1alpha1.InstanceList{}, from)
	s.must(err)
	return func(last *instance) (states []*instance) {
		defer changes.Stop()
		for event := range changes.ResultChan() {
			if inst, ok := event.Object.(*instance); ok {
				if states = append(states, inst); inst.ResourceVersion == last.ResourceVersion {
					return states
				}
			}
		}
		s.t.Fatal("the watch of the Instance broke")
		return nil
	}
}

// renewals counts the operator's renewals of its Lease.
func (s *scene) renewals() int {
	return len(slices.DeleteFunc(s.proxy.Requests(), func(r cut.Request) bool {
		return r.Resource != "leases" || r.Verb == "get" || r.Status/100 != 2
	}))
}

// awaitLease waits until the command line can tell that an operator runs.
func (s *scene) awaitLease() {
	s.t.Helper()
	s.Eventually("the Lease", func() bool { return s.renewals() > 0 })
}
