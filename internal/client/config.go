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

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/inputs/configs"
)

// A ConfigKey names a Config among those of its Instance.
type ConfigKey struct {
	Instance Key
	Name     string
}

func (k ConfigKey) String() string { return fmt.Sprintf("Config %s of %s", k.Name, k.Instance) }

// Command spells a command on the Config, for advice.
func (k ConfigKey) Command(verb string, more ...string) string {
	return "`" + strings.Join(slices.Concat([]string{"davit config", verb, k.Instance.Name, k.Name}, more, []string{"-n", k.Instance.Namespace}), " ") + "`"
}

// ConfigKeyOf names a Config.
func ConfigKeyOf(c *v1alpha1.Config) ConfigKey {
	return ConfigKey{Instance: Key{Namespace: c.Namespace, Name: c.Spec.Instance}, Name: c.ConfigName()}
}

var configName = regexp.MustCompile(`^[A-Za-z0-9]([-\w.]{0,251}[A-Za-z0-9])?$`)

func (k ConfigKey) check() error {
	if !configName.MatchString(k.Name) {
		return fmt.Errorf("%.80q is no valid name for a Config: use letters, digits, '-', '_' and '.', with a letter or digit at each end", k.Name)
	}
	return CheckKey(k.Instance)
}

func (k ConfigKey) notFound() error { return fmt.Errorf("the %s %w", k, ErrNotFound) }

// ListConfigs reads the Configs of one Instance or, without a name, of a namespace or of all. Each Instance's are in the order in which they apply.
func (c *Client) ListConfigs(ctx context.Context, instance Key) ([]*v1alpha1.Config, error) {
	options := []ctrlclient.ListOption{ctrlclient.InNamespace(instance.Namespace)}
	if instance.Name != "" {
		options = append(options, ctrlclient.MatchingFields{v1alpha1.ConfigInstanceField: instance.Name})
	}
	var list v1alpha1.ConfigList
	switch err := c.hub.List(ctx, &list, options...); {
	case apierrors.IsNotFound(err):
		return nil, errNoCRDs
	case err != nil:
		return nil, fmt.Errorf("listing Configs: %w", err)
	}
	all := make([]*v1alpha1.Config, len(list.Items))
	for i := range list.Items {
		all[i] = &list.Items[i]
	}
	for i, choice := range configs.Wanted(all) {
		all[i] = choice.Config
	}
	slices.SortStableFunc(all, func(a, b *v1alpha1.Config) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Spec.Instance, b.Spec.Instance))
	})
	return all, nil
}

// GetConfig reads a Config that is not forgotten. Its error may be ErrNotFound.
func (c *Client) GetConfig(ctx context.Context, key ConfigKey) (*v1alpha1.Config, error) {
	if err := key.check(); err != nil {
		return nil, err
	}
	all, err := c.ListConfigs(ctx, key.Instance)
	if err != nil {
		return nil, err
	}
	found, err := pickConfig(all, key, false)
	if found == nil && err == nil {
		err = key.notFound()
	}
	return found, err
}

// pickConfig gives the Config of a name, or the last forgotten one, or nil.
func pickConfig(all []*v1alpha1.Config, key ConfigKey, forgotten bool) (*v1alpha1.Config, error) {
	named := slices.DeleteFunc(slices.Clone(all), func(c *v1alpha1.Config) bool { return c.ConfigName() != key.Name || c.Spec.Forgotten != forgotten })
	switch {
	case len(named) == 0:
		return nil, nil
	case len(named) > 1 && !forgotten:
		return nil, fmt.Errorf("the objects %s and %s are both the %s: delete one of them with kubectl", named[0].Name, named[1].Name, key)
	}
	return named[len(named)-1], nil
}

// A ConfigSummary is one row of the list of Configs.
type ConfigSummary struct {
	Namespace string `json:"namespace"`
	Instance  string `json:"instance"`
	Name      string `json:"name"`
	// Object is the name that kubectl knows it by.
	Object string `json:"object"`
	State  State  `json:"state"`
	// Version is the one in force, which Tags, Template and Order belong to.
	Version  int       `json:"version"`
	Tags     []string  `json:"tags,omitempty"`
	Template string    `json:"template,omitempty"`
	Order    int32     `json:"order"`
	Updated  time.Time `json:"updated,omitzero"`
	Message  string    `json:"message,omitempty"`
}

