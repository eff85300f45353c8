// Package rotations submits, previews and follows the rotations of node groups, for every way into davit.
package rotations

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
	nodesurvey "github.com/davit-io/davit/internal/node/survey"
)

const (
	// planTTL has the operator delete a plan whose command was killed.
	planTTL = 60
	// tidyLimit is how long a command that has ended tries to delete its plan itself.
	tidyLimit = 4 * time.Second
)

const howToEnableNodes = "start the operator with `davit serve --enable nodes`, or try it with `davit sandbox up --enable nodes`"

var (
	errNoRotations = errors.New("this cluster serves no RollingUpgrades: " + howToEnableNodes)
	notInNames     = regexp.MustCompile(`[^a-z0-9]+`)
)

// A Client works on the RollingUpgrades of one hub, with its user's own rights.
type Client struct {
	core *client.Client
	hub  ctrlclient.WithWatch
}

// On uses a client's connection to the hub.
func On(c *client.Client) *Client { return &Client{core: c, hub: c.Hub()} }

// Command spells a command on a rotation, for advice.
func Command(verb string, ru *upgrademgr.RollingUpgrade) string {
	return fmt.Sprintf("`davit node %s %s -n %s`", verb, ru.Name, ru.Namespace)
}

// Start submits a rotation, under a name that is made from its group's.
func (c *Client) Start(ctx context.Context, namespace string, spec upgrademgr.RollingUpgradeSpec) (*upgrademgr.RollingUpgrade, error) {
	settings, err := nodesurvey.Resolve(&spec, nodesurvey.Defaults{})
	if err != nil {
		return nil, err
	}
	if _, err := c.List(ctx, namespace); err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	if err := c.core.CheckOperatorOn(ctx, spec.Cluster); err != nil {
		return nil, err
	}
	stem := cmp.Or(strings.Trim(fmt.Sprintf("%.50s", notInNames.ReplaceAllString(strings.ToLower(settings.Group), "-")), "-"), "group")
	if spec.PlanFor != "" {
		stem = "plan-" + stem
	} else if err := c.core.EnsureNamespace(ctx, namespace); err != nil {
		return nil, err
	}
	ru := &upgrademgr.RollingUpgrade{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: stem + "-"}, Spec: spec}
	if err := c.hub.Create(ctx, ru, ctrlclient.FieldValidation(metav1.FieldValidationStrict)); err != nil {
		if kube.IsNamespaceMissing(err) {
			return nil, fmt.Errorf("the namespace %s does not exist, and a plan creates none: name another with -n", namespace)
		}
		return nil, writeError("creating the RollingUpgrade", err)
	}
	return ru, nil
}

