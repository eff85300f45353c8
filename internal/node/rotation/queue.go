package rotation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/node/survey"
)

func keyOf(ru *v1alpha1.RollingUpgrade) types.NamespacedName { return client.ObjectKeyFromObject(ru) }

// admit starts a rotation whose turn has come.
func (p *pass) admit(ctx context.Context) error {
	p.status.CurrentStatus = v1alpha1.PhaseInit
	if p.ru.Spec.Paused {
		p.sayPaused()
		return nil
	}
	// The cache is enough to stay in the queue, since each of its changes wakes those that wait.
	if waits, err := p.waitsInQueue(ctx, p.cache); waits || err != nil {
		return err
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	if waits, err := p.waitsInQueue(ctx, p.hub); waits || err != nil {
		return err
	}
	p.status.CurrentStatus, p.status.StartTime = v1alpha1.PhaseRunning, time.Now().UTC().Format(time.RFC3339)
	p.status.Journal = p.status.Journal.Lasting()
	p.status.Journal.Group, p.status.Journal.Cluster = p.ru.Spec.AsgName, p.ru.Spec.Cluster
	p.say(v1alpha1.ReasonRotating, "looking at group %s", p.ru.Spec.AsgName)
	p.tellStarted()
	return cmp.Or(p.save(ctx), errAgain)
}

func (p *pass) waitsInQueue(ctx context.Context, from client.Reader) (bool, error) {
	others, err := p.others(ctx, from)
	why := queued(p.ru, others, p.options.MaxParallel)
	if why != "" {
		p.say(v1alpha1.ReasonQueued, "%s", why)
	}
	return why != "", err
}

// others reads the other rotations that run or wait.
func (p *pass) others(ctx context.Context, from client.Reader) ([]v1alpha1.RollingUpgrade, error) {
	var all v1alpha1.RollingUpgradeList
	if err := from.List(ctx, &all, client.InNamespace(p.options.Namespace)); err != nil {
		return nil, fmt.Errorf("listing the RollingUpgrades: %w", err)
	}
	return slices.DeleteFunc(all.Items, func(ru v1alpha1.RollingUpgrade) bool {
		return ru.UID == p.ru.UID || ru.DeletionTimestamp != nil || ru.Status.CurrentStatus.Ended() || ru.Spec.PlanFor != ""
	}), nil
}

// queued says whom a rotation waits for, or is empty. Those that wait are admitted oldest first.
func queued(self *v1alpha1.RollingUpgrade, others []v1alpha1.RollingUpgrade, maxParallel int) string {
	older := func(a, b *v1alpha1.RollingUpgrade) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(keyOf(a).String(), keyOf(b).String()))
	}
	// holders has, for each group, the rotation that has it or is next to get it.
	holders := map[string]*v1alpha1.RollingUpgrade{}
	var ahead []*v1alpha1.RollingUpgrade
	for i := range others {
		if ru := &others[i]; ru.Status.CurrentStatus == v1alpha1.PhaseRunning && ru.Status.EndTime == "" {
			holders[strings.ToLower(cmp.Or(ru.Status.Journal.Group, ru.Spec.AsgName))] = ru
		} else if !ru.Spec.Paused && older(ru, self) < 0 {
			ahead = append(ahead, ru)
		}
	}
	slices.SortFunc(ahead, older)
	for _, ru := range ahead {
		if group := strings.ToLower(ru.Spec.AsgName); holders[group] == nil {
			holders[group] = ru
		}
	}
	if holder := holders[strings.ToLower(self.Spec.AsgName)]; holder != nil {
		return fmt.Sprintf("waiting for RollingUpgrade %s, which has group %s first", keyOf(holder), self.Spec.AsgName)
	}
	if len(holders) >= maxParallel {
		return fmt.Sprintf("waiting for others, as the operator rotates at most %d groups at a time (--max-parallel)", maxParallel)
	}
	return ""
}

// pickWithinCap gives the next batch, cut to the replacements that the operator allows. It may be empty.
func (p *pass) pickWithinCap(ctx context.Context, from client.Reader) ([]survey.Machine, error) {
	stale, first := p.survey.Stale(), len(p.status.Replaced) == 0
	if p.options.MaxReplacements == 0 {
		return p.survey.NextBatch(stale, first, survey.Unlimited), nil
	}
	others, err := p.others(ctx, from)
	if err != nil {
		return nil, err
	}
	own := len(p.setAside())
	room := p.options.MaxReplacements - own
	for i := range others {
		room -= len(others[i].Status.Standby)
	}
	batch := p.survey.NextBatch(stale, first, room)
	if len(batch) == 0 && own > 0 {
		// A broken node goes before those in Standby, which would otherwise never make room for it.
		batch = p.survey.NextBatch(stale, first, 1)
	}
	return batch, nil
}
