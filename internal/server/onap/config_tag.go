package onap

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube/apply"
)

type tagRequest struct {
	Name string `json:"tag-name"`
}

func (*tagRequest) ifEmpty() error { return errEOF }

type tag struct {
	Version int    `json:"config-version"`
	Name    string `json:"config-tag"`
}

// aliasPrefix starts the stand-in for a name that a Config does not allow.
const aliasPrefix = "onap-"

var plainName = regexp.MustCompile(`^[A-Za-z]([-\w.]{0,61}[A-Za-z0-9])?$`)

// alias is a config's or a tag's name as a Config and the CLI have it.
func alias(name string) string {
	if plainName.MatchString(name) && !strings.HasPrefix(name, aliasPrefix) {
		return name
	}
	return aliasPrefix + objectName(name)
}

func (cfg config) tagName(stored string) string {
	if name, aliased := cfg.record.Tags[stored]; aliased {
		return name
	}
	return stored
}

// tags lists, by name, those whose version is kept.
func (cfg config) tags() []tag {
	all := mapped(cfg.Spec.Tags, func(t v1alpha1.ConfigTag) tag { return tag{t.Version, cfg.tagName(t.Name)} })
	slices.SortFunc(all, func(a, b tag) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(all, func(t tag) bool { return cfg.Version(t.Version) == nil })
}

func (cfg config) tagged(name string) (int, error) {
	for _, t := range cfg.tags() {
		if t.Name == name {
			return t.Version, nil
		}
	}
	return 0, failf("Get Config Tag: %w", errNoKey)
}

func (c *call) tagConfig(ctx context.Context, in tagRequest) (answer tag, err error) {
	defer c.turns.take(c.param("id"))()
	err = persist(func() error {
		cfg, err := c.config(ctx)
		if err != nil {
			return err
		}
		client.DropLostTags(cfg.Config)
		answer = tag{cfg.Status.Version, in.Name}
		cfg.Spec.Tags = slices.DeleteFunc(cfg.Spec.Tags, func(t v1alpha1.ConfigTag) bool { return cfg.tagName(t.Name) == in.Name })
		cfg.Spec.Tags = append(cfg.Spec.Tags, v1alpha1.ConfigTag{Name: alias(in.Name), Version: answer.Version})
		names := apply.With(cfg.record.Tags, map[string]string{alias(in.Name): in.Name})
		maps.DeleteFunc(names, func(stored, name string) bool { return stored == name || cfg.FindVersion(stored) == nil })
		cfg.record.Tags = names
		return c.update(ctx, cfg.Config, cfg.record)
	})
	return answer, err
}

func (c *call) listTags(ctx context.Context, _ none) ([]tag, error) {
	cfg, err := c.config(ctx)
	if err != nil {
		return nil, err
	}
	return cfg.tags(), nil
}

func (c *call) getTag(ctx context.Context, _ none) (configVersion, error) {
	cfg, err := c.config(ctx)
	if err != nil {
		return configVersion{}, err
	}
	number, err := cfg.tagged(c.param("config-tag"))
	if err != nil {
		return configVersion{}, err
	}
	answer, err := c.readVersion(ctx, cfg, number)
	answer.Tag = c.param("config-tag")
	return answer, err
}