// writeError explains the refusal of a field that upgrade-manager's CRD would have dropped.
func writeError(doing string, err error) error {
	if kube.HasUnknownField(err) {
		return errors.New("this cluster has upgrade-manager's CRD, which lacks davit's fields: " + howToEnableNodes)
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// Plan has the operator say what a rotation would do, for it has the cloud's credentials. The object that asks is deleted again.
// A rotation that would fail gives an error, and may give a plan too.
func (c *Client) Plan(ctx context.Context, namespace string, spec upgrademgr.RollingUpgradeSpec, observer Observer) (*upgrademgr.Plan, error) {
	spec.AsgName, spec.PlanFor, spec.TTLSecondsAfterFinished = "", spec.AsgName, new(planTTL)
	question, err := c.Start(ctx, namespace, spec)
	if err != nil {
		return nil, err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
		defer cancel()
		_ = c.hub.Delete(ctx, question) // its time to live makes up for a failure
	}()
	answer, err := c.Follow(ctx, question, observer)
	if err != nil {
		return nil, err
	}
	if summary := Summarize(answer); summary.Status == upgrademgr.PhaseError {
		err = errors.New(summary.Message)
	}
	return answer.Status.Plan, err
}

// List reads the rotations of a namespace, or of all if it is empty, oldest first. Plans are none.
func (c *Client) List(ctx context.Context, namespace string) ([]upgrademgr.RollingUpgrade, error) {
	if namespace != "" {
		if err := client.CheckNamespace(namespace); err != nil {
			return nil, err
		}
	}
	var list upgrademgr.RollingUpgradeList
	switch err := c.hub.List(ctx, &list, ctrlclient.InNamespace(namespace)); {
	case kube.IsNotServed(err):
		return nil, errNoRotations
	case err != nil:
		return nil, fmt.Errorf("listing the RollingUpgrades: %w", err)
	}
	slices.SortStableFunc(list.Items, func(a, b upgrademgr.RollingUpgrade) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return slices.DeleteFunc(list.Items, func(ru upgrademgr.RollingUpgrade) bool { return ru.Spec.PlanFor != "" }), nil
}

// Find takes a rotation's name or its group's. Of a group's, it gives the one that runs, or else the next, or else the newest.
func (c *Client) Find(ctx context.Context, key client.Key) (*upgrademgr.RollingUpgrade, error) {
	all, err := c.List(ctx, key.Namespace)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(all, func(ru upgrademgr.RollingUpgrade) bool { return ru.Name == key.Name }); at >= 0 {
		return &all[at], nil
	}
	all = slices.DeleteFunc(all, func(ru upgrademgr.RollingUpgrade) bool { return !strings.EqualFold(ru.Spec.AsgName, key.Name) })
	if len(all) == 0 {
		return nil, fmt.Errorf("a RollingUpgrade with the name or the group %.80q %w in namespace %s: `davit node status -A` lists them", key.Name, client.ErrNotFound, key.Namespace)
	}
	at := slices.IndexFunc(all, func(ru upgrademgr.RollingUpgrade) bool { return ru.Status.CurrentStatus == upgrademgr.PhaseRunning })
	if at < 0 {
		at = slices.IndexFunc(all, func(ru upgrademgr.RollingUpgrade) bool { return !ru.Status.CurrentStatus.Ended() })
	}
	if at < 0 {
		at = len(all) - 1
	}
	return &all[at], nil
}

// Pause holds the next batch back.
func (c *Client) Pause(ctx context.Context, key client.Key) (*upgrademgr.RollingUpgrade, error) {
	ru, err := c.Find(ctx, key)
	if err != nil {
		return nil, err
	}
	if phase := ru.Status.CurrentStatus; phase.Ended() {
		return nil, fmt.Errorf("the RollingUpgrade %s/%s has ended with the status %s, so there is nothing to pause", ru.Namespace, ru.Name, phase)
	}
	return ru, c.setPaused(ctx, ru, true)
}

// Resume ends a pause, and starts a rotation that has failed anew.
func (c *Client) Resume(ctx context.Context, key client.Key) (*upgrademgr.RollingUpgrade, error) {
	ru, err := c.Find(ctx, key)
	if err == nil && ru.Spec.Paused {
		err = c.setPaused(ctx, ru, false)
	}
	if err != nil || ru.Status.CurrentStatus != upgrademgr.PhaseError {
		return ru, err
	}
	ru.Status = upgrademgr.RollingUpgradeStatus{Journal: ru.Status.Journal.Lasting()}
	if err := c.hub.Status().Update(ctx, ru); err != nil {
		return nil, fmt.Errorf("clearing the status of RollingUpgrade %s/%s: %w", ru.Namespace, ru.Name, err)
	}
	return ru, nil
}

func (c *Client) setPaused(ctx context.Context, ru *upgrademgr.RollingUpgrade, paused bool) error {
	patch := ctrlclient.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":{"paused":%t}}`, ru.UID, paused))
	if err := c.hub.Patch(ctx, ru, patch, ctrlclient.FieldValidation(metav1.FieldValidationStrict)); err != nil {
		return writeError("changing RollingUpgrade "+ru.Namespace+"/"+ru.Name, err)
	}
	return nil
}
