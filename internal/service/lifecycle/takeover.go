package lifecycle

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	services "github.com/davit-io/davit/api/services/v1"
)

// journalFor makes the first journal of an object, from what SAP's operator may have left in its status.
func journalFor(object services.Object) *services.Journal {
	status, j := object.Progress(), &services.Journal{}
	succeeded := status.Condition(services.ConditionSucceeded)
	if *object.RemoteID() == "" {
		if controllerutil.ContainsFinalizer(object, services.Finalizer) && len(status.Conditions) > 0 {
			j.Call = &services.Call{Type: services.Create}
		}
		return j
	}
	j.Missing = status.Condition(services.ConditionReady).Reason == services.ReasonNotFound
	j.Made = j.Missing || status.IsReady() || status.Ready == "" && succeeded.Status == metav1.ConditionTrue
	switch {
	case succeeded.Reason == services.Update.Done():
		j.Last = services.Update
	case j.Made || slices.Contains([]string{services.Create.Failed(), services.Create.InProgress()}, succeeded.Reason):
		j.Last = services.Create
	}
	if status.OperationURL != "" {
		op := cmp.Or(status.OperationType, services.Create)
		j.Call = &services.Call{Type: op, Generation: succeeded.ObservedGeneration, Accepted: new(metav1.NowMicro())}
		j.Made = op == services.Update || j.Made && op == services.Delete && object.GetDeletionTimestamp() != nil
		if j.Discard = op == services.Delete && !j.Made; j.Discard {
			j.Retries = map[string]services.Retry{stepCreate.Name: {Failures: 1, Reason: services.Create.Failed(), Message: succeeded.Message}}
		}
	}
	return j
}
