package onap

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/kube/kubeconfig"
	"github.com/davit-io/davit/internal/server"
)

type connection struct {
	Region     string `json:"cloud-region"`
	Owner      string `json:"cloud-owner"`
	Kubeconfig string `json:"kubeconfig"`
	Others     struct {
		Records []map[string]string `json:"connectivity-records"`
	} `json:"other-connectivity-list"`
}

func (*connection) ifEmpty() error { return errEmptyBody }

// A connectionForm is the multipart form that adds a region.
type connectionForm struct {
	metadata connection
	file     []byte
}

func (f *connectionForm) read(contentType string, body []byte) error {
	parsed := &http.Request{Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(bytes.NewReader(body))}
	if err := parsed.ParseMultipartForm(2 * maxForm); err != nil {
		return server.WithStatus(http.StatusUnprocessableEntity, err)
	}
	if err := decode([]byte(parsed.PostFormValue("metadata")), &f.metadata); err != nil {
		return err
	}
	if err := require(http.StatusBadRequest, field{"cloud-region", f.metadata.Region}, field{"cloud-owner", f.metadata.Owner}); err != nil {
		return err
	}
	file, _, err := parsed.FormFile("file")
	if err != nil {
		return server.Refuse(http.StatusUnprocessableEntity, "Unable to process file: %w", err)
	}
	f.file, err = io.ReadAll(file)
	return err
}

// clusterName is that of a region's Cluster. Clusters are in no namespace, so it tells the API's namespace from others.
func (c *call) clusterName(region string) string {
	return readable(region, digestOf(c.Namespace, region))
}

func (c *call) createConnection(ctx context.Context, form connectionForm) (connection, error) {
	if needed := kubeconfig.Needs(form.file); needed != "" {
		return connection{}, badRequest("The kubeconfig has %s, and may name no file or program of the server: `kubectl config view --minify --flatten` puts files inline", needed)
	}
	record, name := form.metadata, c.clusterName(form.metadata.Region)
	record.Kubeconfig = ""
	cluster := &v1alpha1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       v1alpha1.ClusterSpec{Kubeconfig: v1alpha1.KubeconfigRef{Namespace: c.Namespace, Name: name + "-" + strings.ToLower(rand.Text()[:8])}},
	}
	// The Secret comes second, and makes the region exist. So no crash leaves credentials without an owner, and a repeat completes the pair.
	err := c.create(ctx, "Connection", cluster, record)
	if _, exists := errors.AsType[existsError](err); exists {
		cluster, err = c.unfinishedCluster(ctx, name, record)
	}
	if err != nil {
		return record, err
	}
	err = c.hub.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: cluster.Spec.Kubeconfig.Name, OwnerReferences: []metav1.OwnerReference{ownerReference(cluster, "Cluster")}},
		Data:       map[string][]byte{v1alpha1.DefaultKubeconfigKey: form.file},
	})
	if apierrors.IsAlreadyExists(err) {
		err = existsError("Connection")
	}
	record.Kubeconfig = base64.StdEncoding.EncodeToString(form.file)
	return record, err
}

// unfinishedCluster takes up a Cluster that has no Secret.
func (c *call) unfinishedCluster(ctx context.Context, name string, record connection) (cluster *v1alpha1.Cluster, err error) {
	err = persist(func() (err error) {
		if cluster, _, err = c.connection(ctx, name); !errors.Is(err, errNoDocument) || cluster.UID == "" {
			return cmp.Or[error](err, existsError("Connection"))
		}
		return c.update(ctx, cluster, record)
	})
	return cluster, err
}

func (c *call) connection(ctx context.Context, name string) (*v1alpha1.Cluster, connection, error) {
	cluster, secret := &v1alpha1.Cluster{}, &corev1.Secret{}
	record, err := fetch[connection](ctx, c, "Connection", name, cluster)
	if err != nil {
		return cluster, record, err
	}
	ref := cluster.Spec.Kubeconfig
	if err = c.hub.Get(ctx, client.Key{Namespace: ref.Namespace, Name: ref.Name}, secret); apierrors.IsNotFound(err) {
		err = failf("Get Connection: %w", errNoDocument)
	}
	record.Kubeconfig = base64.StdEncoding.EncodeToString(secret.Data[cmp.Or(ref.Key, v1alpha1.DefaultKubeconfigKey)])
	return cluster, record, err
}

func ownerReference(owner metav1.Object, kind string) metav1.OwnerReference {
	return metav1.OwnerReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: owner.GetName(), UID: owner.GetUID()}
}

func (c *call) getConnection(ctx context.Context, _ none) (connection, error) {
	_, record, err := c.connection(ctx, c.clusterName(c.param("cloud-region")))
	return record, as404(err)
}

func (c *call) deleteConnection(ctx context.Context, _ none) (none, error) {
	var cluster v1alpha1.Cluster
	if _, err := fetch[connection](ctx, c, "Connection", c.clusterName(c.param("cloud-region")), &cluster); errors.Is(err, errNoDocument) {
		return none{}, nil
	} else if err != nil {
		return none{}, err
	}
	if err := c.hub.Delete(ctx, &cluster, ctrlclient.Preconditions{UID: &cluster.UID}); ctrlclient.IgnoreNotFound(err) != nil {
		return none{}, err
	}
	c.client.Engine().Fleet.Drop(cluster.Name)
	if ref := cluster.Spec.Kubeconfig; ref.Namespace == c.Namespace && strings.HasPrefix(ref.Name, cluster.Name+"-") {
		return none{}, c.remove(ctx, &corev1.Secret{}, ref.Name)
	}
	return none{}, nil
}

// reach connects to a Cluster, if the caller may read its kubeconfig. A change asks first, so that it is not left waiting for a region that is down.
func (c *call) reach(ctx context.Context, cluster string) (*kube.Cluster, error) {
	target, err := c.client.Engine().Fleet.Reach(ctx, fleet.Access{Place: v1alpha1.Place{Cluster: cluster}})
	switch away, unavailable := errors.AsType[*fleet.UnavailableError](err); {
	case err == nil:
		return target.Cluster, nil
	case unavailable && away.Reason == v1alpha1.ReasonClusterMissing:
		err = failf("Get Connection: %w", errNoDocument)
	case unavailable && away.Forbidden:
		err = server.WithStatus(http.StatusForbidden, err)
	}
	return nil, failf("Getting CloudRegion Information: %w", err)
}
