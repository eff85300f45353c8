package rotation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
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
		// The tag keeps a later rotation from taking them for good nodes.
		if err := p.tag(ctx, capacity.Failing, v1alpha1.InstanceFailedJoin); err != nil {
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

// pollFor is poll for a wait for capacity.
func (p *pass) pollFor(capacity survey.Capacity) error {
	m, short := p.memo, capacity.Launched < capacity.Desired
	if capacity.Ready+capacity.Imminent < capacity.Desired && (!short || !p.strangerJoined()) {
		m.imminentSince = time.Time{}
		if short && time.Since(p.status.Journal.WaitingSince.Time) < haste {
			return p.poll(launchPoll)
		}
		return p.poll(slowPoll)
	}
	if m.imminentSince = cmp.Or(m.imminentSince, time.Now()); time.Since(m.imminentSince) > haste {
		return p.poll(launchPoll)
	}
	return p.poll(imminentPoll)
}

// strangerJoined reports whether a Node has turned Ready whose instance the group did not have when it was read.
func (p *pass) strangerJoined() bool {
	return slices.ContainsFunc(p.readyInstances().Difference(p.memo.readyAtRead).UnsortedList(), func(id string) bool {
		_, member := p.survey.Find(id)
		return !member
	})
}
