package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/sandbox/market"
	serviceinstance "github.com/davit-io/davit/internal/service/instance"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// leftBySAP is the status that SAP's operator writes, given whether an object is ready and the reason of Succeeded.
func leftBySAP(ready bool, reason string) string {
	condition := func(name string, holds bool, reason string) string {
		return fmt.Sprintf(`{type: %s, status: %q, reason: %s, observedGeneration: 1, message: "", lastTransitionTime: "2026-01-02T03:04:05Z"}`,
			name, map[bool]string{true: "True", false: "False"}[holds], reason)
	}
	return fmt.Sprintf("observedGeneration: 1, ready: %q, conditions: [%s, %s]", map[bool]string{true: "True", false: "False"}[ready],
		condition("Succeeded", reason == "Created" || reason == "Updated", reason), condition("Ready", ready, "Provisioned"))
}

const sapFinalizer = "metadata: {finalizers: [" + services.Finalizer + "]}"

// inheritedInstance has an instance in Service Manager and on the hub. An empty hash means the one of its spec.
func inheritedInstance(s *servicetest.Scene, name, spec, status, hash string) servicetest.Instance {
	inst := s.Provision(name, spec).Edit(sapFinalizer)
	if hash == "" {
		hash = serviceinstance.Hash(inst.Get())
	}
	id := s.Manager.Seed(servicetest.Account, madeFor(s, name), "create succeeded")
	return inst.EditStatus(fmt.Sprintf("instanceID: %q, hashedSpec: %q, tags: [database], %s", id, hash, status))
}

// inheritedBinding has a Secret whose bytes are not those that davit would write.
func inheritedBinding(s *servicetest.Scene, db servicetest.Instance) servicetest.Binding {
	made := madeFor(s, "app")
	made.InstanceID = db.ID()
	app := s.Bind("app", "").Edit(sapFinalizer)
	app.EditStatus(fmt.Sprintf("instanceID: %q, bindingID: %q, %s", db.ID(), s.Manager.Seed(servicetest.Account, made, "create succeeded"), leftBySAP(true, "Created")))
	s.Create(&corev1.Secret{StringData: map[string]string{"password": "as it was"}, ObjectMeta: metav1.ObjectMeta{
		Name: "app", OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(app.Get(), services.GroupVersion.WithKind(services.BindingKind))},
	}})
	return app
}

func TestServiceTakeoverOfSettledObjectsWritesNothing(t *testing.T) {
	s := parallelManager(t)
	s.StoreParameters("settings", `{"adminPassword": "long enough"}`)
	settled := leftBySAP(true, "Created")
	db := inheritedInstance(s, "db", watchSettings+"\nparameters: {storageGB: 5}", settled, "")
	all := []servicetest.Instance{
		db,
		inheritedInstance(s, "md5", "parameters: {storageGB: 5}", settled, strings.Repeat("a", 32)),
		inheritedInstance(s, "unhashed", "parameters: {storageGB: 5}", settled, "").EditStatus("hashedSpec: null"),
		inheritedInstance(s, "withdrawn", "servicePlanName: gone-from-the-catalog", leftBySAP(true, "Updated"), ""),
	}
	app := inheritedBinding(s, db)
	version, first := s.Secret("app").ResourceVersion, s.StartOperator()
	for _, inst := range all {
		taken := inst.Settles()
		expectSame(t, "the hash", taken.Status.HashedSpec, serviceinstance.Hash(taken))
	}
	app.Settles()
	first.Stop()
	s.StartOperator()
	for _, inst := range all {
		inst.Revisit()
	}
	s.ExpectWrites("")
	expectSame(t, "the version of the Secret", s.Secret("app").ResourceVersion, version)

	s.StoreParameters("settings", `{"adminPassword": "another one"}`)
	db.Await("Succeeded=True/Updated")
	s.Remove(s.Secret("app"))
	s.Eventually("a new Secret", func() bool { return s.Exists("app", &corev1.Secret{}) })
	expectDelivered(t, s, "app")
	app.Delete()
	db.Delete().Goes()
	s.ExpectWrites("update 200, unbind 200, deprovision 200")
}

func TestServiceTakeoverFinishesWhatWasLeft(t *testing.T) {
	s := parallelManager(t)
	const sized = "parameters: {storageGB: 5}"
	unsent := []servicetest.Instance{
		inheritedInstance(s, "failed", sized, leftBySAP(true, "UpdateFailed"), ""),
		inheritedInstance(s, "limited", sized, leftBySAP(true, "UpdateInProgress"), ""),
		inheritedInstance(s, "edited", "", leftBySAP(true, "Created"), "").Edit("spec: {" + sized + "}"),
	}
	s.Server.SetDelay(servicetest.Never)
	id := s.Manager.Seed(servicetest.Account, madeFor(s, "running"), "create in progress")
	running := s.Provision("running", "").Edit(sapFinalizer).EditStatus(fmt.Sprintf(
		"instanceID: %q, operationType: create, operationURL: /v1/service_instances/%[1]s/operations/forgotten, %s", id, leftBySAP(false, "CreateInProgress")))
	s.StartOperator()
	s.AwaitCalls(market.Update, len(unsent))
	s.Server.SetDelay(servicetest.Moment)
	for i, inst := range unsent {
		inst.Settles()
		expectSame(t, "the parameters of "+inst.Name, string(s.Server.Instances()[i].Parameters), `{"storageGB":5}`)
	}
	expectSame(t, "the id", running.Settles().Status.InstanceID, id)
	s.ExpectWrites("update 202, update 202, update 202")
}

func TestServiceF22WatchesNeedNoMarks(t *testing.T) {
	s := parallelManager(t)
	long := strings.Repeat("s", 200)
	s.StoreParameters(long, `{"storageGB": 5}`)
	s.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Name: "marked", Finalizers: []string{services.Finalizer},
		Labels: map[string]string{services.WatchLabel: "true"}, Annotations: map[string]string{services.WatchAnnotationPrefix + "a-uid": "true"},
	}})
	db := settledDB(s, strings.Replace(watchSettings, "settings", long, 1))
	s.StoreParameters(long, `{"storageGB": 6}`)
	db.Await("Succeeded=True/Updated")
	s.Eventually("the old marks to go", func() bool {
		marked := s.Secret("marked")
		return len(marked.Finalizers)+len(marked.Labels)+len(marked.Annotations) == 0
	})
	db.Edit("metadata: {labels: {" + services.SecretRefLabelPrefix + "marked: marked}}").Revisit()
	expectSame(t, "the labels", len(db.Get().Labels), 0)
}
