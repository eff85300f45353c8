package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/render/postrender"
)

// The CRD's limits, which are checked here before anything is written.
const (
	maxHistoryLimit = 256
	maxFieldRules   = 100
)

// Settings change what an Instance has besides its chart and values. A nil or empty field keeps what the Instance has.
type Settings struct {
	// Ready and WaitForJobs together make spec.wait.
	Ready, WaitForJobs *bool
	SkipHooks          *bool
	TakeOwnership      *bool
	Recreate           *bool
	CRDs               v1alpha1.CRDPolicy
	RollbackOnFailure  v1alpha1.RollbackPolicy
	HistoryLimit       *int
	// IgnoreFields replace the Instance's rules, unless nil.
	IgnoreFields []v1alpha1.FieldRule
	Timeouts     v1alpha1.Timeouts
	Drift        v1alpha1.DriftPolicy
	// Profile and ServiceAccount are taken away by an empty name.
	Profile, ServiceAccount *string
	// ValuesFrom, DependsOn, Patches and CommonLabels replace the Instance's, unless nil.
	ValuesFrom   []v1alpha1.ValuesSource
	DependsOn    []v1alpha1.Dependency
	Patches      []v1alpha1.Patch
	CommonLabels map[string]string
	// Cluster is empty for the hub. Once the Instance exists, only a move changes it or the namespaces.
	Cluster *string
	// StorageNamespace is for an adoption.
	TargetNamespace, StorageNamespace string
}

// Check refuses what the CRD would refuse.
func (s Settings) Check() error {
	if s.HistoryLimit != nil && (*s.HistoryLimit < 1 || *s.HistoryLimit > maxHistoryLimit) {
		return fmt.Errorf("the history limit is %d, and must be from 1 to %d", *s.HistoryLimit, maxHistoryLimit)
	}
	if isSet(s.WaitForJobs, true) && isSet(s.Ready, false) {
		return errors.New("waiting for Jobs is part of the wait for readiness: ask for both, or not for Jobs")
	}
	for _, namespace := range []string{s.TargetNamespace, s.StorageNamespace} {
		if err := CheckNamespace(namespace); namespace != "" && err != nil {
			return err
		}
	}
	return cmp.Or(CheckClusterName(s.Cluster), checkTimeouts(s.Timeouts), checkFieldRules(s.IgnoreFields), postrender.Check(s.PostRender(nil)))
}

func isSet(flag *bool, to bool) bool { return flag != nil && *flag == to }

func checkTimeouts(t v1alpha1.Timeouts) error {
	for _, timeout := range []*metav1.Duration{t.Hook, t.Apply, t.Ready, t.Delete} {
		if timeout != nil && timeout.Duration <= 0 {
			return fmt.Errorf("a timeout is %s, and must be a positive duration such as 90s or 10m", timeout.Duration)
		}
	}
	return nil
}

func checkFieldRules(rules []v1alpha1.FieldRule) error {
	if len(rules) > maxFieldRules {
		return fmt.Errorf("there are %d rules for ignored fields, over the limit of %d", len(rules), maxFieldRules)
	}
	for _, rule := range rules {
		if len(rule.Paths) == 0 || slices.ContainsFunc(rule.Paths, func(path string) bool { return len(path) < 2 || !strings.HasPrefix(path, "/") }) {
			return fmt.Errorf("the ignored field %q is no JSON pointer, such as /spec/replicas", strings.Join(rule.Paths, ", "))
		}
	}
	return nil
}

// apply lays the settings over a spec, all but the place.
func (s Settings) apply(spec *v1alpha1.InstanceSpec) {
	spec.Wait = s.wait(spec.Wait)
	assign(&spec.SkipHooks, s.SkipHooks)
	assign(&spec.TakeOwnership, s.TakeOwnership)
	assign(&spec.Recreate, s.Recreate)
	assign(&spec.HistoryLimit, s.HistoryLimit)
	spec.CRDs = cmp.Or(s.CRDs, spec.CRDs)
	spec.RollbackOnFailure = cmp.Or(s.RollbackOnFailure, spec.RollbackOnFailure)
	spec.Drift = cmp.Or(s.Drift, spec.Drift)
	assign(&spec.Profile, s.Profile)
	assign(&spec.ServiceAccountName, s.ServiceAccount)
	replace(&spec.IgnoreFields, s.IgnoreFields)
	replace(&spec.ValuesFrom, s.ValuesFrom)
	replace(&spec.DependsOn, s.DependsOn)
	spec.PostRender = s.PostRender(spec.PostRender)
	given, kept := s.Timeouts, spec.Timeouts
	spec.Timeouts = v1alpha1.Timeouts{
		Hook: cmp.Or(given.Hook, kept.Hook), Apply: cmp.Or(given.Apply, kept.Apply),
		Ready: cmp.Or(given.Ready, kept.Ready), Delete: cmp.Or(given.Delete, kept.Delete),
	}
}

// PostRender lays the settings over a spec's postRender, which may be nil. It gives nil for one that changes nothing.
func (s Settings) PostRender(kept *v1alpha1.PostRender) *v1alpha1.PostRender {
	if s.CommonLabels == nil && s.Patches == nil {
		return kept
	}
	next := cmp.Or(kept.DeepCopy(), &v1alpha1.PostRender{})
	if s.CommonLabels != nil {
		next.CommonLabels = s.CommonLabels
	}
	replace(&next.Patches, s.Patches)
	if equality.Semantic.DeepEqual(next, &v1alpha1.PostRender{}) {
		return nil
	}
	return next
}

func (s Settings) wait(kept v1alpha1.WaitPolicy) v1alpha1.WaitPolicy {
	switch {
	case isSet(s.WaitForJobs, true):
		return v1alpha1.WaitJobs
	case isSet(s.Ready, false):
		return v1alpha1.WaitNone
	case isSet(s.Ready, true) && kept == v1alpha1.WaitNone, isSet(s.WaitForJobs, false) && kept == v1alpha1.WaitJobs:
		return v1alpha1.WaitReady
	}
	return kept
}

func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func replace[T any](field *[]T, given []T) {
	if given != nil {
		*field = given
	}
}
