package onap

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/kube"
)

const (
	// These are what a Config has room for.
	maxDescription, maxVersions = 1024, 500
	// templateLayer starts the name of a version's values. The rest is its template's name, which so outlives the template.
	templateLayer = "the values for template "
)

type configVersion struct {
	Config      string         `json:"config-name"`
	Template    string         `json:"template-name"`
	Description string         `json:"description"`
	Values      map[string]any `json:"values"`
	Version     int            `json:"config-version"`
	Tag         string         `json:"config-tag"`
}

func (*configVersion) ifEmpty() error { return errEOF }

type configRecord struct {
	Name string `json:"name"`
	// Tags has the real name of each tag that the spec has under another.
	Tags map[string]string `json:"tags,omitempty"`
}

// A config is a Config that this API has made.
type config struct {
	*v1alpha1.Config
	record configRecord
}

// A configSet is an instance with all its Configs.
type configSet struct {
	instance
	all []*v1alpha1.Config
}

func (c *call) configsOf(ctx context.Context, i instance) (configSet, error) {
	all, err := c.client.ListConfigs(ctx, client.KeyOf(i.Instance))
	return configSet{i, all}, err
}

func (c *call) configSet(ctx context.Context) (configSet, error) {
	i, err := c.instance(ctx)
	if err != nil {
		return configSet{}, err
	}
	return c.configsOf(ctx, i)
}

// named lists the Configs that hold a name. One whose first version was refused does so until the next create.
func (s configSet) named() []config {
	var named []config
	for _, obj := range s.all {
		if record, found := recordOf[configRecord](obj); found && !obj.Spec.Forgotten && configs.Counts(obj, s.Instance) {
			named = append(named, config{obj, record})
		}
	}
	return named
}

// holder has no Config if nothing holds the name.
func (s configSet) holder(name string) config {
	for _, held := range s.named() {
		if held.record.Name == name {
			return held
		}
	}
	return config{}
}

func (cfg config) exists() bool { return cfg.Config != nil && cfg.Status.Version > 0 }

func (s configSet) find(name string) (config, error) {
	cfg := s.holder(name)
	if !cfg.exists() {
		return cfg, failf("Get Config: %w", errNoKey)
	}
	return cfg, nil
}

// config reads the one that the path names.
func (c *call) config(ctx context.Context) (config, error) {
	set, err := c.configSet(ctx)
	if err != nil {
		return config{}, err
	}
	return set.find(c.param("config-name"))
}

func (c *call) readVersion(ctx context.Context, cfg config, number int) (configVersion, error) {
	version := cfg.Version(number)
	if version == nil {
		return configVersion{}, failf("Get Config Version: %w", errNoKey)
	}
	answer := configVersion{Config: cfg.record.Name, Description: version.Description, Version: number}
	if tags := cfg.TagsOf(number); len(tags) > 0 {
		answer.Tag = cfg.tagName(tags[len(tags)-1])
	}
	stack, err := c.storedValues(ctx, version.StoredValues)
	if err != nil {
		return answer, err
	}
	layers := slices.Concat(stack.Groups...)
	if len(layers) != 1 || !strings.HasPrefix(layers[0].Name, templateLayer) {
		// The CLI has made this version.
		answer.Template = version.Template
		answer.Values, err = stack.Merge()
		return answer, err
	}
	answer.Template = strings.TrimPrefix(layers[0].Name, templateLayer)
	decoder := json.NewDecoder(strings.NewReader(layers[0].Text))
	decoder.UseNumber()
	err = decoder.Decode(&answer.Values)
	return answer, err
}

func (c *call) listConfigs(ctx context.Context, _ none) ([]configVersion, error) {
	set, err := c.configSet(ctx)
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(set.named(), func(cfg config) bool { return !cfg.exists() })
	slices.SortFunc(all, func(a, b config) int { return cmp.Compare(a.record.Name, b.record.Name) })
	answers := make([]configVersion, len(all))
	return answers, kube.Each(all, func(i int, cfg config) (err error) {
		answers[i], err = c.readVersion(ctx, cfg, cfg.Status.Version)
		return err
	})
}

func (c *call) getConfig(ctx context.Context, _ none) (configVersion, error) {
	cfg, err := c.config(ctx)
	if err != nil {
		return configVersion{}, err
	}
	return c.readVersion(ctx, cfg, cfg.Status.Version)
}

func (c *call) listVersions(ctx context.Context, _ none) ([]configVersion, error) {
	cfg, err := c.config(ctx)
	if err != nil {
		return nil, err
	}
	answers := make([]configVersion, len(cfg.Status.Versions))
	return answers, kube.Each(cfg.Status.Versions, func(i int, version v1alpha1.ConfigVersion) (err error) {
		answers[i], err = c.readVersion(ctx, cfg, version.Number)
		return err
	})
}

func (c *call) getVersion(ctx context.Context, _ none) (configVersion, error) {
	cfg, err := c.config(ctx)
	if err != nil {
		return configVersion{}, err
	}
	number, _ := strconv.Atoi(c.param("config-version")) // no version has the number 0
	return c.readVersion(ctx, cfg, number)
}
