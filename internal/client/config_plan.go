package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release"
)

// turnLimit is how long a change waits for the one before it. One that takes longer may be just what it is to mend.
const turnLimit = 10 * time.Second

// configRaces allows for many writers, since each round lets only one of them through.
var configRaces = wait.Backoff{Steps: 200, Duration: 5 * time.Millisecond, Jitter: 4}

// A ConfigPlan is a change of one Config that has not been made yet.
type ConfigPlan struct {
	client *Client
	key    ConfigKey
	// creates means that the Config need not exist, builds that the change builds on the latest version, and forgotten that it is about a forgotten one.
	creates, builds, removes, forgotten bool
	compose                             func(context.Context, *configDraft) error

	// inst is nil only for the removal of a Config that waits for its Instance.
	inst *v1alpha1.Instance
	all  []*v1alpha1.Config
	// current is nil for a new Config.
	current *v1alpha1.Config
	draft   configDraft
}

// A configDraft is a Config as it would be.
type configDraft struct {
	*v1alpha1.Config
	// values is content that is not on the hub yet.
	values []content.Blob
}

func (p *ConfigPlan) composed(ctx context.Context, compose func(context.Context, *configDraft) error) (*ConfigPlan, error) {
	if err := p.key.check(); err != nil {
		return nil, err
	}
	p.compose = compose
	return p, p.refresh(ctx)
}

// refresh reads what is there, and works out the change.
func (p *ConfigPlan) refresh(ctx context.Context) (err error) {
	if p.inst, err = p.client.Get(ctx, p.key.Instance); err != nil && (!p.removes || !errors.Is(err, ErrNotFound)) {
		return err
	}
	if p.all, err = p.client.ListConfigs(ctx, p.key.Instance); err != nil {
		return err
	}
	if p.current, err = pickConfig(p.all, p.key, p.forgotten); err != nil {
		return err
	}
	p.draft = configDraft{Config: p.current.DeepCopy()}
	switch {
	case p.current == nil && !p.creates:
		return p.key.notFound()
	case p.current == nil:
		p.draft.Config, err = p.newConfig(ctx)
	case !p.removes && !configs.Entitled(p.current, p.inst):
		// It may be the work of someone with other rights, so it is not built on unasked.
		err = inputs.NotEntitled(p.current)
	case !p.removes:
		err = checkNotDeleted(p.current)
		DropLostTags(p.draft.Config)
	}
	if err != nil {
		return err
	}
	return p.compose(ctx, &p.draft)
}

var notInObjectName = regexp.MustCompile(`[^a-z0-9]+`)

// newConfig takes the first free name that follows from the key, so that two who create one Config meet on it.
func (p *ConfigPlan) newConfig(ctx context.Context) (*v1alpha1.Config, error) {
	const maxStem = 240
	stem := p.key.Instance.Name + "." + notInObjectName.ReplaceAllString(strings.ToLower(p.key.Name), "-")
	stem = strings.TrimRight(stem[:min(len(stem), maxStem)], "-.")
	config := &v1alpha1.Config{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.key.Instance.Namespace, Name: stem, Finalizers: []string{v1alpha1.ConfigFinalizer}},
		Spec:       v1alpha1.ConfigSpec{Instance: p.key.Instance.Name, Name: p.key.Name, ServiceAccountName: p.inst.Spec.ServiceAccountName},
	}
	for n := 2; ; n++ {
		var holder v1alpha1.Config
		err := p.client.hub.Get(ctx, ctrlclient.ObjectKeyFromObject(config), &holder)
		if err != nil || ConfigKeyOf(&holder) == p.key && !holder.Spec.Forgotten {
			return config, ctrlclient.IgnoreNotFound(err)
		}
		config.Name = fmt.Sprint(stem, "-", n)
	}
}

// Instance is the Config's Instance, or nil if there is none. It must not be altered.
func (p *ConfigPlan) Instance() *v1alpha1.Instance { return p.inst }

// engine sees the Config as it would be.
func (p *ConfigPlan) engine() *release.Engine {
	config, own := p.draft.DeepCopy(), p.client.engine
	if p.removes {
		config.Spec = v1alpha1.ConfigSpec{Instance: config.Spec.Instance}
		config.Status = v1alpha1.ConfigStatus{}
	}
	drafts := inputs.ConfigDrafts{Configs: []v1alpha1.Config{*config}, Content: p.draft.values}
	return &release.Engine{Hub: own.Hub, Fleet: own.Fleet, Renderer: own.Renderer, Inputs: &inputs.Resolver{Hub: own.Hub, Store: p.client.store, AWS: own.Inputs.AWS, Drafts: drafts}}
}

// Preview shows what the plan would do. It writes nothing, and needs no operator.
func (p *ConfigPlan) Preview(ctx context.Context) (*release.Preview, error) {
	if p.inst == nil {
		return nil, notFound(p.key.Instance)
	}
	if err := checkNotHalfUpgraded(p.inst); err != nil {
		return nil, err
	}
	preview, err := p.engine().Preview(ctx, p.inst)
	return preview, refusal(p.key.Instance, err)
}

func checkNotHalfUpgraded(inst *v1alpha1.Instance) error {
	if !configs.HalfUpgraded(inst) {
		return nil
	}
	return fmt.Errorf("the upgrade of %s has failed and was not rolled back: mend it, or run %s first", KeyOf(inst), Command("rollback", inst))
}

// A ConfigTicket is a change of a Config that has been submitted.
type ConfigTicket struct {
	// Config is the Config as it was written.
	Config *v1alpha1.Config
	// Removes means that the change ends with the Config gone.
	Removes bool
	// Remarks are what the user should know about the change.
	Remarks []string

	inst *v1alpha1.Instance
}

