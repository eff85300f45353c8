package rollout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/content"
)

// A story is a World to which things happen. Its clusters are named 1, 2 and so on.
type story struct {
	*World
	t *testing.T
}

func wavesOf(sizes string) (waves []intstr.IntOrString) {
	for size := range strings.FieldsSeq(sizes) {
		waves = append(waves, intstr.Parse(size))
	}
	return waves
}

func rawJSON(text string) *apiextensionsv1.JSON { return &apiextensionsv1.JSON{Raw: []byte(text)} }

// newStory has version 1 good and ready on every cluster.
func newStory(t *testing.T, clusters int, waves string) *story {
	s := &story{t: t, World: &World{
		Rollout:  &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: "web"}},
		Versions: map[int]*Version{}, Now: time.Now().Add(time.Minute),
	}}
	for range clusters {
		s.join()
	}
	s.offer(1)
	s.ready(s.decide()...)
	s.decide()
	s.Rollout.Spec.Waves = wavesOf(waves)
	return s
}

func (s *story) join() {
	s.Clusters = append(s.Clusters, v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(len(s.Clusters) + 1), Labels: map[string]string{}}})
	s.reach(len(s.Clusters), true)
}

func (s *story) reach(cluster int, reachable bool) {
	condition.Set(&s.Clusters[cluster-1].Status.Conditions, 0, v1alpha1.ConditionReady, reachable, "Checked", "")
}

func (s *story) offer(n int, overrides ...override) {
	v := &Version{Overrides: overrides, Template: v1alpha1.InstanceSpec{Values: rawJSON(fmt.Sprintf(`{"n": %d}`, n))}}
	v.digest = content.NewBlob(jsonOf(v)).Digest
	s.Admit(v)
}

// decide stores a decision, and returns the clusters whose Instances it has written.
func (s *story) decide() (written []int) {
	d := Decide(s.World)
	s.Rollout.Status = d.Status
	for _, step := range d.Steps {
		if inst, ok := step.Object.(*v1alpha1.Instance); ok {
			inst.Generation++
			s.Instances = append(slices.DeleteFunc(s.Instances, func(old v1alpha1.Instance) bool { return old.Name == inst.Name }), *inst)
			written = append(written, slices.IndexFunc(s.Clusters, func(c v1alpha1.Cluster) bool { return c.Name == inst.Spec.Cluster })+1)
		}
	}
	return written
}

// writes checks which clusters the next decision writes to, and that deciding again, as a successor would, writes to none.
func (s *story) writes(want ...int) {
	s.t.Helper()
	if got := s.decide(); !slices.Equal(got, want) {
		s.t.Fatalf("it writes to %v, want %v; it says %q", got, want, s.said())
	}
	if again := s.decide(); len(again) > 0 {
		s.t.Fatalf("deciding again writes to %v", again)
	}
}

func (s *story) said() string {
	ready := readyOf(s.Rollout.Status.Conditions)
	return ready.Reason + ": " + ready.Message
}

func (s *story) says(part string) {
	s.t.Helper()
	if !strings.Contains(s.said(), part) {
		s.t.Fatalf("it says %q, want %q in it", s.said(), part)
	}
}

func (s *story) instance(cluster int) *v1alpha1.Instance {
	return &s.Instances[slices.IndexFunc(s.Instances, func(inst v1alpha1.Instance) bool { return inst.Spec.Cluster == fmt.Sprint(cluster) })]
}

func (s *story) has(cluster, version int) {
	s.t.Helper()
	if got := markOf(s.instance(cluster)).Version; got != version {
		s.t.Fatalf("cluster %d has version %d, want %d", cluster, got, version)
	}
}

func (s *story) ready(clusters ...int) {
	for _, cluster := range clusters {
		inst := s.instance(cluster)
		status := &inst.Status
		status.ObservedGeneration, status.Revision, status.Failure = inst.Generation, len(status.History)+1, nil
		status.History = append(status.History, v1alpha1.Revision{
			Number: status.Revision, Action: v1alpha1.ActionUpgrade, Result: v1alpha1.ResultSucceeded, Time: metav1.NewTime(s.Now),
			Inputs: v1alpha1.Snapshot{Values: content.NewBlob(inst.Spec.Values.Raw).Digest},
		})
		condition.Ready(&status.Conditions, inst.Generation, v1alpha1.ReasonSucceeded, "")
	}
}

func (s *story) refuse(clusters ...int) {
	for _, cluster := range clusters {
		inst := s.instance(cluster)
		cause := v1alpha1.Cause{Reason: v1alpha1.ReasonRenderFailed, Message: strings.Repeat("no ", 300)}
		inst.Status.ObservedGeneration, inst.Status.Failure = inst.Generation, &v1alpha1.Failure{Cause: cause}
		condition.Stalled(&inst.Status.Conditions, inst.Generation, cause.Reason, cause.Message)
	}
}

func (s *story) sicken(cluster int) {
	condition.Reconciling(&s.instance(cluster).Status.Conditions, 0, v1alpha1.ReasonUnhealthy, "crashing")
}
