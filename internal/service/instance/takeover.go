package instance

import (
	"cmp"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/lifecycle"
)

// Hash is SAP's operator's hash of a spec. davit keeps it current, so that there is a way back.
func Hash(inst *services.ServiceInstance) string {
	spec := &inst.Spec
	text, _ := json.Marshal(struct { // it was decoded from JSON
		Offering   string                      `json:"serviceOfferingName"`
		Plan       string                      `json:"servicePlanName"`
		DataCenter string                      `json:"dataCenter,omitempty"`
		PlanID     string                      `json:"servicePlanID,omitempty"`
		Name       string                      `json:"externalName"`
		Shared     bool                        `json:"shared"`
		Parameters *runtime.RawExtension       `json:"parameters,omitempty"`
		From       []services.ParametersSource `json:"parametersFrom,omitempty"`
		Watch      *bool                       `json:"watchParametersFromChanges,omitempty"`
		Tags       []string                    `json:"customTags,omitempty"`
		User       *authenticationv1.UserInfo  `json:"userInfo,omitempty"`
		Access     string                      `json:"btpAccessCredentialsSecret,omitempty"`
	}{
		spec.ServiceOfferingName, spec.ServicePlanName, spec.DataCenter, spec.ServicePlanID, inst.ExternalName(), false,
		spec.Parameters, spec.ParametersFrom, spec.WatchParametersFromChanges, spec.CustomTags, spec.UserInfo, spec.BTPAccessCredentialsSecret,
	})
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// sentByPredecessor reports whether SAP's operator has sent the present spec, and has not heard of a failure.
func sentByPredecessor(inst *services.ServiceInstance) bool {
	status, succeeded := &inst.Status, inst.Status.Condition(services.ConditionSucceeded)
	seen := cmp.Or(succeeded.ObservedGeneration, status.ObservedGeneration) == inst.Generation
	switch {
	case status.OperationURL != "" && status.OperationType != services.Delete:
		return seen || status.HashedSpec == Hash(inst)
	case leftUpdate(inst):
		return false
	case succeeded.Status == metav1.ConditionTrue && (seen || len(status.HashedSpec) == hex.EncodedLen(md5.Size)):
		return true
	}
	// After trouble with its credentials, that operator has seen a generation that it has not sent.
	return status.HashedSpec == Hash(inst)
}

// leftUpdate is true of an update whose hash may be stored although it has not arrived.
func leftUpdate(inst *services.ServiceInstance) bool {
	reason := inst.Status.Condition(services.ConditionSucceeded).Reason
	return inst.Status.OperationURL == "" && (reason == services.Update.Failed() || reason == services.Update.InProgress())
}

func (s *subject) TakeOver() {
	j := s.pass.Journal
	if sentByPredecessor(s.inst) {
		j.Applied = services.Terms{Spec: s.Digest(), Choice: choiceText(s.inst), Name: s.Name(), Parameters: lifecycle.Unknown}
	}
	if j.Doubtful = leftUpdate(s.inst); j.Call != nil && j.Call.Type == services.Update {
		j.Call.Terms = j.Applied
	}
	if shared := s.inst.Status.Condition(services.ConditionShared); shared.Reason == services.ReasonShareNotSupported {
		s.pass.SetRetry(stepShare, services.Retry{Failures: 1, Reason: shared.Reason, Message: shared.Message, Generation: s.inst.Generation})
	}
}
