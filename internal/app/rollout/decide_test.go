package rollout

import (
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Each story begins with version 1 on four clusters, the waves 1 and 75%, and version 2 just made.
func TestDecide(t *testing.T) {
	hour := &metav1.Duration{Duration: time.Hour}
	for name, tell := range map[string]func(*story){
		"each wave waits for the one before, and a last takes the rest": func(s *story) {
			s.writes(1)
			s.ready(1)
			s.writes(2, 3)
			s.ready(2)
			s.writes()
			s.ready(3)
			s.writes(4)
			s.ready(4)
			s.writes()
			s.says("Succeeded: version 2 is on 4 of 4")
		},
		"a label orders the turns": func(s *story) {
			s.Rollout.Spec.OrderBy, s.Clusters[3].Labels["ring"], s.Clusters[2].Labels["ring"] = "ring", "2", "10"
			s.writes(4)
			s.ready(4)
			s.writes(3, 1)
		},
		"a soak starts again if an Instance lapsed unseen": func(s *story) {
			s.Rollout.Spec.Soak = hour
			s.writes(1)
			s.ready(1)
			s.writes()
			if wake := Decide(s.World).Wake; wake.Sub(s.Now).Round(time.Second) != time.Hour {
				s.t.Errorf("it wakes after %s", wake.Sub(s.Now))
			}
			s.Now = s.Now.Add(time.Hour)
			meta.FindStatusCondition(s.instance(1).Status.Conditions, v1alpha1.ConditionReady).LastTransitionTime.Time = s.Now.Add(-time.Minute)
			s.writes()
			s.Now = s.Now.Add(time.Hour)
			s.writes(2, 3)
		},
		"a failure within the budget calls for another canary": func(s *story) {
			s.Rollout.Spec.MaxFailures = new(intstr.FromInt32(1))
			s.writes(1)
			s.refuse(1)
			s.writes(2, 1)
			s.has(1, 1)
			s.refuse(2)
			s.writes(2)
			s.ready(1, 2)
			s.writes()
			s.says("halted, as 2 of 4 clusters failed")
		},
		"a version that fails everywhere is not good, whatever the budget": func(s *story) {
			s.Rollout.Spec.Waves, s.Rollout.Spec.MaxFailures = nil, new(intstr.FromString("100%"))
			s.refuse(s.decide()...)
			s.ready(s.decide()...)
			s.writes()
			s.says("halted")
		},
		"an earlier wave that sickens halts a later one, and is replayed": func(s *story) {
			s.writes(1)
			s.ready(1)
			s.writes(2, 3)
			s.sicken(1)
			s.ready(2, 3)
			s.writes(1)
			if inst := s.instance(1); inst.Spec.RollbackTo != 1 || inst.Annotations[v1alpha1.UnaskedAnnotation] != "3" {
				s.t.Errorf("it rolls back to %d, with %v", inst.Spec.RollbackTo, inst.Annotations)
			}
			s.has(2, 2)
		},
		"a sick cluster that has migrated stays": func(s *story) {
			s.writes(1)
			s.ready(1)
			s.instance(1).Status.History[1].Migrated = true
			s.sicken(1)
			s.writes()
			s.says("it was not put back, as a pre-upgrade hook")
			s.instance(1).Spec.RollbackOnFailure = v1alpha1.RollbackAlways
			s.writes(1)
		},
		"pods that nothing waited for have time to start": func(s *story) {
			s.writes(1)
			s.ready(1)
			s.instance(1).Spec.Wait = v1alpha1.WaitNone
			s.sicken(1)
			s.writes()
			s.Now = s.Now.Add(v1alpha1.DefaultTimeout)
			s.writes(1)
		},
		"taking the failed cluster away ends no halt": func(s *story) {
			s.refuse(s.decide()...)
			s.ready(s.decide()...)
			s.Clusters[0].DeletionTimestamp = new(metav1.Now())
			s.decide()
			s.says("halted")
			s.has(2, 1)
		},
		"a mended version goes first to those that have the bad one": func(s *story) {
			s.reach(1, false)
			s.writes(2)
			s.reach(1, true)
			s.offer(3)
			s.writes(2)
		},
		"the good inputs again take the version back at once": func(s *story) {
			s.ready(s.decide()...)
			s.ready(s.decide()...)
			s.Rollout.Spec.Paused = true
			s.offer(1)
			s.writes(1, 2, 3)
		},
		"a pause holds the wave, but not a cluster that joins": func(s *story) {
			s.ready(s.decide()...)
			s.Rollout.Spec.Paused = true
			s.join()
			s.writes(5)
			s.has(5, 1)
		},
		"a frozen cluster lets another go first, and the last wave waits for it": func(s *story) {
			s.Clusters[0].Labels["shop"] = "open"
			s.Rollout.Spec.Freezes = []v1alpha1.Freeze{{Selector: &metav1.LabelSelector{MatchLabels: s.Clusters[0].Labels}, Until: new(metav1.NewTime(s.Now.Add(time.Hour)))}}
			s.writes(2)
			s.ready(2)
			s.ready(s.decide()...)
			s.writes()
			s.says("wave 3 of 3: frozen until")
			s.Now = Decide(s.World).Wake
			s.writes(1)
		},
		"a few clusters do not vouch for many that are away": func(s *story) {
			s.reach(3, false)
			s.reach(4, false)
			s.ready(s.decide()...)
			s.ready(s.decide()...)
			s.writes()
			s.says("wave 2 of 3: waiting for 3 and 1 more")
		},
		"the canary is a cluster that the version changes": func(s *story) {
			s.Clusters[2].Labels["size"] = "large"
			s.offer(1, override{RolloutOverride: v1alpha1.RolloutOverride{Selector: metav1.LabelSelector{MatchLabels: s.Clusters[2].Labels}, Values: rawJSON(`{"n": 9}`)}})
			s.reach(3, false)
			s.writes()
			s.says("waiting for 3")
			s.reach(3, true)
			s.writes(3)
			s.ready(3)
			s.writes(1, 2)
		},
		"a Cluster that is being deleted keeps its release, whatever the policy": func(s *story) {
			s.Rollout.Spec.LeavePolicy, s.Clusters[3].DeletionTimestamp = v1alpha1.DeletionDelete, new(metav1.Now())
			s.decide()
			if got := s.instance(4).Spec.DeletionPolicy; got != v1alpha1.DeletionOrphan {
				s.t.Errorf("its Instance goes by the policy %q", got)
			}
		},
		"a deleted Instance is made again once its Configs are gone": func(s *story) {
			s.writes(1)
			old := v1alpha1.Config{Spec: v1alpha1.ConfigSpec{Instance: s.instance(4).Name}, Status: v1alpha1.ConfigStatus{InstanceUID: "old"}}
			mark{}.putOn(&old.ObjectMeta, s.Rollout)
			s.Configs = append(s.Configs, old)
			s.Instances = slices.DeleteFunc(s.Instances, func(inst v1alpha1.Instance) bool { return inst.Name == old.Spec.Instance })
			s.writes()
			s.Configs = nil
			s.writes(4)
		},
		"an invalid spec leaves no Instance suspended": func(s *story) {
			s.writes(1)
			staged := markOf(s.instance(1))
			staged.Staging, s.instance(1).Spec.Suspend = true, true
			staged.putOn(&s.instance(1).ObjectMeta, s.Rollout)
			s.Rollout.Spec.Selector.MatchLabels = map[string]string{"not a key": ""}
			if steps := FollowUps(s.World); len(steps) != 1 || steps[0].Object.(*v1alpha1.Instance).Spec.Suspend {
				s.t.Errorf("the steps are %v", steps)
			}
		},
		"a Cluster that is not checked yet is not passed over": func(s *story) {
			s.Clusters[0].Status.Conditions = nil
			s.writes()
		},
		"an Instance that someone has suspended is left alone": func(s *story) {
			s.Rollout.Spec.Waves, s.instance(2).Spec.Suspend = nil, true
			s.writes(1, 3, 4)
			s.ready(1, 3, 4)
			s.writes()
			s.says("is on 3 of 4 clusters; suspended: 2")
			s.instance(2).Spec.Suspend = false
			s.writes(2)
		},
		"an earlier version runs as the present account": func(s *story) {
			s.Rollout.Spec.Template.ServiceAccountName = "tenant"
			s.Clusters[0].Spec.Grants = []v1alpha1.Grant{{Namespaces: []string{s.Rollout.Namespace}}}
			s.decide()
			if got := s.instance(1).Spec.ServiceAccountName; got != "tenant" {
				s.t.Errorf("the account is %q", got)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, 4, "1 75%")
			s.offer(2)
			tell(s)
		})
	}
}

