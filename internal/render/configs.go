package render

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/davit-io/davit/internal/render/values"
)

// configSource starts the source of each object that a Config's template gives.
const configSource = "config.davit.io/"

// FromConfig reports whether an object with this source is from a Config's template.
func FromConfig(source string) bool { return strings.HasPrefix(source, configSource) }

// A Config is one version of a Config, with all its content. The stored form
// is hashed to tell whether inputs have changed, so it must never change.
type Config struct {
	// ID is the name of the Config's object.
	ID string `json:"id"`
	// Fingerprint tells the version's content from any other.
	Fingerprint string `json:"fingerprint"`
	// Chart is a canonical archive, or empty for the release's own chart.
	Chart []byte `json:"chart,omitempty"`
	// Values is JSON.
	Values []byte `json:"values,omitempty"`
	// StoredValues is an encoded values.Stack, whose salt is that of the whole.
	StoredValues []byte `json:"storedValues,omitempty"`
	// ReplaceKeys drops what the release's values, but for the Profile's, have under each top-level key that is given.
	ReplaceKeys bool `json:"replaceKeys,omitempty"`
	// Overrule keeps the charts of earlier Configs from replacing the release's own objects. It has no effect beside a Chart.
	Overrule bool `json:"overrule,omitempty"`
}

// EncodeConfigs gives the stored form of Configs, of which the last wins. It is nil for none.
func EncodeConfigs(configs []Config) []byte {
	if len(configs) == 0 {
		return nil
	}
	data, _ := json.Marshal(configs) // Strings and bytes always marshal.
	return data
}

// DecodeConfigs reads what EncodeConfigs wrote.
func DecodeConfigs(data []byte) ([]Config, error) {
	var configs []Config
	if len(data) > 0 && json.Unmarshal(data, &configs) != nil {
		return nil, errors.New("the copy of the Configs is damaged")
	}
	return configs, nil
}

// Stack is the Config's own values.
func (c Config) Stack() (stack values.Stack, err error) {
	if c.StoredValues != nil {
		stack, err = values.Decode(c.StoredValues)
	}
	if c.Values != nil {
		stack.Groups = slices.Insert(stack.Groups, 0, []values.Layer{values.FromJSON("spec.values of Config "+c.ID, c.Values)})
	}
	return stack, err
}

// blame names the Config, if it is one, in a failure.
func (c Config) blame(failure *Error) *Error {
	if c.ID == "" {
		return failure
	}
	return errorf(failure.Reason, "Config %s: %s", c.ID, failure.Message)
}

// userValues are what a chart is given.
type userValues struct {
	merged map[string]any
	// stack tells where each value is from.
	stack values.Stack
}

// layOver lays the values of Configs over a release's, whose first profileGroups groups are its Profile's.
func layOver(stack values.Stack, profileGroups int, configs []Config) (userValues, *Error) {
	merged, err := stack.Merge()
	if err != nil {
		return userValues{}, errorf(InvalidValues, "%v", err)
	}
	profile := values.Stack{Groups: stack.Groups[:profileGroups]}
	for _, config := range configs {
		own, err := config.Stack()
		given, mergeErr := own.Merge()
		if err := errors.Join(err, mergeErr); err != nil {
			return userValues{}, config.blame(errorf(InvalidValues, "%v", err))
		}
		if config.ReplaceKeys {
			below, _ := profile.Merge() // It has merged as a part of the whole.
			maps.DeleteFunc(merged, func(key string, _ any) bool { _, replaced := given[key]; return replaced })
			maps.DeleteFunc(below, func(key string, _ any) bool { _, replaced := given[key]; return !replaced })
			maps.Copy(merged, below)
		}
		merged, stack.Groups = loader.MergeMaps(merged, given), slices.Concat(stack.Groups, own.Groups)
	}
	return userValues{merged, stack}, nil
}

// templatePart gives a Config's chart the release's values below the Config's own. Other Configs add none.
func templatePart(req Request, config Config) (part, *Error) {
	chart, failure := loadChart(config.Chart)
	if failure != nil {
		return part{}, config.blame(failure)
	}
	below, profileGroups := values.Stack{Groups: req.Values.Groups}, req.ProfileGroups
	if isPlain(chart) {
		below, profileGroups = values.Stack{}, 0
	}
	given, failure := layOver(below, profileGroups, []Config{config})
	return part{chart: chart, values: given, config: config}, failure
}

// readAllCRDs returns what each part has in crds/. A Config's document replaces an earlier one of its name.
func readAllCRDs(parts []part) ([]CRD, *Error) {
	var all []CRD
	for _, p := range parts {
		crds, failure := readCRDs(p.chart)
		if failure != nil {
			return nil, p.config.blame(failure)
		}
		all = slices.DeleteFunc(all, func(old CRD) bool {
			return slices.ContainsFunc(crds, func(crd CRD) bool {
				return crd.Kind == old.Kind && crd.Namespace == old.Namespace && crd.Name == old.Name
			})
		})
		all = append(all, crds...)
	}
	return all, nil
}
