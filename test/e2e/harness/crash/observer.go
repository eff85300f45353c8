package crash

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/release/hook"
	"github.com/davit-io/davit/test/e2e/harness"
)

// volatile matches what differs between any two runs. The first group is kept.
var volatile = []*regexp.Regexp{
	regexp.MustCompile(`()"?\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)"?`),
	regexp.MustCompile(`()[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
	regexp.MustCompile(`(kube-api-access-|nodeName: )\S+`),
	// A copy of Configs has their names, which may have the namespace's.
	regexp.MustCompile(`(\bconfigs: )sha256:\S+`),
	// Operation IDs, and digests with a salt.
	regexp.MustCompile(`(\b(?:id|operation|recordDigest|generated|davit\.io/(?:owner|fence)): )\S+`),
}

// An observer describes one run's objects on one cluster, in words that are the same for every run.
type observer struct {
	t     *testing.T
	env   *harness.Env
	life  *Life
	kinds []schema.GroupVersionKind
	pods  *harness.PodWatch
	store *content.Store
	// prefix tells an edge's objects from the hub's.
	prefix string

	passwords []string
	uids      map[string][]types.UID
}

func newObserver(t *testing.T, e *harness.Env, life *Life, prefix string) *observer {
	o := &observer{t: t, env: e, life: life, pods: e.WatchPods(), store: content.NewStore(e.Client), prefix: prefix, uids: map[string][]types.UID{}}
	lists, err := e.Clientset.Discovery().ServerPreferredNamespacedResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		t.Fatal(err)
	}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if slices.Contains(resource.Verbs, "list") && resource.Kind != "Event" && resource.Kind != "Endpoints" {
				o.kinds = append(o.kinds, schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind))
			}
		}
	}
	return o
}

// list returns the namespace's objects of every kind.
func (o *observer) list() []unstructured.Unstructured {
	var all []unstructured.Unstructured
	for _, kind := range o.kinds {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind)
		// Another test may have deleted its CRD.
		if err := o.env.Client.List(o.t.Context(), &list, client.InNamespace(o.env.Namespace)); err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
			o.t.Fatal(err)
		}
		all = append(all, list.Items...)
	}
	return all
}

func (o *observer) describeObjects(objects []unstructured.Unstructured) map[string]string {
	described := map[string]string{}
	for _, obj := range objects {
		if len(obj.GetOwnerReferences()) > 0 && !isDavits(&obj) || obj.GetLabels()["owner"] == "helm" || obj.GetName() == "kube-root-ca.crt" || o.isKubeconfig(&obj) {
			continue
		}
		if o.isOwnContent(&obj) {
			described["Secret davit-content-*"] += "one that has the namespace's name\n"
			continue
		}
		key := obj.GetKind() + " " + obj.GetName()
		essence := essenceOf(&obj)
		essence["incarnation"] = o.incarnation(key, &obj)
		// Two generated names may come to one key.
		described[o.prefix+o.scrubName(key)] += o.text(essence)
	}
	return described
}

// incarnation numbers the objects that were seen under one name. Each operation's hooks are counted apart:
// one that fails leaves a hook that its rollback replaces, and only a run that is cut in between sees both.
func (o *observer) incarnation(key string, obj *unstructured.Unstructured) int {
	key += " " + hook.OperationOf(obj)
	if !slices.Contains(o.uids[key], obj.GetUID()) {
		o.uids[key] = append(o.uids[key], obj.GetUID())
	}
	return slices.Index(o.uids[key], obj.GetUID()) + 1
}

func isDavits(obj *unstructured.Unstructured) bool {
	return obj.GroupVersionKind().Group == v1alpha1.GroupVersion.Group
}

// isKubeconfig tells the Secret of an edge's Cluster, which leads each operator through a proxy of its own.
func (o *observer) isKubeconfig(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == "Secret" && strings.HasPrefix(obj.GetName(), o.env.Namespace+"-edge-")
}

// isOwnContent tells content that no other run can have.
func (o *observer) isOwnContent(obj *unstructured.Unstructured) bool {
	digest, ok := content.DigestOf(obj)
	if !ok {
		return false
	}
	data, _ := o.store.Get(o.t.Context(), o.env.Namespace, digest) // it may have been collected since it was listed
	return strings.Contains(string(data), o.env.Namespace)
}

func essenceOf(live *unstructured.Unstructured) map[string]any {
	obj := live.DeepCopy()
	var managers []string
	for _, entry := range obj.GetManagedFields() {
		if entry.Subresource == "" && entry.Manager != "kube-controller-manager" {
			managers = append(managers, fmt.Sprint(entry.Manager, " ", entry.Operation))
		}
	}
	slices.Sort(managers)
	obj.Object["managers"] = managers
	obj.SetManagedFields(nil)
	obj.SetResourceVersion("")
	if !isDavits(obj) {
		delete(obj.Object, "status")
	}
	dropEvents(obj.Object["status"])
	if data, ok := obj.Object["data"].(map[string]any); ok && obj.GetKind() == "Secret" {
		for key, value := range data {
			plain, _ := base64.StdEncoding.DecodeString(fmt.Sprint(value)) // the server encoded it
			data[key] = fmt.Sprintf("%q", plain)
		}
	}
	return obj.Object
}

// dropEvents takes the cluster's events out of each cause in a status. Which have arrived, and in what order, is chance.
func dropEvents(value any) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "events")
		for _, field := range value {
			dropEvents(field)
		}
	case []any:
		for _, item := range value {
			dropEvents(item)
		}
	}
}

func (o *observer) describeRecord(record *releasev1.Release) string {
	// Numbered in the manifest's order, whatever the order of the record's fields.
	o.scrub(record.Manifest)
	return o.prefix + o.text(record)
}

func (o *observer) describeStart(start harness.Start) string {
	passwords := o.life.Passwords.FindAllString(start.Pod.Spec.String(), -1)
	return o.prefix + o.scrub(strings.Join(append([]string{cmp.Or(start.Hook, "workload")}, passwords...), " "))
}

func (o *observer) text(value any) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		o.t.Fatal(err)
	}
	return o.scrub(string(text))
}

func (o *observer) scrub(text string) string {
	for _, pattern := range volatile {
		text = pattern.ReplaceAllString(text, "${1}*")
	}
	return o.life.Passwords.ReplaceAllStringFunc(o.scrubName(text), func(password string) string {
		if !slices.Contains(o.passwords, password) {
			o.passwords = append(o.passwords, password)
		}
		return fmt.Sprint("password-", slices.Index(o.passwords, password)+1)
	})
}

// scrubName changes nothing in the observer, so the proxy may call it.
func (o *observer) scrubName(text string) string {
	return o.life.GeneratedNames.ReplaceAllString(strings.ReplaceAll(text, o.env.Namespace, "NAMESPACE"), "${1}*")
}
