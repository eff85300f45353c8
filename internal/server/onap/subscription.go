package onap

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

const leastInterval = 5

// A subscriptionRecord has what a Subscription's spec holds only as it acts.
type subscriptionRecord struct {
	Name     string `json:"name"`
	Interval int32  `json:"min-notify-interval"`
}

type subscriptionRequest struct {
	subscriptionRecord
	URL      string         `json:"callback-url"`
	Metadata map[string]any `json:"metadata"`
}

func (*subscriptionRequest) ifEmpty() error { return errBodyEmpty }

func (r subscriptionRequest) describe(spec *v1alpha1.SubscriptionSpec) error {
	if err := require(http.StatusBadRequest, field{"name", r.Name}, field{"callback-url", r.URL}); err != nil {
		return err
	}
	if r.Interval < 0 {
		return badRequest("min-notify-interval must not be negative")
	}
	spec.URL, spec.Format, spec.Metadata = r.URL, v1alpha1.FormatONAP, nil
	spec.MinInterval = &metav1.Duration{Duration: time.Duration(max(r.Interval, leastInterval)) * time.Second}
	if r.Metadata == nil {
		return nil
	}
	raw, err := json.Marshal(r.Metadata)
	spec.Metadata = &apiextensionsv1.JSON{Raw: raw}
	return err
}

type subscriptionAnswer struct {
	subscriptionRecord
	URL        string          `json:"callback-url"`
	Metadata   json.RawMessage `json:"metadata"`
	LastUpdate time.Time       `json:"last-update-time"`
	LastNotify time.Time       `json:"last-notify-time"`
	LastStatus int             `json:"last-notify-status"`
}

func answerSubscription(sub *v1alpha1.Subscription) subscriptionAnswer {
	record, _ := recordOf[subscriptionRecord](sub)
	answer := subscriptionAnswer{
		subscriptionRecord: record, URL: sub.Spec.URL, Metadata: cmp.Or(sub.Spec.Metadata, &apiextensionsv1.JSON{Raw: []byte("{}")}).Raw,
		LastUpdate: cmp.Or(sub.Status.LastChange, &sub.CreationTimestamp).UTC(), LastNotify: sub.CreationTimestamp.UTC(),
	}
	if last := sub.Status.LastCall; last != nil {
		answer.LastNotify, answer.LastStatus = last.Time.UTC(), cmp.Or(last.Code, http.StatusInternalServerError)
	}
	return answer
}

func (c *call) subscription(ctx context.Context) (*v1alpha1.Subscription, error) {
	i, err := c.instance(ctx)
	sub := &v1alpha1.Subscription{}
	if err == nil {
		_, err = fetch[subscriptionRecord](ctx, c, "Subscription", objectName(i.id(), c.param("name")), sub)
	}
	return sub, err
}

func (c *call) createSubscription(ctx context.Context, in subscriptionRequest) (subscriptionAnswer, error) {
	sub := &v1alpha1.Subscription{}
	if err := in.describe(&sub.Spec); err != nil {
		return subscriptionAnswer{}, err
	}
	i, err := c.instance(ctx)
	if err != nil {
		return subscriptionAnswer{}, err
	}
	sub.Namespace, sub.Name, sub.Spec.Instance = c.Namespace, objectName(i.id(), in.Name), i.Name
	sub.OwnerReferences = []metav1.OwnerReference{ownerReference(i, "Instance")}
	if err := c.create(ctx, "Subscription", sub, in.subscriptionRecord); err != nil {
		return subscriptionAnswer{}, err
	}
	// What changes after the answer must not end up in the baseline. The subscription stands, however this wait ends.
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = client.Await(bounded, c.client, sub, func(now *v1alpha1.Subscription) bool { return now == nil || now.Status.ObservedGeneration > 0 })
	return answerSubscription(sub), nil
}

func (c *call) listSubscriptions(ctx context.Context, _ none) ([]subscriptionAnswer, error) {
	i, err := c.instance(ctx)
	if err != nil {
		return nil, err
	}
	var list v1alpha1.SubscriptionList
	err = c.hub.List(ctx, &list, ctrlclient.InNamespace(c.Namespace), ctrlclient.MatchingFields{"spec.instance": i.Name})
	all := mapped(list.Items, func(sub v1alpha1.Subscription) subscriptionAnswer { return answerSubscription(&sub) })
	return slices.DeleteFunc(all, func(answer subscriptionAnswer) bool { return answer.Name == "" }), err
}

func (c *call) getSubscription(ctx context.Context, _ none) (subscriptionAnswer, error) {
	sub, err := c.subscription(ctx)
	return answerSubscription(sub), err
}

func (c *call) updateSubscription(ctx context.Context, in subscriptionRequest) (answer subscriptionAnswer, err error) {
	if err := agree("name", &in.Name, c.param("name")); err != nil {
		return answer, err
	}
	err = persist(func() error {
		sub, err := c.subscription(ctx)
		if err := cmp.Or(in.describe(&sub.Spec), err); err != nil {
			return err
		}
		err = c.update(ctx, sub, in.subscriptionRecord)
		answer = answerSubscription(sub)
		return err
	})
	return answer, err
}

func (c *call) deleteSubscription(ctx context.Context, _ none) (none, error) {
	sub, err := c.subscription(ctx)
	if err != nil {
		return none{}, err
	}
	return none{}, c.remove(ctx, sub, sub.Name)
}
