package access

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

const (
	// ClusterIDSecret has the cluster's id, where SAP's operator keeps it too.
	ClusterIDSecret = "sap-btp-operator-clusterid"
	// ClusterIDKey is its key.
	ClusterIDKey = "INITIAL_CLUSTER_ID"

	// SettingsName is that of the ConfigMap in which they are published.
	SettingsName = "davit.services"
	settingsKey  = "settings"
)

// Settings are the operator's. They hold no secret, and are published for the command line.
type Settings struct {
	// ClusterID marks what this cluster has made.
	ClusterID string `json:"clusterID"`
	// ReleaseNamespace has the credentials of the whole cluster, and ManagementNamespace those of single namespaces and those that are named.
	ReleaseNamespace    string `json:"releaseNamespace"`
	ManagementNamespace string `json:"managementNamespace"`
	// NoNamespaceSecrets ignores credentials in an instance's own namespace.
	NoNamespaceSecrets bool `json:"noNamespaceSecrets,omitempty"`
	// RestrictCredentials and RestrictBindings demand the annotation that allows namespaces.
	RestrictCredentials bool   `json:"restrictCredentials,omitempty"`
	RestrictBindings    bool   `json:"restrictBindings,omitempty"`
	CABundle            string `json:"caBundle,omitempty"`
	// Timeout limits one request. Zero leaves it to each client.
	Timeout time.Duration `json:"-"`
}

func (s Settings) withDefaults() Settings {
	s.ReleaseNamespace = cmp.Or(s.ReleaseNamespace, v1alpha1.LeaseNamespace)
	s.ManagementNamespace = cmp.Or(s.ManagementNamespace, s.ReleaseNamespace)
	return s
}

// Establish completes the settings of an operator that starts, and publishes them.
func (s Settings) Establish(ctx context.Context, hub client.Client) (Settings, error) {
	s = s.withDefaults()
	err := retry.OnError(retry.DefaultBackoff, kube.IsRace, func() (err error) {
		if s.ClusterID, err = s.keepClusterID(ctx, hub); err != nil {
			return err
		}
		published := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.LeaseNamespace, Name: SettingsName}}
		_, err = controllerutil.CreateOrUpdate(ctx, hub, published, func() error {
			text, err := json.Marshal(s)
			published.Data = map[string]string{settingsKey: string(text)}
			return err
		})
		return err
	})
	return s, err
}

// keepClusterID returns the id of the first start. Under another, nothing that exists would be found, and all of it made again.
func (s Settings) keepClusterID(ctx context.Context, hub client.Client) (string, error) {
	key, kept := client.ObjectKey{Namespace: s.ReleaseNamespace, Name: ClusterIDSecret}, &corev1.Secret{}
	if err := hub.Get(ctx, key, kept); client.IgnoreNotFound(err) != nil {
		return s.ClusterID, fmt.Errorf("reading the cluster's id: %w", err)
	}
	if first := text(kept, ClusterIDKey); first != "" {
		if cmp.Or(s.ClusterID, first) != first {
			return "", fmt.Errorf("the cluster's id is given as %s, but was %s, by which its services are found: give that, or none. To change it all the same, delete the Secret %s", s.ClusterID, first, key)
		}
		return first, nil
	}
	id := s.ClusterID
	if id == "" {
		system := &corev1.Namespace{}
		if err := hub.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, system); err != nil {
			return "", fmt.Errorf("making an id for the cluster: %w", err)
		}
		id = string(system.UID)
	}
	kept.Namespace, kept.Name, kept.StringData = key.Namespace, key.Name, map[string]string{ClusterIDKey: id}
	var err error
	if kept.UID == "" {
		err = hub.Create(ctx, kept)
	} else {
		err = hub.Update(ctx, kept)
	}
	if err != nil {
		return s.ClusterID, fmt.Errorf("keeping the cluster's id in Secret %s: %w", key, err)
	}
	return id, nil
}

// Published reads the operator's settings. Someone who may not gets the defaults, with no ClusterID.
func Published(ctx context.Context, hub client.Reader) (Settings, error) {
	var (
		s         Settings
		published corev1.ConfigMap
	)
	err := hub.Get(ctx, client.ObjectKey{Namespace: v1alpha1.LeaseNamespace, Name: SettingsName}, &published)
	if err == nil {
		err = json.Unmarshal([]byte(published.Data[settingsKey]), &s)
	}
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		return s, fmt.Errorf("reading the operator's settings for services: %w", err)
	}
	return s.withDefaults(), nil
}
