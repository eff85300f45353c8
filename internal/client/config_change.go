package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/client-go/util/retry"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/render/values"
)

// A ConfigRequest asks for a Config's next version. What is nil stays as the latest version has it.
type ConfigRequest struct {
	Key      ConfigKey
	Template *string
	// Values are the layers of one command line. They are laid over the latest version's, unless ResetValues is set.
	Values      []values.Layer
	ResetValues bool
	Description *string
	Order       *int32
	Keys        *v1alpha1.KeyPolicy
	// Disabled makes a version that has no effect.
	Disabled     bool
	HistoryLimit *int
	// Force makes a version even if nothing changes.
	Force bool
}

// SetConfig plans a Config's first or next version.
func (c *Client) SetConfig(ctx context.Context, request ConfigRequest) (*ConfigPlan, error) {
	given, err := values.Stack{Groups: [][]values.Layer{request.Values}}.Merge()
	if err != nil {
		return nil, err
	}
	if len(given) == 0 {
		request.Values = nil
	}
	p := &ConfigPlan{client: c, key: request.Key, creates: true, builds: true}
	return p.composed(ctx, func(ctx context.Context, d *configDraft) error {
		if err := c.setContent(ctx, d, request); err != nil {
			return err
		}
		assign(&d.Spec.HistoryLimit, request.HistoryLimit)
		again, err := c.needsToken(ctx, d)
		if again || request.Force {
			d.Spec.Token = newToken()
		}
		return err
	})
}

func (c *Client) setContent(ctx context.Context, d *configDraft, request ConfigRequest) error {
	// The spec may hold a change that has failed, or one that a rollback has set aside.
	base := cmp.Or(configs.Latest(d.Config), &v1alpha1.ConfigVersion{Template: d.Spec.Template, ConfigSettings: d.Spec.ConfigSettings})
	earlier, err := c.versionValues(ctx, d.Namespace, base)
	if err != nil && !request.ResetValues {
		return fmt.Errorf("cannot reuse the values of the %s: %w", request.Key, err)
	}
	set := earlier
	if request.ResetValues {
		set = valueSet{}
	}
	if set = set.with(request.Values, "").compacted(); err == nil {
		set = set.or(earlier)
	}
	var written v1alpha1.InstanceSpec
	d.values = set.writeTo(&written)
	next := v1alpha1.ConfigContent{Template: base.Template, Values: written.Values, StoredValues: written.StoredValues, ConfigSettings: base.ConfigSettings}
	if request.Template == nil && d.Spec.TemplateChart != "" {
		next.TemplateChart = base.Chart
	}
	next.Disabled = request.Disabled
	assign(&next.Template, request.Template)
	assign(&next.Description, request.Description)
	assign(&next.Order, request.Order)
	assign(&next.Keys, request.Keys)
	d.Spec.ConfigContent, d.Spec.Rollback = next, nil
	return nil
}

// needsToken reports whether the operator would overlook a spec that is to be tried again, or whose template has another chart by now.
func (c *Client) needsToken(ctx context.Context, d *configDraft) (bool, error) {
	var chart v1alpha1.ContentDigest
	if name := d.Spec.Template; name != "" && d.Spec.TemplateChart == "" {
		template, err := c.GetConfigTemplate(ctx, Key{Namespace: d.Namespace, Name: name})
		if latest := configs.Latest(d.Config); errors.Is(err, ErrNotFound) && latest != nil && latest.Template == name {
			return !configs.Asks(d.Config) && d.Status.Failure != nil, nil
		}
		if err != nil {
			return false, err
		}
		chart, _ = template.ChartContent()
	}
	latest := configs.Latest(d.Config)
	return !configs.Asks(d.Config) && (d.Status.Failure != nil || latest == nil || latest.Chart != cmp.Or(d.Spec.TemplateChart, chart)), nil
}

func (c *Client) versionValues(ctx context.Context, namespace string, version *v1alpha1.ConfigVersion) (valueSet, error) {
	return c.snapshotValues(ctx, namespace, v1alpha1.Snapshot{Values: version.Values, StoredValues: version.StoredValues})
}

// compacted leaves out the command lines that later ones have overridden, which years of changes would pile up.
func (v valueSet) compacted() valueSet {
	for i := len(v.stack.Groups) - 2; i >= 0; i-- {
		less := valueSet{inline: v.inline, stack: values.Stack{Groups: slices.Delete(slices.Clone(v.stack.Groups), i, i+1)}}
		v = v.or(less)
	}
	return v
}

