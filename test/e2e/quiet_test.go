package e2e

import (
	"fmt"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

func TestQuietSameInputsWriteNothing(t *testing.T) {
	s := parallelScene(t)
	chart := chartOf(configMap("password", "{{ randAlphaNum 20 }}"), deployment("web", "one"), pod("migrate", on("pre-install,pre-upgrade")))
	s.awaitLease()
	s.Davit("install", s.name, chart.Write(t), "--set", "a=1")
	before := s.ready()
	s.proxy.Reset()

	s.Davit("upgrade", s.name, chart.Write(t), "--set", "a=1")
	s.equal("the Instance's resourceVersion", s.Instance(s.name).ResourceVersion, before.ResourceVersion)
	s.change(func(to *spec) {
		to.Values = &apiextensionsv1.JSON{Raw: []byte("{}")}
		to.Wait, to.HistoryLimit, to.Timeouts.Ready, to.Recreate = v1alpha1.WaitJobs, 3, seconds(9), true
	})
	s.retry()
	s.ready()
	s.equal("the writes to the release", s.releaseWrites(), []string{})

	s.kill()
	s.start()
	s.nudge()
	s.equal("the writes of a new operator to the release", s.releaseWrites(), []string{})
	s.hasHistory("1 deployed")
	s.hasStarted("migrate")
}

// It is not parallel, since another test's CRD would rightly make the operator read discovery again.
func TestQuietIdleOperator(t *testing.T) {
	sceneIn(t, harness.New(t)).staysIdle(2)
}

// staysIdle brings Instances to each state of rest, and listens for some renewals of the Lease.
func (s *scene) staysIdle(renewals int) {
	s.t.Helper()
	failed, refused, suspended := s.neighbour("failed"), s.neighbour("refused"), s.neighbour("suspended")
	suspended.settings.Suspend = true
	s.offer(deployment("web", "one"), configMap("settings", "1"), pod("migrate", on("pre-install")))
	failed.offer(pod("broken", on("pre-install"), failing))
	refused.offer(`{{ fail "on purpose" }}`)
	suspended.offer(configMap("never", "1"))
	s.Bundle("unused", s.Chart(chartOf(configMap("never", "2"))))
	s.ready()
	s.configure("in-force", "{a: 1}", s.template("more", chartOf(configMap("more", "{{ .Values.a }}"))))
	s.offerConfig("refused", "", s.template("broken", chartOf(`{{ fail "on purpose" }}`)))
	s.configSays("refused", v1alpha1.ReasonRenderFailed)
	s.until("be ready again", harness.IsReady)
	for _, stalled := range []*scene{failed, refused, suspended} {
		s.WaitStalled(stalled.name)
	}

	listen := func(renewals int) {
		s.proxy.Reset()
		s.Eventually("the Lease to be renewed", func() bool { return s.renewals() >= renewals })
	}
	// The last watches are still starting.
	listen(2)
	s.proxy.Reset()
	s.edit("Instance/"+s.name, "metadata: {labels: {wakes: the-operator}}")
	s.Eventually("the Lease to be renewed", func() bool { return s.renewals() >= renewals })
	var others []string
	for _, request := range s.proxy.Requests() {
		if !request.Watch && request.Resource != "leases" {
			others = append(others, request.String())
		}
	}
	s.equal("the requests other than watches and the Lease", others, []string{})
}

func TestQuietOperationWritesItsInstanceThriceAndItsRecordTwice(t *testing.T) {
	s := parallelScene(t)
	s.settings.Wait = v1alpha1.WaitNone
	operations := []func(){
		// A workload would add the writes of its health, after the operation.
		func() { s.deploy(configMap("a", "1"), service("web", "ports: [{port: 80}]")) },
		func() { s.deploy(configMap("b", "2"), service("web", "ports: [{port: 81}]")) },
		func() { s.rollBack(1) },
	}
	for i, operate := range operations {
		s.proxy.Reset()
		operate()
		record := fmt.Sprint("secrets sh.helm.release.v1.app.v", i+1)
		s.equal("the writes of the record", s.writes(record), []string{"create " + record, "update " + record})
		if writes := s.writes(" instances"); len(writes) > 3 {
			t.Errorf("revision %d wrote its Instance %d times: %v", i+1, len(writes), writes)
		}
	}
}
