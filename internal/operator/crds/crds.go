// Package crds installs davit's CustomResourceDefinitions, which are generated from api/.
package crds

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/operator/version"
)

//go:embed *.yaml
var files embed.FS

// A definition is a CRD as the API server stores it.
type definition struct {
	crd apiextensionsv1.CustomResourceDefinition
}

var definitions = sync.OnceValues(func() ([]definition, error) {
	names, err := fs.Glob(files, "*.yaml")
	if err != nil {
		return nil, err
	}
	all := make([]definition, len(names))
	for i, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if err := yaml.Unmarshal(text, &all[i].crd); err != nil {
			return nil, err
		}
		all[i].addOlderVersion()
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&all[i].crd)
	}
	return all, nil
})

// All returns every module's CRDs, as they are installed.
func All() (crds []*apiextensionsv1.CustomResourceDefinition, err error) {
	all, err := definitions()
	for _, d := range all {
		crds = append(crds, d.crd.DeepCopy())
	}
	return crds, err
}

// addOlderVersion serves the services' older version with the same schema. With any other, a write through it would drop the journal.
func (d *definition) addOlderVersion() {
	spec := &d.crd.Spec
	if spec.Group != services.GroupVersion.Group {
		return
	}
	older := spec.Versions[0].DeepCopy()
	older.Name, older.Storage = services.OlderVersion, false
	spec.Versions = append(spec.Versions, *older)
}

// Install applies the CRDs of davit's own group, and returns once the API server serves them.
func Install(ctx context.Context, config *rest.Config) error {
	return InstallGroups(ctx, config, v1alpha1.GroupVersion.Group)
}

// group is the CRD's API group or, if only a module installs it, its own name.
func (d *definition) group() string {
	if d.crd.Name == v1alpha1.TopologyCRD {
		return d.crd.Name
	}
	return d.crd.Spec.Group
}

// InstallGroups is Install for any API groups, such as those of the modules that are enabled. [v1alpha1.TopologyCRD] counts as a group of its own.
func InstallGroups(ctx context.Context, config *rest.Config, groups ...string) error {
	return Installer{Version: version.Own(), Groups: groups}.Install(ctx, config)
}

// An Installer installs the CRDs of one version of davit.
type Installer struct {
	Version version.Version
	// Groups are those of [InstallGroups].
	Groups []string
	// AllowNewer accepts a newer davit's CRDs, whatever fields they have.
	AllowNewer bool
}

func (in Installer) prepare(config *rest.Config) (*apiextensionsclient.ApiextensionsV1Client, []definition, error) {
	client, err := apiextensionsclient.NewForConfig(config)
	if err != nil {
		return nil, nil, err
	}
	all, err := definitions()
	return client, slices.DeleteFunc(slices.Clone(all), func(d definition) bool { return !slices.Contains(in.Groups, d.group()) }), err
}

// Install upgrades the CRDs and never downgrades one. It returns once the API server serves them, or fails as [Installer.Check] does.
func (in Installer) Install(ctx context.Context, config *rest.Config) error {
	client, all, err := in.prepare(config)
	if err != nil {
		return err
	}
	writes, writing := errgroup.WithContext(ctx)
	for _, d := range all {
		writes.Go(func() error {
			return retry.OnError(retry.DefaultRetry, kube.IsRace, func() error { return in.write(writing, client.CustomResourceDefinitions(), d) })
		})
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	// Discovery follows Established by a moment, and it is what clients go by.
	apis := discovery.NewDiscoveryClient(client.RESTClient())
	var missing int
	err = wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		// An error may be about another group, and leaves ours in the result.
		_, lists, _ := apis.ServerGroupsAndResources()
		missing = slices.IndexFunc(all, func(d definition) bool { return !d.servedIn(lists) })
		return missing < 0, nil
	})
	if err != nil {
		return fmt.Errorf("CRD %s is not served a minute after it was installed: %w", all[missing].crd.Name, err)
	}
	return nil
}

// write leaves a CRD alone that is current, so that an operator that starts changes nothing.
func (in Installer) write(ctx context.Context, crds apiextensionsclient.CustomResourceDefinitionInterface, d definition) error {
	// With the resourceVersion, the apply fails if a newer davit has written since the read.
	meta := d.crd.ObjectMeta.DeepCopy()
	switch live, err := crds.Get(ctx, d.crd.Name, metav1.GetOptions{}); {
	case apierrors.IsNotFound(err):
		meta.ResourceVersion = apply.Absent
	case err != nil:
		return fmt.Errorf("reading CRD %s: %w", d.crd.Name, err)
	case in.Version.Writes(live, equality.Semantic.DeepEqual(live.Spec, d.crd.Spec)):
		meta.ResourceVersion = live.ResourceVersion
	default:
		return in.fits(d, live)
	}
	in.Version.Mark(meta)
	// The default strategy would be invalid beside a webhook that the operator which davit replaces has set.
	d.crd.Spec.Conversion = nil
	text, err := json.Marshal(map[string]any{"apiVersion": d.crd.APIVersion, "kind": d.crd.Kind, "metadata": meta, "spec": d.crd.Spec})
	if err != nil {
		return err
	}
	if _, err := crds.Patch(ctx, d.crd.Name, types.ApplyPatchType, text, metav1.PatchOptions{FieldManager: "davit", Force: new(true)}); err != nil {
		return fmt.Errorf("installing CRD %s: %w", d.crd.Name, err)
	}
	return nil
}

func (d *definition) servedIn(lists []*metav1.APIResourceList) bool {
	spec := d.crd.Spec
	return slices.ContainsFunc(lists, func(list *metav1.APIResourceList) bool {
		return list.GroupVersion == spec.Group+"/"+spec.Versions[0].Name &&
			slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == spec.Names.Plural })
	})
}