// Submit checks the plan and makes the change. If others change the Config meanwhile, it is worked out again on top of theirs.
// Its error may be ErrNoOperator, or a *FailedError for a change that would be refused.
func (p *ConfigPlan) Submit(ctx context.Context) (ticket *ConfigTicket, err error) {
	if err := p.client.CheckOperatorOf(ctx, p.inst); err != nil {
		return nil, err
	}
	stale, err := p.client.local.claim(ctx, p.key.Instance)
	if err != nil {
		return nil, err
	}
	// A change that was interrupted gets its turn first.
	p.client.local.start()
	err = retry.OnError(configRaces, kube.IsRace, func() (err error) {
		if err := p.awaitTurn(ctx, stale); err != nil {
			return err
		}
		stale, ticket = true, &ConfigTicket{Config: p.draft.Config, Removes: p.removes, inst: p.inst}
		if ticket.Remarks, err = p.preflight(ctx); err != nil {
			return err
		}
		return p.write(ctx)
	})
	return ticket, err
}

// awaitTurn lets the change before become a version of its own, and lets it end if this one builds on it.
func (p *ConfigPlan) awaitTurn(ctx context.Context, stale bool) error {
	free := func(c *v1alpha1.Config) bool {
		return c == nil || c.Status.ObservedGeneration >= c.Generation && (c.Status.Pending == nil || !p.builds || SummarizeConfig(c).State == StateFailed)
	}
	for ; ; stale = true {
		if stale {
			if err := p.refresh(ctx); err != nil {
				return err
			}
		}
		if free(p.current) {
			return nil
		}
		bounded, cancel := context.WithTimeout(ctx, turnLimit)
		err := Await(bounded, p.client, p.current, free)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return p.overtake(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// overtake goes on beside a change that is under way, but not over a spec that no operator has read: that would be lost.
func (p *ConfigPlan) overtake(ctx context.Context) error {
	waited := p.current.Generation
	if err := p.refresh(ctx); err != nil || p.current == nil || p.current.Status.ObservedGeneration >= p.current.Generation {
		return err
	}
	if p.current.Generation != waited {
		return p.awaitTurn(ctx, false)
	}
	return noOperator(fmt.Sprintf("none has read the last change of the %s in %s", p.key, turnLimit))
}

func (p *ConfigPlan) unchanged() bool {
	return p.current != nil && equality.Semantic.DeepEqual(p.current.Spec, p.draft.Spec)
}

// preflight fails for what the operator would refuse. It remarks on what it could not check.
func (p *ConfigPlan) preflight(ctx context.Context) (remarks []string, err error) {
	if rollout := p.draft.Labels[v1alpha1.RolloutLabel]; rollout != "" {
		remarks = append(remarks, fmt.Sprintf("The Config belongs to Rollout %s, whose next version sets it again", rollout))
	}
	if p.inst == nil || p.removes && (terminating(p.inst) || p.inst.Status.Revision == 0) {
		return remarks, nil
	}
	if err := cmp.Or(checkActive(p.inst), checkNotHalfUpgraded(p.inst)); err != nil || p.unchanged() && !p.removes {
		return remarks, err
	}
	switch _, err = p.engine().Preflight(ctx, p.inst); {
	case err == nil:
		return remarks, nil
	case OutOfSight(err) && !hopeless(err):
		return append(remarks, "The check before the change is left to the operator: "+Brief(err)), nil
	case p.disturbed(ctx):
		return remarks, nil
	}
	return nil, p.key.failure(refusal(p.key.Instance, err))
}

// disturbed reports whether another change may be what a check has failed on. The operator can tell the two apart.
func (p *ConfigPlan) disturbed(ctx context.Context) bool {
	inst, err := p.client.Get(ctx, p.key.Instance)
	all, listErr := p.client.ListConfigs(ctx, p.key.Instance)
	return err == nil && listErr == nil && (inst.ResourceVersion != p.inst.ResourceVersion || slices.ContainsFunc(all, func(c *v1alpha1.Config) bool {
		return c.Name != p.draft.Name && (c.Status.Pending != nil || c.Status.ObservedGeneration < c.Generation && configs.Asks(c))
	}))
}

func (p *ConfigPlan) write(ctx context.Context) error {
	if !p.unchanged() {
		// Content is put before and after the Config refers to it, as the collector requires.
		if err := p.upload(ctx); err != nil {
			return err
		}
		if err := p.client.writeConfig(ctx, p.draft.Config); err != nil {
			return err
		}
		if err := p.upload(ctx); err != nil {
			return err
		}
	}
	if !p.removes || p.draft.DeletionTimestamp != nil {
		return nil
	}
	// A deletion is a generation too.
	p.draft.Generation++
	return p.client.deleteConfig(ctx, p.draft.Config)
}

func (p *ConfigPlan) upload(ctx context.Context) error {
	var group errgroup.Group
	for _, blob := range p.draft.values {
		group.Go(func() error { return p.client.store.Put(ctx, p.draft.Namespace, blob) })
	}
	return group.Wait()
}

func (c *Client) writeConfig(ctx context.Context, config *v1alpha1.Config) (err error) {
	if config.UID == "" {
		err = c.hub.Create(ctx, config)
	} else {
		err = c.hub.Update(ctx, config)
	}
	if err != nil {
		return fmt.Errorf("writing the %s: %w", ConfigKeyOf(config), err)
	}
	return nil
}

func (c *Client) deleteConfig(ctx context.Context, config *v1alpha1.Config) error {
	err := c.hub.Delete(ctx, config.DeepCopy(), ctrlclient.Preconditions{UID: &config.UID, ResourceVersion: &config.ResourceVersion})
	if ctrlclient.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the %s: %w", ConfigKeyOf(config), err)
	}
	return nil
}
