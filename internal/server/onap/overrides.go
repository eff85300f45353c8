package onap

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/render/values"
)

const (
	// overridesLayer names the layers from which override-values are read back. They may hold passwords, so the record lacks them.
	overridesLayer = "override-values"
	idValue        = "k8s-rb-instance-id"
)

// overrideStack gives an instance's values: the pairs in the order of their keys, then its id.
func overrideStack(id string, overrides map[string]string) values.Stack {
	var layers []values.Layer
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		layer := values.Layer{Kind: values.Typed, Name: overridesLayer, Path: key, Text: overrides[key]}
		if !isOneValue(layer.Text) {
			layer.Kind = values.Text
		}
		layers = append(layers, layer)
	}
	return values.Stack{Groups: [][]values.Layer{append(layers, values.Layer{Kind: values.Text, Name: "the instance's id", Path: idValue, Text: id})}}
}

var (
	escaped = regexp.MustCompile(`(?s)\\.`)
	// oneValue is a whole list, or a text with no comma.
	oneValue = regexp.MustCompile(`^(\{[^}]*\}|([^{,][^,]*)?)$`)
)

// isOneValue reports whether --set would take all of a text as the value of one key.
func isOneValue(text string) bool { return oneValue.MatchString(escaped.ReplaceAllString(text, "_")) }

func overridesIn(stack values.Stack) map[string]string {
	overrides := map[string]string{}
	for _, layer := range slices.Concat(stack.Groups...) {
		if layer.Name == overridesLayer {
			overrides[layer.Path] = layer.Text
		}
	}
	return overrides
}

// hookTimeouts are in seconds, for each hook of an event.
type hookTimeouts struct {
	PreInstallTimeout, PostInstallTimeout int64
	PreUpgradeTimeout, PostUpgradeTimeout int64
	PreDeleteTimeout, PostDeleteTimeout   int64
}

// deletionGrace keeps a DELETE from waiting ten minutes for a post hook that hangs.
const deletionGrace = 5 * time.Second

// forEver stands for no limit, and bounds what a Duration has to hold.
const forEver = 10 * 365 * 24 * time.Hour

func (t *hookTimeouts) byEvent() map[releasev1.HookEvent]*int64 {
	return map[releasev1.HookEvent]*int64{
		releasev1.HookPreInstall: &t.PreInstallTimeout, releasev1.HookPostInstall: &t.PostInstallTimeout,
		releasev1.HookPreUpgrade: &t.PreUpgradeTimeout, releasev1.HookPostUpgrade: &t.PostUpgradeTimeout,
		releasev1.HookPreDelete: &t.PreDeleteTimeout, releasev1.HookPostDelete: &t.PostDeleteTimeout,
	}
}

func parseTimeouts(overrides map[string]string) (hookTimeouts, error) {
	t := hookTimeouts{60, 600, 60, 600, 60, 600}
	for _, event := range slices.Sorted(maps.Keys(t.byEvent())) {
		key := "k8s-rb-instance-" + event.String() + "-timeout"
		if text, given := overrides[key]; given {
			var err error
			if *t.byEvent()[event], err = strconv.ParseInt(text, 10, 64); err != nil {
				return t, badRequest("override-values: %s must be a whole number of seconds, not %.40q", key, text)
			}
		}
	}
	return t, nil
}

func (t hookTimeouts) policy() v1alpha1.HookPolicy {
	policy := v1alpha1.HookPolicy{AwaitWorkloads: true, CleanUp: true, IgnoreConfigs: true, DeletionGrace: &metav1.Duration{Duration: deletionGrace}}
	add := func(event releasev1.HookEvent, limit time.Duration) {
		policy.Timeouts = append(policy.Timeouts, v1alpha1.EventTimeout{Event: event.String(), Timeout: metav1.Duration{Duration: limit}})
	}
	for _, event := range slices.Sorted(maps.Keys(t.byEvent())) {
		add(event, time.Duration(min(max(*t.byEvent()[event], 0), int64(forEver/time.Second)))*time.Second)
	}
	add(releasev1.HookTest, forEver)
	return policy
}
