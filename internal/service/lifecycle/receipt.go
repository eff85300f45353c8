package lifecycle

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

const (
	// receiptLabel is on each receipt. For a binding it has a digest of the instance's id.
	receiptLabel = "davit.io/released"
	receiptKey   = "receipt"
)

// A Receipt is the journal of an object that was let go. It is kept where no tenant can forge one.
type Receipt struct {
	Binding   bool   `json:"binding,omitempty"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// ID is empty if the server had not answered the journal's call yet.
	ID           string           `json:"id,omitempty"`
	OperationURL string           `json:"operationURL,omitempty"`
	Journal      services.Journal `json:"journal"`
}

// Misfit says why an object of its name must not adopt the resource, or is empty.
func (r *Receipt) Misfit(object services.Object) string {
	inst, isInstance := object.(*services.ServiceInstance)
	offering, _, _ := strings.Cut(r.Journal.Applied.Choice, "/")
	if !isInstance || offering == "" || strings.HasPrefix(r.Journal.Applied.Choice, inst.Spec.ServiceOfferingName+"/") {
		return ""
	}
	return fmt.Sprintf("an instance of the offering %q was let go under this name: name that offering to adopt it, or choose another name", offering)
}

func shortDigest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// receiptOf is the empty ConfigMap of an object's receipt from one server.
func receiptOf(object services.Object, broker string) *corev1.ConfigMap {
	_, binding := object.(*services.ServiceBinding)
	name := "davit.released." + shortDigest(fmt.Sprint(binding, "/", object.GetNamespace(), "/", object.GetName(), "/", broker))
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.LeaseNamespace, Name: name}}
}

func decodeReceipt(stored *corev1.ConfigMap) (*Receipt, error) {
	receipt := &Receipt{}
	if err := json.Unmarshal([]byte(stored.Data[receiptKey]), receipt); err != nil {
		return nil, fmt.Errorf("the ConfigMap %s is no receipt of a service: %w", client.ObjectKeyFromObject(stored), err)
	}
	return receipt, nil
}

// FindReceipt is nil unless an object of that kind and name was let go on that broker, or in Service Manager.
func FindReceipt(ctx context.Context, hub client.Reader, object services.Object, broker string) (*Receipt, error) {
	stored := receiptOf(object, broker)
	if err := hub.Get(ctx, client.ObjectKeyFromObject(stored), stored); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return decodeReceipt(stored)
}

// ReleasedBindings names those of an instance that were let go.
func (e *Engine) ReleasedBindings(ctx context.Context, instanceID string) (names []string, err error) {
	var list corev1.ConfigMapList
	if err := e.Hub.List(ctx, &list, client.InNamespace(v1alpha1.LeaseNamespace), client.MatchingLabels{receiptLabel: shortDigest(instanceID)}); err != nil {
		return nil, fmt.Errorf("looking for bindings that were let go: %w", err)
	}
	for i := range list.Items {
		receipt, err := decodeReceipt(&list.Items[i])
		if err != nil {
			return nil, err
		}
		names = append(names, receipt.Namespace+"/"+receipt.Name)
	}
	return names, nil
}

func (p *Pass) leaveReceipt(ctx context.Context) error {
	receipt := Receipt{Binding: p.isBinding(), Namespace: p.object.GetNamespace(), Name: p.object.GetName(), ID: *p.id, OperationURL: p.status.OperationURL, Journal: *p.Journal}
	receipt.Journal.Retries, receipt.Journal.Rotation = nil, nil
	stored, label := receiptOf(p.object, p.Journal.Broker), "instance"
	if receipt.Binding {
		label = shortDigest(p.Journal.Applied.InstanceID)
	}
	_, err := controllerutil.CreateOrUpdate(ctx, p.Hub, stored, func() error {
		text, err := json.Marshal(receipt)
		stored.Labels, stored.Data = map[string]string{receiptLabel: label}, map[string]string{receiptKey: string(text)}
		return err
	})
	if err != nil {
		return fmt.Errorf("keeping a receipt for the resource: %w", err)
	}
	return nil
}

// dropReceipt deletes the object's receipt if it is for this resource.
func (p *Pass) dropReceipt(ctx context.Context, id string) error {
	receipt, err := FindReceipt(ctx, p.Hub, p.object, p.Journal.Broker)
	if receipt == nil || receipt.ID != id && (receipt.Journal.Call == nil || receipt.Journal.Call.ID != id) {
		return err
	}
	return client.IgnoreNotFound(p.Hub.Delete(ctx, receiptOf(p.object, p.Journal.Broker)))
}

// reclaim adopts what an object of this name has let go. It returns nil if there is nothing.
func (p *Pass) reclaim(ctx context.Context) error {
	receipt, err := FindReceipt(ctx, p.Hub, p.object, p.access.BrokerName())
	if receipt == nil || receipt.Journal.Applied.InstanceID != p.boundTo() || p.Journal.Call != nil || p.Journal.Rotation != nil {
		return err
	}
	kept := receipt.Journal
	if kept.Call != nil && kept.Call.Type == services.Delete {
		// The object was let go too late.
		kept.Made, kept.Discard = false, true
	}
	if kept.Made {
		ref := RefOf(p.object, kept.Applied)
		ref.ID = receipt.ID
		found, err := p.access.Read(ctx, ref)
		switch {
		case errors.Is(err, provider.ErrGone):
			return errors.Join(p.dropCredentials(ctx, receipt.ID), p.dropReceipt(ctx, receipt.ID))
		case errors.Is(err, provider.ErrUnsupported):
			found = &provider.Resource{ID: receipt.ID}
		case err != nil:
			return err
		}
		if why := receipt.Misfit(p.object); why != "" {
			return Blocked(why)
		}
		if err := p.subject.Made(ctx, found); err != nil {
			return err
		}
		*p.Journal = kept
		p.learn(found)
	}
	*p.Journal, *p.id, p.status.OperationURL = kept, receipt.ID, receipt.OperationURL
	if kept.Call != nil && kept.Call.Accepted != nil {
		p.status.OperationType = kept.Call.Type
	}
	if err := p.Intend(ctx, services.Create); err != nil {
		return err
	}
	return again(p.dropReceipt(ctx, p.Ref().ID))
}
