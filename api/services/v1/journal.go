package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A Journal is the operator's record of one remote resource. Its digests are keyed, so they confirm no guess at a secret.
type Journal struct {
	// Broker is the ServiceBroker that has the resource. Without one it is in Service Manager.
	Broker string `json:"broker,omitempty"`
	// Access is the Secret, as namespace/name, with whose credentials Service Manager last showed the resource.
	Access string `json:"access,omitempty"`
	// Account is the digest of the URLs that it had then.
	Account string `json:"account,omitempty"`
	// Made is true once the resource has been created successfully. From then on it is never created again unasked.
	Made bool `json:"made,omitempty"`
	// Applied is what the resource is made with, or was last updated with.
	Applied Terms `json:"applied,omitzero"`
	// Doubtful is true when the resource may differ from that, as after a failed update.
	Doubtful bool `json:"doubtful,omitempty"`
	// Last is the last operation that succeeded.
	Last OperationType `json:"last,omitempty"`
	// Call is written before a create or an update is sent, and stays until its outcome is known.
	Call *Call `json:"call,omitempty"`
	// Discard is true while what a failed create has left must be deleted.
	Discard bool `json:"discard,omitempty"`
	// Retries has the last failure of each step that has not succeeded since.
	Retries map[string]Retry `json:"retries,omitempty"`
	// Missing is true while the server does not have the resource.
	Missing bool `json:"missing,omitempty"`
	// Unusable is true when the broker has said so of an instance. It then gets no new bindings.
	Unusable bool `json:"unusable,omitempty"`
	// Checked is when the resource was last seen to exist.
	Checked *metav1.MicroTime `json:"checked,omitempty"`
	// Secret describes a binding's Secret as it was written.
	Secret *Delivery `json:"secret,omitempty"`
	// Rotation is the rotation that runs.
	Rotation *Rotation `json:"rotation,omitempty"`
	// Renew is when the broker wants a binding to be replaced.
	Renew *metav1.Time `json:"renew,omitempty"`
}

// Terms are what a create or an update sends.
type Terms struct {
	// Spec is the digest of the fields that the rest was made from.
	Spec string `json:"spec,omitempty"`
	// Choice is the offering and the plan as the spec named them. While it does, their ids stay whatever the catalog calls them.
	Choice string `json:"choice,omitempty"`
	// Name is the remote name.
	Name string `json:"name,omitempty"`
	// InstanceID is a binding's instance.
	InstanceID string `json:"instanceID,omitempty"`
	// OfferingID is the offering's id.
	OfferingID string `json:"offeringID,omitempty"`
	// PlanID is the plan's id.
	PlanID string `json:"planID,omitempty"`
	// MaintenanceVersion is the version of the plan's maintenance_info.
	MaintenanceVersion string `json:"maintenanceVersion,omitempty"`
	// Parameters is the digest of the merged parameters.
	Parameters string `json:"parameters,omitempty"`
	// Predecessor is the binding that this one succeeds.
	Predecessor string `json:"predecessor,omitempty"`
}

// A Call is a request that may have been sent.
type Call struct {
	// Type is what it does.
	Type OperationType `json:"type"`
	// ID is the id that davit has chosen for a resource on a broker.
	ID string `json:"id,omitempty"`
	// Terms are what an update sends.
	Terms Terms `json:"terms,omitzero"`
	// Generation is the one that it was made for.
	Generation int64 `json:"generation,omitempty"`
	// Follows is the resource's last operation before it, by which a successor tells whether it has arrived.
	Follows string `json:"follows,omitempty"`
	// Sent is when a create was first sent.
	Sent *metav1.MicroTime `json:"sent,omitempty"`
	// Accepted is when the server answered that it had begun. The call is polled from then on.
	Accepted *metav1.MicroTime `json:"accepted,omitempty"`
	// Operation is the server's name for it.
	Operation string `json:"operation,omitempty"`
	// Fetched is true once credentials may have been given out for it.
	Fetched bool `json:"fetched,omitempty"`
}

// A Retry is the failure of a step, and when to try again.
type Retry struct {
	// Failures counts them since the last success or change of the spec.
	Failures int `json:"failures,omitempty"`
	// Reason is that of the last one.
	Reason string `json:"reason,omitempty"`
	// Message is its text.
	Message string `json:"message,omitempty"`
	// At is the time of the next try. Without it, only other inputs bring one.
	At *metav1.MicroTime `json:"at,omitempty"`
	// Generation is the one that failed.
	Generation int64 `json:"generation,omitempty"`
	// Inputs is the digest of the credentials and parameters that it failed with. Others are tried at once.
	Inputs string `json:"inputs,omitempty"`
}

// A Delivery is a binding's Secret as it was written.
type Delivery struct {
	// UID is the Secret's.
	UID string `json:"uid,omitempty"`
	// BindingID is the binding whose credentials it has.
	BindingID string `json:"bindingID,omitempty"`
	// Generation is the one that it was written for.
	Generation int64 `json:"generation,omitempty"`
	// Instance is the digest of what it took from the ServiceInstance.
	Instance string `json:"instance,omitempty"`
	// Content is the digest of its type, its data and these labels and annotations.
	Content string `json:"content,omitempty"`
	// Labels are the keys of davit's labels.
	Labels []string `json:"labels,omitempty"`
	// Annotations are the keys of davit's annotations.
	Annotations []string `json:"annotations,omitempty"`
}

// A Rotation replaces a binding's credentials.
type Rotation struct {
	// Suffix ends the names of the retired binding.
	Suffix string `json:"suffix,omitempty"`
	// Predecessor is the retired binding's id, once it has been handed over.
	Predecessor string `json:"predecessor,omitempty"`
}
