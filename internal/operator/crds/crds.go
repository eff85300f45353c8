// Package crds installs davit's CustomResourceDefinitions, which are generated from api/.
package crds

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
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
	"sigs.k8s.io/yaml"
)

//go:embed *.yaml
var files embed.FS

// Install applies the CRDs, and returns once the API server serves them.
func Install(ctx context.Context, config *rest.Config) error {
	client, err := apiextensionsclient.NewForConfig(config)
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "*.yaml")
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, name := range names {
		group.Go(func() error { return install(ctx, client, name) })
	}
	return group.Wait()
}

func install(ctx context.Context, client *apiextensionsclient.ApiextensionsV1Client, file string) error {
	text, err := files.ReadFile(file)
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return err
	}
	if err := write(ctx, client.CustomResourceDefinitions(), &crd, text); err != nil {
		return fmt.Errorf("installing CRD %s: %w", crd.Name, err)
	}
	// Discovery follows Established by a moment, and it is what clients go by.
	apis := discovery.NewDiscoveryClient(client.RESTClient())
	err = wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		return served(apis, &crd), nil
	})
	if err != nil {
		return fmt.Errorf("CRD %s is not served a minute after it was installed: %w", crd.Name, err)
	}
	return nil
}

// write leaves a CRD alone that is current, so that an operator that starts changes nothing.
func write(ctx context.Context, crds apiextensionsclient.CustomResourceDefinitionInterface, crd *apiextensionsv1.CustomResourceDefinition, text []byte) error {
	live, err := crds.Get(ctx, crd.Name, metav1.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	if err == nil && equality.Semantic.DeepEqual(live.Spec, crd.Spec) {
		return nil
	}
	_, err = crds.Patch(ctx, crd.Name, types.ApplyPatchType, text, metav1.PatchOptions{FieldManager: "davit", Force: new(true)})
	return err
}

func served(apis discovery.DiscoveryInterface, crd *apiextensionsv1.CustomResourceDefinition) bool {
	// An error may be about another group, and leaves this one in the result.
	_, lists, _ := apis.ServerGroupsAndResources()
	for _, list := range lists {
		if list.GroupVersion != crd.Spec.Group+"/"+crd.Spec.Versions[0].Name {
			continue
		}
		for _, resource := range list.APIResources {
			if resource.Name == crd.Spec.Names.Plural {
				return true
			}
		}
	}
	return false
}
