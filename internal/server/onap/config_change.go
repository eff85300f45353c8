package onap

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/render/values"
)

const configDoing = "Apply Config failed"

type configResult struct {
	ID string `json:"instance-id"`
	definitionKey
	Profile  string `json:"profile-name"`
	Config   string `json:"config-name"`
	Template string `json:"template-name"`
	Version  int    `json:"config-version"`
}

// A disabledResult has the further keys that the Python SDK reads from it.
type disabledResult struct {
	configResult
	Description string         `json:"description"`
	Values      map[string]any `json:"values"`
	Tag         string         `json:"config-tag"`
}

type rollbackRequest struct {
	Version string `json:"config-version"`
	Tag     string `json:"config-tag"`
}

func (*rollbackRequest) ifEmpty() error { return errEOF }

// nextOrder puts a Config after all others: the last writer wins.
func (s configSet) nextOrder() int32 {
	var highest int32
	for _, other := range s.all {
		if latest := configs.Latest(other); latest != nil {
			highest = max(highest, latest.Order)
		}
	}
	return highest + 1
}

// newConfig takes the first free name that follows from the config's, so that two who create it meet on one object.
func (s configSet) newConfig(name string) config {
	cfg := config{record: configRecord{Name: name}, Config: &v1alpha1.Config{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Finalizers: []string{v1alpha1.ConfigFinalizer}},
		Spec:       v1alpha1.ConfigSpec{Instance: s.Name, Name: alias(name), HistoryLimit: maxVersions},
	}}
	for n := 1; cfg.Name == "" || slices.ContainsFunc(s.all, func(other *v1alpha1.Config) bool { return other.Name == cfg.Name }); n++ {
		cfg.Name = objectName(s.id(), name, strconv.Itoa(n))
	}
	return cfg
}

// readyConfigs reads an instance that can take a change of a config, once the change before it has ended.
func (c *call) readyConfigs(ctx context.Context, name string) (configSet, error) {
	for {
		i, err := c.idleInstance(ctx)
		if err != nil {
			return configSet{}, err
		}
		set, err := c.configsOf(ctx, i)
		if err != nil {
			return set, err
		}
		if now := stateOf(i.Instance); now != done {
			return set, failf("%s: the instance is in state %s, and takes configs again after an upgrade that succeeds", configDoing, now)
		}
		if diverged := i.Status.Divergence; diverged != nil {
			// Without its records, the next revision would be an install, with hooks.
			return set, failf("%s: the instance takes configs again after an upgrade: %s", configDoing, diverged.Message)
		}
		if _, err := c.reach(ctx, i.Place().Cluster); err != nil {
			return set, err
		}
		idle := func(obj *v1alpha1.Config) bool {
			return obj == nil || obj.Status.ObservedGeneration >= obj.Generation && obj.Status.Pending == nil
		}
		own := set.holder(name).Config
		if idle(own) {
			return set, nil
		}
		bounded, cancel := context.WithTimeoutCause(ctx, patience, failf("%s: its last change has not ended within %s", configDoing, patience))
		err = client.Await(bounded, c.client, own, idle)
		if cancel(); err != nil {
			return set, err
		}
	}
}

// changeConfig has submit write a Config in the instance's turn, and waits for what comes of it. It gives no version for a Config that is gone.
func (c *call) changeConfig(ctx context.Context, name string, submit func(configSet) (config, error)) (result configResult, version configVersion, err error) {
	defer c.turns.take(c.param("id"))()
	var (
		set configSet
		cfg config
	)
	err = persist(func() (err error) {
		if set, err = c.readyConfigs(ctx, name); err == nil {
			cfg, err = submit(set)
		}
		return err
	})
	if err != nil {
		return result, version, err
	}
	bounded, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it has not ended within %s, and the operator goes on with it", patience))
	defer cancel()
	ended, err := c.client.FollowConfig(bounded, &client.ConfigTicket{Config: cfg.Config, Removes: cfg.DeletionTimestamp != nil}, nil)
	if failure, failed := errors.AsType[*client.FailedError](err); failed {
		return result, version, explain(configDoing, failure.Cause)
	}
	if err != nil || ended.Config == nil {
		return result, version, remote(configDoing, err)
	}
	cfg.Config = ended.Config
	version, err = c.readVersion(ctx, cfg, cmp.Or(ended.Version, &v1alpha1.ConfigVersion{Number: cfg.Status.Version}).Number)
	request := set.record.Request
	return configResult{set.id(), request.definitionKey, request.Profile, name, version.Template, version.Version}, version, err
}

// ask stores a spec that is to be acted on even if it is the same as the last.
func (c *call) ask(ctx context.Context, cfg config) error {
	client.DropLostTags(cfg.Config)
	if cfg.Spec.Token = rand.Text(); cfg.UID == "" {
		return c.create(ctx, "Config", cfg.Config, cfg.record)
	}
	return c.hub.Update(ctx, cfg.Config)
}

// findLive is find for a change that a config whose deletion has begun cannot take.
func (s configSet) findLive(name string) (config, error) {
	cfg, err := s.find(name)
	if err == nil && cfg.DeletionTimestamp != nil {
		err = failf("Config %s could not be deleted: repeat its DELETE", name)
	}
	return cfg, err
}

