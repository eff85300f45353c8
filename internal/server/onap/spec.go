package onap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube/apply"
)

const (
	maxReleaseName = 53
	// applyLimit is how long objects are tried that a cluster cannot take yet. The caller waits meanwhile, and the SDK for a minute at most.
	applyLimit = 30 * time.Second
)

func checkReleaseName(name string) error {
	if len(name) > maxReleaseName || len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%.80q is no release name: use at most %d lower-case letters, digits and '-', with a letter or digit at each end", name, maxReleaseName)
	}
	return nil
}

func checkNamespace(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("the profile's namespace %.80q is no valid one: use at most 63 lower-case letters, digits and '-', with a letter or digit at each end", name)
	}
	return nil
}

func renderFailure(cause error) error { return failf("Error resolving helm charts: %w", cause) }

// inputs are what a request names, as it is now. The Instance gets copies, so that later uploads and deletions leave it alone.
type inputs struct {
	request                instanceRequest
	releaseName, namespace string
	cluster                string
	timeouts               hookTimeouts
	profile                *v1alpha1.Profile
	chart, profileCopy     content.Blob
	values                 content.Blob
}

func (c *call) resolve(ctx context.Context, id string, request instanceRequest) (*inputs, error) {
	timeouts, err := parseTimeouts(request.Overrides)
	if err != nil {
		return nil, err
	}
	if _, empty := request.Overrides[""]; empty {
		return nil, badRequest("override-values has an empty key")
	}
	obj, adaptation, err := c.profile(ctx, request.definitionKey, request.Profile)
	if err != nil {
		return nil, failf("Unable to find Profile to create instance: %w", err)
	}
	stack := overrideStack(id, request.Overrides)
	in := &inputs{
		request: request, releaseName: cmp.Or(request.ReleaseName, adaptation.ReleaseName), namespace: adaptation.Namespace,
		cluster: c.clusterName(request.Region), timeouts: timeouts, profile: obj, values: content.NewBlob(stack.Encode()),
	}
	if err := cmp.Or(checkReleaseName(in.releaseName), checkNamespace(in.namespace), c.loadContent(ctx, in, adaptation)); err != nil {
		return nil, renderFailure(err)
	}
	_, err = c.reach(ctx, in.cluster)
	return in, err
}

func (c *call) loadContent(ctx context.Context, in *inputs, adaptation profileRecord) error {
	bundle, owner, err := c.definition(ctx, in.request.definitionKey)
	switch {
	case err != nil:
		return err
	case bundle.Spec.Chart.Content == "":
		return errors.New("the definition has no content: upload its chart")
	case owner.ChartName != owner.Folder:
		return fmt.Errorf("the definition's chart-name is %q, but its chart was in the folder %q: change the name, or upload the content again", owner.ChartName, owner.Folder)
	case !adaptation.HasContent:
		return errors.New("the profile has no content: upload it")
	case adaptation.Fault != "":
		return errors.New("the profile's content is faulty: " + adaptation.Fault)
	}
	in.chart.Digest = bundle.Spec.Chart.Content
	if in.chart.Data, err = c.store.Get(ctx, c.Namespace, in.chart.Digest); err != nil {
		return err
	}
	if err := checkOverlays(adaptation, in.profile.Spec.Files, owner.Folder, in.chart.Data); err != nil {
		return err
	}
	in.profileCopy, err = c.client.Engine().Inputs.CopyProfile(ctx, in.profile, nil)
	return err
}

func (in *inputs) blobs() []content.Blob { return []content.Blob{in.chart, in.profileCopy, in.values} }

// newInstance has the options that make the engine behave as k8splugin's clients expect.
func (c *call) newInstance(id string, in *inputs) (instance, error) {
	name := instanceName(id)
	i := instance{record: instanceRecord{Created: time.Now()}, Instance: &v1alpha1.Instance{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: name, Finalizers: []string{v1alpha1.Finalizer}},
		Spec: v1alpha1.InstanceSpec{
			// Instances may share a release name, so Helm knows each by one of its own.
			ReleaseName: readable(in.releaseName, name), Cluster: in.cluster, TargetNamespace: in.namespace,
			PostRender: &v1alpha1.PostRender{TrackingLabel: v1alpha1.Label{Key: c.Label, Value: id}, Tidy: true},
			Wait:       v1alpha1.WaitNone, FailedInstall: v1alpha1.FailedInstallRemove, RollbackOnFailure: v1alpha1.RollbackNever,
			ShareCRDs: true, SkipDeletionWait: true, Timeouts: v1alpha1.Timeouts{Apply: &metav1.Duration{Duration: applyLimit}},
		},
	}}
	return i, in.writeTo(&i)
}

func (in *inputs) writeTo(i *instance) error {
	spec := &i.Spec
	spec.Chart, spec.Bundle, spec.RollbackTo = &v1alpha1.ChartSource{Content: in.chart.Digest}, "", 0
	spec.Profile, spec.Pinned.Profile, spec.ExtraKinds = in.profile.Name, in.profileCopy.Digest, in.profile.Spec.ExtraKinds
	spec.StoredValues, spec.Hooks = in.values.Digest, in.timeouts.policy()
	spec.RenderAs = v1alpha1.RenderAs{ReleaseName: in.releaseName, Namespace: in.namespace}
	i.Labels = apply.With(i.Labels, in.request.labels())
	if i.record.Request = in.request; in.request.Overrides != nil {
		i.record.Request.Overrides = map[string]string{}
	}
	return setRecord(i, i.record)
}

// inForce reports whether an instance is done with these very inputs. request is the one that it has.
func (in *inputs) inForce(i instance, request instanceRequest) bool {
	wanted, deployed := in.request, i.Status.Deployed().Inputs
	return stateOf(i.Instance) == done && i.Status.Divergence == nil && deployed.StoredValues == i.Spec.StoredValues &&
		request.definitionKey == wanted.definitionKey && request.Profile == wanted.Profile && request.Region == wanted.Region &&
		maps.Equal(request.Labels, wanted.Labels) && maps.Equal(request.Overrides, wanted.Overrides) &&
		deployed.Chart == in.chart.Digest && deployed.Profile == in.profileCopy.Digest && deployed.RenderAs.Namespace == in.namespace
}

// placeAt consents to a move. k8splugin moves neither data nor waits for readiness.
func placeAt(spec *v1alpha1.InstanceSpec, cluster, namespace string) {
	spec.Cluster, spec.TargetNamespace = cluster, namespace
	spec.AllowMove = &v1alpha1.MoveConsent{Cluster: cluster, Namespace: namespace, WithoutData: true, WithoutWaiting: true}
}