// RollbackConfig plans to put a kept version in force, by number or tag: as a new version or, with discard, in place of the later ones.
func (c *Client) RollbackConfig(ctx context.Context, key ConfigKey, to string, discard bool) (*ConfigPlan, error) {
	if to == "" {
		return nil, errors.New("name the version or tag to roll back to")
	}
	p := &ConfigPlan{client: c, key: key}
	return p.composed(ctx, func(_ context.Context, d *configDraft) error {
		version, err := findVersion(d.Config, to)
		if err != nil {
			return err
		}
		d.Spec.Rollback = &v1alpha1.ConfigRollback{To: strconv.Itoa(version.Number), Discard: discard}
		if !configs.Asks(d.Config) && d.Status.Failure != nil {
			d.Spec.Token = newToken()
		}
		return nil
	})
}

// DeleteConfig plans to undo a Config and remove it. With forgotten, it is the last one of that name that was forgotten.
func (c *Client) DeleteConfig(ctx context.Context, key ConfigKey, forgotten bool) (*ConfigPlan, error) {
	p := &ConfigPlan{client: c, key: key, forgotten: forgotten, removes: true}
	return p.composed(ctx, func(_ context.Context, d *configDraft) error {
		if d.DeletionTimestamp != nil && d.Status.Failure != nil {
			d.Spec.Token = newToken()
		}
		return nil
	})
}

// ForgetConfig drops a Config's name, versions and tags, and leaves it in force until its Instance goes.
func (c *Client) ForgetConfig(ctx context.Context, key ConfigKey) error {
	return c.updateConfig(ctx, key, func(config *v1alpha1.Config) error {
		if configs.Fingerprint(configs.Latest(config)) == "" && config.Status.Pending == nil && !configs.Asks(config) {
			// Nothing of it is in force.
			return c.deleteConfig(ctx, config)
		}
		config.Spec.Forgotten, config.Spec.Tags = true, nil
		return c.writeConfig(ctx, config)
	})
}

var tagName = regexp.MustCompile(`^\d*[-A-Za-z_.][-\w.]*$`)

const maxTagName = 63

// TagConfig points a tag at a version, by default the one in force, and returns its number. A tag that exists is moved.
func (c *Client) TagConfig(ctx context.Context, key ConfigKey, tag, version string) (number int, err error) {
	if !tagName.MatchString(tag) || len(tag) > maxTagName {
		return 0, fmt.Errorf("%.80q is no valid tag: use at most %d letters, digits, '-', '_' and '.', and not only digits", tag, maxTagName)
	}
	err = c.updateConfig(ctx, key, func(config *v1alpha1.Config) error {
		found, err := findVersion(config, version)
		if err != nil {
			return err
		}
		number, config.Spec.Tags = found.Number, append(withoutTag(config.Spec.Tags, tag), v1alpha1.ConfigTag{Name: tag, Version: found.Number})
		return c.writeConfig(ctx, config)
	})
	return number, err
}

// UntagConfig removes a tag.
func (c *Client) UntagConfig(ctx context.Context, key ConfigKey, tag string) error {
	return c.updateConfig(ctx, key, func(config *v1alpha1.Config) error {
		before := len(config.Spec.Tags)
		if config.Spec.Tags = withoutTag(config.Spec.Tags, tag); len(config.Spec.Tags) == before {
			return fmt.Errorf("the %s has no tag %.80q", key, tag)
		}
		return c.writeConfig(ctx, config)
	})
}

func withoutTag(tags []v1alpha1.ConfigTag, name string) []v1alpha1.ConfigTag {
	return slices.DeleteFunc(tags, func(tag v1alpha1.ConfigTag) bool { return tag.Name == name })
}

// DropLostTags removes the tags of discarded versions, before their numbers are used again.
func DropLostTags(c *v1alpha1.Config) {
	c.Spec.Tags = slices.DeleteFunc(c.Spec.Tags, func(tag v1alpha1.ConfigTag) bool { return c.Version(tag.Version) == nil })
}

// updateConfig reads a Config for write, again and again while others write it too.
func (c *Client) updateConfig(ctx context.Context, key ConfigKey, write func(*v1alpha1.Config) error) error {
	return retry.RetryOnConflict(configRaces, func() error {
		config, err := c.GetConfig(ctx, key)
		if err != nil {
			return err
		}
		if err := checkNotDeleted(config); err != nil {
			return err
		}
		DropLostTags(config)
		return write(config)
	})
}

func checkNotDeleted(c *v1alpha1.Config) error {
	if key := ConfigKeyOf(c); c.DeletionTimestamp != nil {
		return fmt.Errorf("the %s is being deleted: see it through with %s", key, key.Command("delete"))
	}
	return nil
}
