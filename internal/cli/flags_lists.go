package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// parseEach reads a flag that replaces a list. It gives nil, which keeps the list, only if the flag is not given.
func parseEach[T any](flags *pflag.FlagSet, name string, texts []string, parse func(string) (T, error)) ([]T, error) {
	if !flags.Changed(name) {
		return nil, nil
	}
	items := []T{}
	for _, text := range texts {
		if text == "" {
			continue
		}
		item, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("--%s %.80q: %w", name, text, err)
		}
		items = append(items, item)
	}
	return items, nil
}

func parseFieldRule(text string) (v1alpha1.FieldRule, error) {
	switch object, path, found := strings.Cut(text, ":/"); {
	case strings.HasPrefix(text, "/"):
		return v1alpha1.FieldRule{Paths: []string{text}}, nil
	case found:
		kind, name, _ := strings.Cut(object, "/")
		return v1alpha1.FieldRule{Kind: kind, Name: name, Paths: []string{"/" + path}}, nil
	}
	return v1alpha1.FieldRule{}, errors.New("expected [KIND[/NAME]:]/JSON/POINTER, such as Deployment/web:/spec/replicas")
}

func parseValuesSource(text string) (v1alpha1.ValuesSource, error) {
	var source v1alpha1.ValuesSource
	text, source.Optional = strings.CutSuffix(text, "?")
	object, selection, hasKey := strings.Cut(text, ":")
	kind, name, _ := strings.Cut(object, "/")
	key, path, hasPath := strings.Cut(selection, "=")
	source.Kind, source.Name, source.Key, source.Path = spelled(kind, "Secret", "ConfigMap"), name, key, path
	if source.Kind == "" || name == "" || hasKey && selection == "" || hasPath && path == "" {
		return source, errors.New("expected secret|configmap/NAME[:KEY[=PATH]], such as configmap/site or secret/db:password=database.password")
	}
	if hasPath && !valuePath.MatchString(path) {
		return source, errors.New(`expected a PATH such as database.password or users[0].token, with \ before a dot or a comma inside a key`)
	}
	return source, nil
}

// valuePath is the CRD's pattern, which its own message only quotes.
var valuePath = regexp.MustCompile(`^([^=,.\[\\]|\\.)+(\[[0-9]+\])*(\.([^=,.\[\\]|\\.)+(\[[0-9]+\])*)*$`)

var dependencyKinds = []string{"Instance", "Bundle", "Profile", "ConfigTemplate", "Config", "Rollout", "Cluster", "ServiceInstance", "ServiceBinding"}

func parseDependency(text string) (v1alpha1.Dependency, error) {
	kind, name, found := strings.Cut(text, "/")
	if !found {
		return v1alpha1.Dependency{Name: text}, nil
	}
	if kind = spelled(kind, dependencyKinds...); kind == "" || name == "" {
		return v1alpha1.Dependency{}, fmt.Errorf("expected [KIND/]NAME, in the Instance's own namespace, where KIND is one of %s", strings.Join(dependencyKinds, ", "))
	}
	return v1alpha1.Dependency{Kind: kind, Name: name}, nil
}

// spelled gives the word that text is in any case, or is empty.
func spelled(text string, words ...string) string {
	if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) }); i >= 0 {
		return words[i]
	}
	return ""
}
