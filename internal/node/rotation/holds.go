package rotation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	davit "github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/node/survey"
)

const (
	// maxNamed is how many things a message names.
	maxNamed = 3
	// A group that has not launched for launchPatience is asked why, and again after each launchesPeriod.
	launchPatience = 5 * time.Second
	launchesPeriod = 30 * time.Second
)

// some names the first few of a list.
func some(items []string, separator string) string {
	if len(items) > maxNamed {
		return fmt.Sprintf("%s%sand %d more", strings.Join(items[:maxNamed], separator), separator, len(items)-maxNamed)
	}
	return strings.Join(items, separator)
}

// awaitCapacity reports whether the group is at capacity, with nothing else lacking. If not, it says why, and fails at the limit.
func (p *pass) awaitCapacity(ctx context.Context, lacking []string) (met bool, err error) {
	journal := &p.status.Journal
	capacity := p.survey.Capacity(journal.Old)
	if capacity.Met() && len(lacking) == 0 {
		journal.WaitingSince, p.memo.imminentSince = metav1.MicroTime{}, time.Time{}
		return true, nil
	}
	if journal.WaitingSince.IsZero() {
		journal.WaitingSince = microNow()
	}
	deadline := journal.WaitingSince.Add(p.settings.ReplacementTimeout)
	if !time.Now().Before(deadline) {
		if err := p.afresh(); err != nil {
			return false, err
		}
		p.memo.launchesAsked = time.Time{}
		return false, failf(v1alpha1.ReasonNoCapacity, "after %s (replacementTimeoutSeconds), %s", p.settings.ReplacementTimeout, p.shortfall(ctx, capacity, lacking, true))
	}
	if err := p.pollFor(capacity); err != nil {
		return false, err
	}
	p.wakeBy(deadline)
	p.say(v1alpha1.ReasonAwaitsCapacity, "%s", p.shortfall(ctx, capacity, lacking, time.Since(journal.WaitingSince.Time) > launchPatience))
	return false, nil
}

func (p *pass) shortfall(ctx context.Context, capacity survey.Capacity, lacking []string, overdue bool) string {
	if !capacity.Met() {
		lacking = slices.Concat(capacity.Missing, lacking)
	}
	if capacity.Launched < capacity.Desired {
		why := "the group has not launched the rest"
		if p.survey.Group.LaunchSuspended {
			why += ", as its Launch process is suspended"
		} else if overdue && p.launchFailure(ctx) != "" {
			why = "a launch has failed: " + p.memo.launchFailure
		}
		lacking = slices.Insert(lacking, 0, why)
	}
	return fmt.Sprintf("%d of the %d that group %s desires are ready: %s", capacity.Ready, capacity.Desired, p.survey.Group.Name, some(lacking, "; "))
}

// launchFailure is empty where the operator may not ask, as with upgrade-manager's own IAM policy.
func (p *pass) launchFailure(ctx context.Context) string {
	if m := p.memo; time.Since(m.launchesAsked) > launchesPeriod {
		var err error
		if m.launchFailure, err = p.options.Cloud.LaunchFailure(ctx, p.survey.Group.Name); err != nil {
			ctrl.LoggerFrom(ctx).Info("cannot tell why the group does not launch", "cause", err.Error())
		}
		m.launchesAsked = time.Now()
	}
	return p.memo.launchFailure
}

// paused reports whether the user holds the rotation. That time counts towards no limit.
func (p *pass) paused() bool {
	if p.ru.Spec.Paused {
		p.status.Journal.WaitingSince = metav1.MicroTime{}
		p.sayPaused()
	}
	return p.ru.Spec.Paused
}

func isReady(inst *davit.Instance) bool {
	return meta.IsStatusConditionTrue(inst.Status.Conditions, davit.ConditionReady)
}

// instances has the davit Instances on the rotation's cluster, by namespace and name.
func (p *pass) instances(ctx context.Context) map[string]*davit.Instance {
	found, all := map[string]*davit.Instance{}, wake.InstancesOf(ctx, p.cache, wake.Subject{Cluster: p.ru.Spec.Cluster})
	for i := range all {
		if inst := &all[i]; inst.Place().Cluster == p.ru.Spec.Cluster && inst.DeletionTimestamp == nil {
			found[client.ObjectKeyFromObject(inst).String()] = inst
		}
	}
	return found
}

// noteInstances records, once, which Instances the gate holds to.
func (p *pass) noteInstances(ctx context.Context) {
	journal := &p.status.Journal
	if !p.ru.Spec.WaitForInstances || journal.InstancesNoted {
		return
	}
	for key, inst := range p.instances(ctx) {
		if isReady(inst) {
			journal.ReadyInstances = append(journal.ReadyInstances, key)
		}
	}
	slices.Sort(journal.ReadyInstances)
	journal.InstancesNoted = true
}

// gated reports whether an Instance that was ready at the start is not.
func (p *pass) gated(ctx context.Context) bool {
	if !p.ru.Spec.WaitForInstances {
		return false
	}
	var unready []string
	instances := p.instances(ctx)
	for _, key := range p.status.Journal.ReadyInstances {
		if inst := instances[key]; inst != nil && !isReady(inst) {
			ready := cmp.Or(meta.FindStatusCondition(inst.Status.Conditions, davit.ConditionReady), &metav1.Condition{})
			unready = append(unready, fmt.Sprintf("Instance %s is not ready: %s", key, ready.Message))
		}
	}
	if len(unready) > 0 {
		p.say(v1alpha1.ReasonAwaitsInstances, "%s", some(unready, "; "))
	}
	return len(unready) > 0
}
