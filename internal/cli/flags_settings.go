package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// settingFlags set an Instance's policies. A command registers those that bear on it, and one that is not given changes nothing.
type settingFlags struct {
	flags *pflag.FlagSet

	ready, waitForJobs, noHooks, takeOwnership, recreate, skipCRDs bool

	crds                              v1alpha1.CRDPolicy
	rollbackOnFailure                 v1alpha1.RollbackPolicy
	drift                             v1alpha1.DriftPolicy
	profile, serviceAccount           string
	valuesFrom, dependsOn             []string
	historyMax                        int
	ignoreFields                      []string
	targetNamespace, storageNamespace string

	// phases are those that --timeout stands for.
	phases       []phase
	timeout      time.Duration
	phaseTimeout map[phase]*time.Duration
}

// A phase is a part of an operation that has a timeout of its own.
type phase string

const (
	phaseHook   phase = "hook"
	phaseApply  phase = "apply"
	phaseReady  phase = "ready"
	phaseDelete phase = "delete"
)

var phaseLimits = map[phase]string{
	phaseHook:   "each hook",
	phaseApply:  "retrying objects that the cluster cannot take yet",
	phaseReady:  "the wait for readiness",
	phaseDelete: "the wait for objects to go",
}

func (s *settingFlags) addTimeouts(cmd *cobra.Command, phases ...phase) {
	s.flags, s.phases, s.phaseTimeout = cmd.Flags(), phases, map[phase]*time.Duration{}
	if len(phases) == 1 {
		s.flags.DurationVar(&s.timeout, "timeout", 0, "limit on "+phaseLimits[phases[0]]+" (5m unless set)")
		return
	}
	s.flags.DurationVar(&s.timeout, "timeout", 0, "limit on each phase of an operation (5m unless set)")
	for _, p := range phases {
		s.phaseTimeout[p] = s.flags.Duration(string(p)+"-timeout", 0, "limit on "+phaseLimits[p]+", in place of --timeout")
	}
}

func (s *settingFlags) addNoHooks() {
	s.flags.BoolVar(&s.noHooks, "no-hooks", false, "run no hooks, now and later, until --no-hooks=false")
}

// addForReplay registers what bears on applying a manifest.
func (s *settingFlags) addForReplay(cmd *cobra.Command) {
	s.addTimeouts(cmd, phaseHook, phaseApply, phaseReady, phaseDelete)
	s.addNoHooks()
	s.flags.BoolVar(&s.ready, "ready", true, "wait until every object is ready before the operation counts as a success")
	s.flags.BoolVar(&s.waitForJobs, "wait-for-jobs", false, "also wait until the release's Jobs have completed")
	s.flags.BoolVar(&s.takeOwnership, "take-ownership", false, "take over objects of the chart that exist outside this release")
	s.flags.BoolVar(&s.recreate, "recreate", false, "delete and create an object whose immutable fields change")
	s.flags.IntVar(&s.historyMax, "history-max", 0, "`number` of revisions to keep, from 1 to 256 (10 unless set)")
}

// addForDeploy registers every setting.
func (s *settingFlags) addForDeploy(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.profile, "profile", "", "`name` of a Profile that adapts the chart; '' takes it away")
	flags.StringArrayVar(&s.valuesFrom, "values-from", nil, "values from a `source` on the hub, as secret|configmap/NAME[:KEY[=PATH]], with a final ? if it is optional; replaces the earlier ones, and '' clears them")
	flags.StringSliceVar(&s.dependsOn, "depends-on", nil, "wait until the Instances, or other objects of davit's, named as `[KIND/]NAME` are ready; replaces the earlier ones, and '' clears them")
	flags.StringVar(&s.serviceAccount, "service-account", "", "`name` of the account in the Instance's namespace that the operator acts as; '' means its own rights")
	addChoice(cmd, &s.drift, "drift", "", "what happens when someone changes the release's objects (report unless set)", v1alpha1.DriftReport, v1alpha1.DriftCorrect, v1alpha1.DriftIgnore)
	s.addForReplay(cmd)
	addChoice(cmd, &s.crds, "crds", "", "what to do with the chart's crds/ folder (create unless set)",
		v1alpha1.CRDsCreate, v1alpha1.CRDsUpgrade, v1alpha1.CRDsSkip)
	s.flags.BoolVar(&s.skipCRDs, "skip-crds", false, "the same as --crds skip")
	addChoice(cmd, &s.rollbackOnFailure, "rollback-on-failure", "", "whether a failed upgrade is rolled back (auto unless set: not after a pre-upgrade Job has run)",
		v1alpha1.RollbackAuto, v1alpha1.RollbackAlways, v1alpha1.RollbackNever)
	s.flags.StringArrayVar(&s.ignoreFields, "ignore-field", nil, "leave a field to other controllers and count it as no drift, as `[KIND[/NAME]:]/JSON/POINTER`; replaces the earlier rules, and '' clears them")
	s.flags.StringVar(&s.targetNamespace, "target-namespace", "", "`name` of the release's namespace, if it is not the Profile's or the Instance's")
	// Scripts written for Helm have this flag.
	s.flags.Bool("create-namespace", false, "with --export, also print the Namespace; otherwise a missing one is always created")
}

func (s *settingFlags) settings() (client.Settings, error) {
	settings := client.Settings{
		Ready:             given(s.flags, "ready", s.ready),
		WaitForJobs:       given(s.flags, "wait-for-jobs", s.waitForJobs),
		SkipHooks:         given(s.flags, "no-hooks", s.noHooks),
		TakeOwnership:     given(s.flags, "take-ownership", s.takeOwnership),
		Recreate:          given(s.flags, "recreate", s.recreate),
		HistoryLimit:      given(s.flags, "history-max", s.historyMax),
		Profile:           given(s.flags, "profile", s.profile),
		ServiceAccount:    given(s.flags, "service-account", s.serviceAccount),
		Drift:             s.drift,
		CRDs:              s.crds,
		RollbackOnFailure: s.rollbackOnFailure,
		Timeouts:          s.timeouts(),
		TargetNamespace:   s.targetNamespace,
		StorageNamespace:  s.storageNamespace,
	}
	if s.skipCRDs {
		settings.CRDs = v1alpha1.CRDsSkip
	}
	var rulesErr, sourcesErr, dependenciesErr error
	settings.IgnoreFields, rulesErr = parseEach(s.flags, "ignore-field", s.ignoreFields, parseFieldRule)
	settings.ValuesFrom, sourcesErr = parseEach(s.flags, "values-from", s.valuesFrom, parseValuesSource)
	settings.DependsOn, dependenciesErr = parseEach(s.flags, "depends-on", s.dependsOn, parseDependency)
	return settings, cmp.Or(rulesErr, sourcesErr, dependenciesErr, atMostOne(s.flags, "crds", "skip-crds"), settings.Check())
}

func (s *settingFlags) timeouts() v1alpha1.Timeouts {
	limits := map[phase]*metav1.Duration{}
	for _, p := range s.phases {
		limits[p] = given(s.flags, "timeout", metav1.Duration{Duration: s.timeout})
		if s.flags.Changed(string(p) + "-timeout") {
			limits[p] = &metav1.Duration{Duration: *s.phaseTimeout[p]}
		}
	}
	return v1alpha1.Timeouts{Hook: limits[phaseHook], Apply: limits[phaseApply], Ready: limits[phaseReady], Delete: limits[phaseDelete]}
}
