package onap

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/release/record"
	"github.com/davit-io/davit/internal/render/values"
)

type instanceRequest struct {
	definitionKey
	Profile     string            `json:"profile-name"`
	ReleaseName string            `json:"release-name"`
	Region      string            `json:"cloud-region"`
	Labels      map[string]string `json:"labels"`
	Overrides   map[string]string `json:"override-values"`
}

func (*instanceRequest) ifEmpty() error { return errBodyEmpty }

func (r instanceRequest) require(code int) error {
	return require(code, field{"cloud-region", r.Region}, field{"rb-name", r.Name}, field{"rb-version", r.Version}, field{"profile-name", r.Profile})
}

type instanceRecord struct {
	// Request has override-values only as null or empty. The pairs are among the stored values.
	Request instanceRequest `json:"request"`
	// Created is finer than the object's own time.
	Created time.Time `json:"created"`
}

// An instance is an Instance that this API has made.
type instance struct {
	*v1alpha1.Instance
	record instanceRecord
}

func (i instance) id() string { return instanceID(i.Name) }

// instance reads the one that the path names. One whose install has failed is as good as gone.
func (c *call) instance(ctx context.Context) (i instance, err error) {
	absent := failf("Get Instance: %w", errNoDocument)
	if !wordsID.MatchString(c.param("id")) {
		return i, absent
	}
	i.Instance = &v1alpha1.Instance{}
	if i.record, err = fetch[instanceRecord](ctx, c, "Instance", instanceName(c.param("id")), i.Instance); err == nil && release.Discarded(i.Instance) {
		return i, absent
	}
	return i, err
}

// requestOf gives the request as it was sent.
func (c *call) requestOf(ctx context.Context, i instance) (instanceRequest, error) {
	request := i.record.Request
	stack, err := c.storedValues(ctx, i.Spec.StoredValues)
	if overrides := overridesIn(stack); len(overrides) > 0 {
		request.Overrides = overrides
	}
	return request, err
}

func (c *call) storedValues(ctx context.Context, digest v1alpha1.ContentDigest) (values.Stack, error) {
	if digest == "" {
		return values.Stack{}, nil
	}
	data, err := c.store.Get(ctx, c.Namespace, digest)
	if err != nil {
		return values.Stack{}, err
	}
	return values.Decode(data)
}

type instanceSummary struct {
	ID          string          `json:"id"`
	Request     instanceRequest `json:"request"`
	Namespace   string          `json:"namespace"`
	ReleaseName string          `json:"release-name"`
}

type resourceRef struct {
	GVK  gvk
	Name string
}

type instanceAnswer struct {
	instanceSummary
	Resources []resourceRef `json:"resources" openapi:"notNull"`
	*instanceDetails
}

// instanceDetails are what full=true adds.
type instanceDetails struct {
	Status       state        `json:"status"`
	Hooks        []hookAnswer `json:"hooks"`
	HookProgress string       `json:"hook-progress"`
	hookTimeouts
}

type hookAnswer struct {
	Name     string                `json:"name"`
	Kind     string                `json:"kind"`
	Path     string                `json:"path"`
	Manifest string                `json:"manifest"`
	Events   []releasev1.HookEvent `json:"events"`
}

func (i instance) summary(request instanceRequest) instanceSummary {
	return instanceSummary{ID: i.id(), Request: request, Namespace: i.Spec.RenderAs.Namespace, ReleaseName: i.Spec.RenderAs.ReleaseName}
}

// ownEntries is the inventory without what configs have added, and without what the chart no longer has.
func ownEntries(inst *v1alpha1.Instance) []v1alpha1.InventoryEntry {
	return slices.DeleteFunc(slices.Clone(inst.Status.Inventory), func(entry v1alpha1.InventoryEntry) bool { return entry.FromConfig || entry.Spared })
}

