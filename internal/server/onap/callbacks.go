package onap

import (
	"cmp"
	"encoding/json"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/subscription"
)

// Callbacks is the format in which k8splugin calls its subscribers.
type Callbacks struct{}

type notification struct {
	ID       string          `json:"instance-id"`
	Name     string          `json:"subscription-name"`
	Metadata json.RawMessage `json:"metadata"`
	Changes  struct {
		Created  []resourceStatus `json:"created" openapi:"notNull"`
		Deleted  []resourceStatus `json:"deleted" openapi:"notNull"`
		Modified []resourceStatus `json:"modified" openapi:"notNull"`
	} `json:"resource-changes"`
}

// Entries implements subscription.Format.
func (Callbacks) Entries(inst *v1alpha1.Instance) []v1alpha1.InventoryEntry { return ownEntries(inst) }

// Tells implements subscription.Format.
func (Callbacks) Tells(changes subscription.Changes) bool { return changes.HasObjects() }

// Body implements subscription.Format.
func (Callbacks) Body(sub *v1alpha1.Subscription, changes subscription.Changes) ([]byte, error) {
	own := answerSubscription(sub)
	n := notification{ID: instanceID(sub.Spec.Instance), Name: cmp.Or(own.Name, sub.Name), Metadata: own.Metadata}
	n.Changes.Created, n.Changes.Deleted, n.Changes.Modified = statusesOf(changes.Created), statusesOf(changes.Deleted), statusesOf(changes.Modified)
	return json.Marshal(n)
}