// The states that only a Config has.
const (
	ConfigDisabled  State = "Disabled"
	ConfigForgotten State = "Forgotten"
)

// SummarizeConfig says how a Config is.
func SummarizeConfig(c *v1alpha1.Config) ConfigSummary {
	s := ConfigSummary{
		Namespace: c.Namespace, Instance: c.Spec.Instance, Name: c.ConfigName(), Object: c.Name, State: StatePending,
		Version: c.Status.Version, Tags: c.TagsOf(c.Status.Version), Template: c.Spec.Template, Order: c.Spec.Order,
	}
	version := configs.InForce(c)
	if version != nil {
		s.Template, s.Order, s.Updated = version.Template, version.Order, version.Time.Time
	}
	ready := meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || c.Status.ObservedGeneration < c.Generation {
		return s
	}
	switch s.Message = ready.Message; {
	case meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.ConditionStalled):
		s.State = StateFailed
	case ready.Status != "True":
	case c.Spec.Forgotten:
		s.State = ConfigForgotten
	case version != nil && version.Disabled:
		s.State = ConfigDisabled
	default:
		s.State = StateReady
	}
	return s
}

// A ConfigVersion is one row of a Config's history.
type ConfigVersion struct {
	v1alpha1.ConfigVersion
	// Status is "in force", "pending", "superseded", or "overtaken" for one that never came into force.
	Status string   `json:"status"`
	Tags   []string `json:"tags,omitempty"`
}

// ConfigHistory lists a Config's kept versions, oldest first, and then the pending one.
func ConfigHistory(c *v1alpha1.Config) []ConfigVersion {
	history := []ConfigVersion{}
	for _, v := range c.Status.Versions {
		row := ConfigVersion{ConfigVersion: v, Status: "superseded", Tags: c.TagsOf(v.Number)}
		if v.Number == c.Status.Version {
			row.Status = "in force"
		} else if v.Revision == 0 {
			row.Status = "overtaken"
		}
		history = append(history, row)
	}
	if change := c.Status.Pending; change != nil && !change.Removal && !change.Discard {
		history = append(history, ConfigVersion{ConfigVersion: change.ConfigVersion, Status: "pending"})
	}
	return history
}

// findVersion finds a kept version by number or tag, or the one in force if name is empty.
func findVersion(c *v1alpha1.Config, name string) (*v1alpha1.ConfigVersion, error) {
	key, version := ConfigKeyOf(c), c.FindVersion(name)
	if name == "" {
		version = configs.InForce(c)
	}
	switch {
	case version != nil:
		return version, nil
	case name == "":
		return nil, errors.New(strings.TrimSuffix(fmt.Sprintf("the %s has no version in force: %s", key, SummarizeConfig(c).Message), ": "))
	}
	return nil, fmt.Errorf("the %s has no version or tag %.80q: %s lists those that are kept", key, name, key.Command("history"))
}

// ConfigDetails are one version with its values.
type ConfigDetails struct {
	ConfigVersion
	// ValueKeys are the paths of the values that it sets.
	ValueKeys []string `json:"valueKeys"`
	// Values are not masked.
	Values map[string]any `json:"values,omitempty"`
}

// ShowConfig reads a version, by number or tag, or the one in force if name is empty.
// It leaves the values out unless they are asked for, since they may hold passwords.
func (c *Client) ShowConfig(ctx context.Context, key ConfigKey, name string, withValues bool) (*ConfigDetails, error) {
	config, err := c.GetConfig(ctx, key)
	if err != nil {
		return nil, err
	}
	version, err := findVersion(config, name)
	if err != nil {
		return nil, err
	}
	history := ConfigHistory(config)
	details := &ConfigDetails{ConfigVersion: history[slices.IndexFunc(history, func(v ConfigVersion) bool { return v.Number == version.Number })]}
	set, err := c.versionValues(ctx, config.Namespace, version)
	if err == nil {
		details.Values, err = set.whole().Merge()
	}
	if details.ValueKeys = leafKeys("", details.Values); !withValues {
		details.Values = nil
	}
	return details, err
}