func (i instance) answer(request instanceRequest) instanceAnswer {
	return instanceAnswer{instanceSummary: i.summary(request), Resources: mapped(ownEntries(i.Instance), func(entry v1alpha1.InventoryEntry) resourceRef {
		return resourceRef{gvk{entry.Group, entry.Version, entry.Kind}, entry.Name}
	})}
}

func (c *call) getInstance(ctx context.Context, _ none) (instanceAnswer, error) {
	i, err := c.instance(ctx)
	if err != nil {
		return instanceAnswer{}, as404(err)
	}
	request, err := c.requestOf(ctx, i)
	answer := i.answer(request)
	if err != nil || c.query("full") != "true" {
		return answer, err
	}
	hooks, err := c.hooksOf(ctx, i)
	answer.instanceDetails = &instanceDetails{Status: stateOf(i.Instance), Hooks: hooks, HookProgress: hookProgress(i.Instance, hooks)}
	answer.hookTimeouts, _ = parseTimeouts(request.Overrides) // they were accepted
	return answer, err
}

// hooksOf reads the hooks of the newest revision from its Helm record. That may be yet to come, gone already, or in a region
// that is away, none of which is to cost a caller the instance's state.
func (c *call) hooksOf(ctx context.Context, i instance) ([]hookAnswer, error) {
	revision := i.Status.LastRevision().Number
	if op := i.Status.Operation; op != nil && op.Phase != v1alpha1.PhasePreparing {
		revision = op.Revision
	}
	if revision == 0 {
		return nil, nil
	}
	cluster, err := c.reach(ctx, i.Place().Cluster)
	if away, unavailable := errors.AsType[*fleet.UnavailableError](err); errors.Is(err, errNoDocument) || unavailable && !away.Forbidden {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	stored, err := record.Store{Cluster: cluster, Namespace: i.StorageNamespace(), Name: i.ReleaseName()}.Get(ctx, revision)
	if errors.Is(err, record.ErrMissing) {
		return nil, nil
	}
	if err != nil || len(stored.Hooks) == 0 {
		return nil, remote("Reading the hooks", err)
	}
	return mapped(stored.Hooks, func(h *releasev1.Hook) hookAnswer { return hookAnswer{h.Name, h.Kind, h.Path, h.Manifest, h.Events} }), nil
}

// instances lists those that clients may know of.
//
// k8splugin hides an instance during its pre-install hooks, as its creator may yet be refused. After a restart, or while the
// operator gets nowhere, that creator has lost its answer, and the list is its only way to the id.
func (c *call) instances(ctx context.Context) ([]instance, error) {
	var list v1alpha1.InstanceList
	if err := c.hub.List(ctx, &list, ctrlclient.InNamespace(c.Namespace)); err != nil {
		return nil, err
	}
	restarted := sync.OnceValue(func() time.Time {
		since, _ := c.callers.Operator.OperatorSince(ctx) // it only brings the listing forward
		return since
	})
	var all []instance
	for n := range list.Items {
		inst := &list.Items[n]
		record, found := recordOf[instanceRecord](inst)
		held := inst.Status.ObservedGeneration > 0 && holdOf(inst) != ""
		awaited := stateOf(inst) == preInstall && !inst.Status.Established && !held && restarted().Before(record.Created)
		if found && !awaited && !release.Discarded(inst) {
			all = append(all, instance{inst, record})
		}
	}
	return all, nil
}

func (c *call) listInstances(ctx context.Context, _ none) ([]instanceSummary, error) {
	all, err := c.instances(ctx)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(i instance) bool {
		differs := func(filter, value string) bool { return cmp.Or(c.query(filter), value) != value }
		request := i.record.Request
		return differs("rb-name", request.Name) || differs("rb-version", request.Version) || differs("profile-name", request.Profile)
	})
	summaries := make([]instanceSummary, len(all))
	return summaries, kube.Each(all, func(n int, i instance) error {
		request, err := c.requestOf(ctx, i)
		summaries[n] = i.summary(request)
		if errors.Is(err, content.ErrMissing) {
			// It has gone since it was listed, and must not cost the others their answer.
			return nil
		}
		return err
	})
}