func TestTheStatusStaysSmall(t *testing.T) {
	s := newStory(t, 500, "")
	for n := range 30 {
		s.offer(n + 2)
	}
	if kept := s.Rollout.Status.Versions; len(kept) != keptVersions+1 || kept[0].Number != 1 {
		t.Errorf("it keeps %d versions from %d on, want the good one and %d more", len(kept), kept[0].Number, keptVersions)
	}
	written := s.decide()
	if size := len(jsonOf(s.Rollout.Status)); len(written) != 500 || size > 3<<10 {
		t.Errorf("with %d clusters under way, the status has %d bytes", len(written), size)
	}
	s.refuse(written...)
	s.decide()
	if size := len(jsonOf(s.Rollout.Status)); len(s.Rollout.Status.Failures) != 500 || size > 40<<10 {
		t.Errorf("with %d failures, the status has %d bytes", len(s.Rollout.Status.Failures), size)
	}
}

func TestQuotas(t *testing.T) {
	for _, tt := range []struct {
		waves    string
		clusters int
		want     []int
	}{
		{"", 5, []int{5}},
		{"1 50% 100%", 3, []int{1, 2, 3}},
		{"1 50% 100%", 2, []int{1, 2}},
		{"1 1% 25%", 300, []int{1, 3, 75, 300}},
		{"10 20", 4, []int{4}},
		{"1 50%", 0, []int{0}},
	} {
		if got := quotas(wavesOf(tt.waves), tt.clusters); !slices.Equal(got, tt.want) {
			t.Errorf("quotas(%q, %d) = %v, want %v", tt.waves, tt.clusters, got, tt.want)
		}
	}
}
