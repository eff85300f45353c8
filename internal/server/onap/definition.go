package onap

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

const defaultProfile = "default"

// A definitionKey names a definition.
type definitionKey struct {
	Name    string `json:"rb-name"`
	Version string `json:"rb-version"`
}

func (c *call) definitionKey() definitionKey {
	return definitionKey{c.param("rb-name"), c.param("rb-version")}
}

// agree is [agree] for both parts.
func (k *definitionKey) agree(path definitionKey) error {
	return cmp.Or(agree("rb-name", &k.Name, path.Name), agree("rb-version", &k.Version, path.Version))
}

// child names a profile or a template of the definition.
func (k definitionKey) child(name string) string {
	return readable(name+"-"+k.Name, digestOf(k.Name, k.Version, name))
}

func (k definitionKey) labels() ctrlclient.MatchingLabels {
	return ctrlclient.MatchingLabels{definitionLabel: digestOf(k.Name, k.Version)}
}

func (c *call) metaOf(k definitionKey, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.Namespace, Name: name, Labels: k.labels()}
}

type definition struct {
	definitionKey
	ChartName   string            `json:"chart-name"`
	Description string            `json:"description"`
	Labels      map[string]string `json:"labels"`
}

func (*definition) ifEmpty() error { return errEmptyBody }

type definitionRecord struct {
	definition
	// Folder is the one that the stored chart was taken from.
	Folder string `json:"folder,omitempty"`
	// Detected means that nobody gave the chart's name, so that a later upload may have another.
	Detected bool `json:"detected,omitempty"`
}

func (c *call) definition(ctx context.Context, key definitionKey) (*v1alpha1.Bundle, definitionRecord, error) {
	bundle := &v1alpha1.Bundle{}
	record, err := fetch[definitionRecord](ctx, c, "Resource Bundle definition", objectName(key.Name, key.Version), bundle)
	return bundle, record, err
}

func (c *call) createDefinition(ctx context.Context, in definition) (definition, error) {
	if err := require(http.StatusBadRequest, field{"rb-name", in.Name}, field{"rb-version", in.Version}); err != nil {
		return in, err
	}
	bundle, record := &v1alpha1.Bundle{ObjectMeta: c.metaOf(in.definitionKey, objectName(in.Name, in.Version))}, definitionRecord{definition: in}
	if err := setRecord(bundle, record); err != nil {
		return in, err
	}
	if _, _, err := c.definition(ctx, in.definitionKey); !errors.Is(err, errNoDocument) {
		return in, cmp.Or[error](err, existsError("Definition"))
	}
	// The profile comes first, so that a crash leaves no definition without it.
	err := c.storeNewProfile(ctx, profileRecord{profile: profile{definitionKey: in.definitionKey, Profile: defaultProfile}.withDefaults(), HasContent: true})
	if _, exists := errors.AsType[existsError](err); err != nil && !exists {
		return in, err
	}
	return in, c.create(ctx, "Definition", bundle, record)
}

func (c *call) listDefinitions(ctx context.Context, _ none) ([]definition, error) {
	all, err := records[definitionRecord](ctx, c, &v1alpha1.BundleList{})
	if name := c.param("rb-name"); name != "" {
		all = slices.DeleteFunc(all, func(r definitionRecord) bool { return r.Name != name })
	}
	return mapped(all, func(r definitionRecord) definition { return r.definition }), err
}

func (c *call) getDefinition(ctx context.Context, _ none) (definition, error) {
	_, record, err := c.definition(ctx, c.definitionKey())
	return record.definition, err
}

func (c *call) updateDefinition(ctx context.Context, in definition) (out definition, err error) {
	if err := in.agree(c.definitionKey()); err != nil {
		return in, err
	}
	err = persist(func() error {
		bundle, record, err := c.definition(ctx, in.definitionKey)
		if err != nil {
			return err
		}
		out = in
		out.ChartName = cmp.Or(in.ChartName, record.ChartName)
		record.definition, record.Detected = out, record.Detected && out.ChartName == record.ChartName
		return c.update(ctx, bundle, record)
	})
	return out, err
}

func (c *call) deleteDefinition(ctx context.Context, _ none) (none, error) {
	key := c.definitionKey()
	if err := c.remove(ctx, &v1alpha1.Bundle{}, objectName(key.Name, key.Version)); err != nil {
		return none{}, err
	}
	return none{}, c.remove(ctx, &v1alpha1.Profile{}, key.child(defaultProfile))
}

func (c *call) uploadDefinition(ctx context.Context, in upload) (none, error) {
	return none{}, persist(func() error {
		bundle, record, err := c.definition(ctx, c.definitionKey())
		if err != nil {
			return err
		}
		var chart content.Blob
		if record.Folder, chart, err = in.chart(record.ChartName); err != nil {
			return err
		}
		if record.ChartName == "" || record.Detected {
			record.ChartName, record.Detected = record.Folder, true
		}
		bundle.Spec.Chart = v1alpha1.ChartSource{Content: chart.Digest}
		return c.store.Refer(ctx, c.Namespace, []content.Blob{chart}, func() error { return c.update(ctx, bundle, record) })
	})
}

// chart takes the chart from the wanted folder or, if that has none, from the first that has one.
func (u upload) chart(wanted string) (folder string, _ content.Blob, _ error) {
	folders := u.ChartFolders()
	if len(folders) == 0 {
		return "", content.Blob{}, failf("Unable to detect chart name: no top folder of the archive has a Chart.yaml")
	}
	folder = folders[max(slices.Index(folders, wanted), 0)]
	chart, err := u.Chart(folder)
	if err != nil {
		return "", content.Blob{}, failf("Error in file format: %w", err)
	}
	return folder, content.NewBlob(chart.Data), nil
}
