package soak

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/test/soak/observer"
)

// A release is one of the soak's chart, as the observer sees it on a cluster.
type release struct {
	name string
	at   *site
}

// act names one of its hooks. Those of installs and upgrades go by their token, and the others have "any".
func (r release) act(hook, token string) observer.Act {
	return observer.Act{Cluster: r.at.name, Name: r.name + "/" + hook + "/" + token}
}

func (r release) deployHooks(token string) []observer.Act {
	return []observer.Act{r.act("migrate", token), r.act("smoke", token)}
}

// objects leaves out what the cluster's controllers make, and the hub's own kinds.
func (r release) objects() []string {
	return slices.DeleteFunc(r.at.seen.Names(func(object client.Object) bool {
		return object.GetNamespace() == home && strings.HasPrefix(object.GetName(), r.name) && metav1.GetControllerOf(object) == nil
	}), func(name string) bool {
		kind, _, _ := strings.Cut(name, " ")
		return !slices.Contains([]string{"ConfigMap", "Secret", "Deployment", "Job", "Pod", "PersistentVolumeClaim"}, kind)
	})
}

// records counts Helm's by their status.
func (r release) records() map[string]int {
	counts := map[string]int{}
	for _, record := range observer.List(r.at.seen, func(s *corev1.Secret) bool { return s.Labels["owner"] == "helm" && s.Labels["name"] == r.name }) {
		counts[record.Labels["status"]]++
	}
	return counts
}

func (r release) password() string {
	if secret := observer.Find[*corev1.Secret](r.at.seen, home, r.name); secret != nil {
		return string(secret.Data["password"])
	}
	return ""
}

// A state is what a release should be.
type state struct {
	token, colour string
	// password is empty if any will do.
	password string
	// claim is the one that a failed upgrade has made, which only a change that a user asks for may delete.
	claim bool
}

// is complains of each difference, be it only one object too many.
func (r release) is(want state) error {
	names := []string{"ConfigMap %s", "ConfigMap %s-" + want.token, "Deployment %s", "PersistentVolumeClaim %s-data", "Secret %s"}
	for i := range names {
		names[i] = fmt.Sprintf(names[i], home+"/"+r.name)
	}
	if !want.claim {
		names = slices.Delete(names, 3, 4)
	}
	settings, workload := observer.Find[*corev1.ConfigMap](r.at.seen, home, r.name), observer.Find[*appsv1.Deployment](r.at.seen, home, r.name)
	if settings == nil || workload == nil {
		return fmt.Errorf("it has only %v on %s", r.objects(), r.at.name)
	}
	records := r.records()
	delete(records, "superseded")
	delete(records, "failed")
	return errors.Join(
		expect("the objects on "+r.at.name, r.objects(), names),
		expect("the settings", settings.Data, map[string]string{"token": want.token, "colour": want.colour}),
		expect("the image", workload.Spec.Template.Spec.Containers[0].Image, want.token),
		expect("whether the password is the one first rendered", want.password == "" || r.password() == want.password, true),
		expect("the records that are not past", records, map[string]int{"deployed": 1}),
	)
}

func (r release) isGone() error {
	return errors.Join(expect("what is left on "+r.at.name, r.objects(), nil), expect("the records left there", len(r.records()), 0))
}

// values are the chart's. What is left out has its default.
type values struct {
	Token  string `json:"token,omitempty"`
	Colour string `json:"colour,omitempty"`
	Bad    bool   `json:"bad,omitempty"`
	Clash  bool   `json:"clash,omitempty"`
	Undo   *bool  `json:"undo,omitempty"`
}

func (v values) json() *apiextensionsv1.JSON {
	raw, _ := json.Marshal(v) // strings and booleans always encode
	return &apiextensionsv1.JSON{Raw: raw}
}