func (c *call) submitVersion(ctx context.Context, set configSet, cfg config, in configVersion) error {
	if err := require(http.StatusInternalServerError, field{"template-name", in.Template}); err != nil {
		return err
	}
	if utf8.RuneCountInString(in.Description) > maxDescription {
		return badRequest("The description is longer than the limit of %d characters", maxDescription)
	}
	obj, _, err := c.template(ctx, set.record.Request.definitionKey, in.Template)
	if err != nil {
		return err
	}
	text, err := json.Marshal(in.Values)
	if err != nil {
		return err
	}
	stored := content.NewBlob(values.Stack{Groups: [][]values.Layer{{values.FromJSON(templateLayer+in.Template, text)}}}.Encode())
	cfg.Spec.Rollback, cfg.Spec.ConfigContent = nil, v1alpha1.ConfigContent{
		StoredValues: stored.Digest, ConfigSettings: v1alpha1.ConfigSettings{Description: in.Description, Order: set.nextOrder(), Keys: v1alpha1.KeysReplace, Overrule: true},
	}
	// The operator's cache may not have the template as it is now.
	if cfg.Spec.TemplateChart, _ = obj.ChartContent(); cfg.Spec.TemplateChart != "" {
		cfg.Spec.Template = obj.Name
	}
	return c.store.Refer(ctx, c.Namespace, []content.Blob{stored}, func() error { return c.ask(ctx, cfg) })
}

func (c *call) createConfig(ctx context.Context, in configVersion) (configResult, error) {
	if err := require(http.StatusBadRequest, field{"config-name", in.Config}); err != nil {
		return configResult{}, err
	}
	result, _, err := c.changeConfig(ctx, in.Config, func(set configSet) (config, error) {
		cfg := set.holder(in.Config)
		if cfg.exists() {
			return cfg, existsError("Config")
		}
		if cfg.Config == nil {
			cfg = set.newConfig(in.Config)
		}
		return cfg, c.submitVersion(ctx, set, cfg, in)
	})
	return result, err
}

func (c *call) updateConfig(ctx context.Context, in configVersion) (configResult, error) {
	if err := agree("config-name", &in.Config, c.param("config-name")); err != nil {
		return configResult{}, err
	}
	result, _, err := c.changeConfig(ctx, in.Config, func(set configSet) (config, error) {
		cfg, err := set.findLive(in.Config)
		if err != nil {
			return cfg, err
		}
		return cfg, c.submitVersion(ctx, set, cfg, in)
	})
	return result, err
}

func (c *call) disableConfig(ctx context.Context, _ none) (disabledResult, error) {
	name := c.param("config-name")
	result, version, err := c.changeConfig(ctx, name, func(set configSet) (config, error) {
		cfg, err := set.findLive(name)
		if err != nil {
			return cfg, err
		}
		present := configs.InForce(cfg.Config)
		cfg.Spec.Rollback, cfg.Spec.ConfigContent = nil, v1alpha1.ConfigContent{
			Template: present.Template, TemplateChart: present.Chart, StoredValues: present.StoredValues, ConfigSettings: present.ConfigSettings,
		}
		cfg.Spec.Disabled = true
		return cfg, c.ask(ctx, cfg)
	})
	return disabledResult{result, version.Description, version.Values, version.Tag}, err
}

func (r rollbackRequest) target(cfg config) (int, error) {
	switch number, _ := strconv.Atoi(r.Version); {
	case r.Tag != "":
		return cfg.tagged(r.Tag)
	case r.Version == "":
		return 0, failf("No valid Index for Rollback: give config-version or config-tag")
	case cfg.Version(number) == nil:
		return 0, failf("Get Config Version %.40q: %w", r.Version, errNoKey)
	default:
		return number, nil
	}
}

func (c *call) rollBackConfig(ctx context.Context, in rollbackRequest) (configResult, error) {
	name := c.param("config-name")
	result, _, err := c.changeConfig(ctx, name, func(set configSet) (config, error) {
		cfg, err := set.findLive(name)
		if err != nil {
			return cfg, err
		}
		number, err := in.target(cfg)
		if err != nil {
			return cfg, err
		}
		// To the present version, it only clears what a refused change has left.
		cfg.Spec.Rollback = &v1alpha1.ConfigRollback{To: strconv.Itoa(number)}
		if number != cfg.Status.Version {
			cfg.Spec.Rollback.Discard, cfg.Spec.Rollback.Order = true, new(set.nextOrder())
		}
		return cfg, c.ask(ctx, cfg)
	})
	return result, err
}

func (c *call) deleteConfig(ctx context.Context, _ none) (none, error) {
	name := c.param("config-name")
	if c.query("deleteConfigOnly") == "true" {
		return none{}, c.forgetConfig(ctx, name)
	}
	_, _, err := c.changeConfig(ctx, name, func(set configSet) (config, error) {
		cfg, err := set.find(name)
		switch {
		case err != nil:
			return cfg, err
		case cfg.DeletionTimestamp != nil:
			return cfg, c.ask(ctx, cfg)
		}
		err = c.hub.Delete(ctx, cfg.DeepCopy(), ctrlclient.Preconditions{UID: &cfg.UID, ResourceVersion: &cfg.ResourceVersion})
		// A deletion is a generation too.
		cfg.DeletionTimestamp, cfg.Generation = new(metav1.Now()), cfg.Generation+1
		return cfg, err
	})
	return none{}, err
}

func (c *call) forgetConfig(ctx context.Context, name string) error {
	defer c.turns.take(c.param("id"))()
	return persist(func() error {
		set, err := c.configSet(ctx)
		if err != nil {
			return err
		}
		cfg, err := set.findLive(name)
		if err != nil {
			return err
		}
		cfg.Spec.Forgotten, cfg.Spec.Tags = true, nil
		return c.hub.Update(ctx, cfg.Config)
	})
}
